"""The command `cost`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.errors import quoted
from tokenizers_registry.notices import Argument, Notice, counted, in_words

from ..corpora import Corpus
from ..counting import Counting, Listing, raise_if_all_refused
from ..document_lengths import counted_apart
from ..pricing import CURRENT_MODELS, Cost, Traffic, cheapest_first, own_price, price_of, source_of_prices, traffic_of
from ..read_options import ReadOptions, with_read_options
from .arguments import Names, Records, Specs, TokenCount, listed, specs_of, token_count
from .caller import Caller
from .command import command
from .counting import Input
from .own_model import catalog_name, models_of

Rates = str | float | Sequence[float]
_SAMPLES = {".csv", ".tsv", ".jsonl", ".ndjson"}
"""A file with one of these endings is more likely to hold many requests than to be one."""


class Costs(NamedTuple):
    """The result of the command `cost`."""

    costs: list[Cost]
    """The cheapest first."""

    def rows(self) -> list[dict[str, Any]]:
        return [cost.to_dict() for cost in self.costs]

    @property
    def title(self) -> str:
        """A sentence that says what was priced."""
        first = self.costs[0]
        replies = f"a reply of {counted({'token': first.reply})}" if first.reply else "no reply"
        requests = counted({"request": round(first.requests)})
        return f"The cost of {requests}, {'each ' * (first.requests != 1)}with {replies}."

    @property
    def about_prices(self) -> str:
        is_listed = any(cost.usd is not None and cost.price and not cost.price.is_own for cost in self.costs)
        return source_of_prices() if is_listed else ""


@command(for_python=Costs.rows)
@with_read_options
def cost(
    caller: Caller,
    /,
    text: Input | None = None,
    tokenizers: Specs | None = None,
    *,
    paths: Names | None = None,
    exclude: Names = (),
    corpora: Names | Sequence[Corpus] = (),
    records: Records | None = None,
    chat: bool = False,
    reply: TokenCount = 0,
    times: TokenCount | None = None,
    prices: Mapping[str, Rates] | None = None,
    workers: int | None = None,
    **reading: Any,
) -> Costs:
    """Find what a text, a request or a sample of your traffic costs on several models, and whether it fits them.

    Returns a row `{model, tokenizer, provider, tokens, usd, context, fits}` for each model, the cheapest first.
    `tokens` is the input of one request, or the mean of several, and `usd` is the list price of all the requests.
    What is not known is None.

    Args:
        text: The input of one request. With `chat`, a request in any form that `Tokenizer.tokenize_chat` takes.
        tokenizers: The models, named as their APIs name them. By default, a request's own `model` and a short list
            of current models.
        paths: Files or folders that together are the input of one request. With `chat`, each file is one request.
        exclude: Patterns of the files to leave out of `paths`, written as in a `.gitignore`.
        corpora: A sample of your traffic, in which each document or conversation is one request.
        records: Such a sample in memory, as for `measure`.
        chat: The input is a request. Count the prompt that the model would be given.
        reply: The number of tokens in each reply, reasoning included.
        times: The number of requests, such as 100000 or "100k". A sample is scaled to this many.
        prices: Your own prices by model: dollars for a million input tokens, or a pair for input and reply tokens.
        workers: How many processes count a sample. By default, one for each core.
        **reading: How a file is read.

    >>> (row,) = cost("hello world", "llama-3", times="1M", prices={"llama-3": 0.25})
    >>> row["tokens"], row["usd"]
    (2, 0.5)
    """
    is_sample = bool(corpora) or records is not None
    if sum([text is not None, bool(paths), is_sample]) != 1:
        raise UserError("Give one input to price: a text, or files, or a corpus of requests.")
    if exclude and not paths:
        raise UserError("Only files can be excluded, and none was given. Give a folder, or exclude nothing.")
    if ReadOptions(**reading).given() and not is_sample:
        raise UserError("The options for reading a file apply only to a corpus. Give the file as a corpus.")
    reply_tokens, requests = token_count(reply), None if times is None else token_count(times, "requests")
    if reply_tokens < 0 or (requests is not None and requests < 1):
        raise UserError("There must be at least one request, and a reply cannot have fewer than 0 tokens.")
    listing = caller.listing(paths, listed(exclude or ())) if paths else None
    requested = models_of(listing.files if listing else [text]) if chat and not tokenizers else []
    specs = list(dict.fromkeys(specs_of(tokenizers or [*_known(caller, requested), *CURRENT_MODELS, *(prices or ())])))
    names = [spec.asked_for if isinstance(spec, Tokenizer) else str(spec) for spec in specs]
    if unused := [model for model in prices or () if model not in names]:
        raise UserError(f"There is a price for {quoted(unused[0])}, which is not among the models: {in_words(names)}.")
    own = {model: own_price(model, rates) for model, rates in (prices or {}).items()}

    loaded = caller.tokenizers_or_errors(specs)
    raise_if_all_refused([tokenizer if isinstance(tokenizer, UserError) else None for tokenizer in loaded])
    usable = [tokenizer for tokenizer in loaded if isinstance(tokenizer, Tokenizer)]
    if is_sample:
        options = ReadOptions(chat=chat or "auto", **reading)
        samples = iter(_of_corpora(caller, usable, corpora, records, options, workers))
    else:
        samples = iter(_of_one_input(caller, usable, text, listing, chat))

    costs = []
    for name, tokenizer in zip(names, loaded, strict=True):
        traffic = Traffic(refusal=tokenizer) if isinstance(tokenizer, UserError) else next(samples)
        price, sizes = own.get(name) or price_of(name), {} if traffic.refusal else traffic.sizes
        counted_by = tokenizer.name if isinstance(tokenizer, Tokenizer) else None
        costs.append(Cost(name, counted_by, price, sizes, reply_tokens, requests, traffic.labels, traffic.refusal))
        caller.notify(*([Notice(traffic.refusal)] if traffic.refusal else traffic.notices))
    raise_if_all_refused([cost.refusal for cost in costs])
    caller.notify(no_price(costs), peak_rates(costs))
    return Costs(cheapest_first(costs))


def _known(caller: Caller, requested: list[str]) -> list[str]:
    """Return the catalog's names for the models that the requests name, and say which are not known."""
    for model in requested:
        if not catalog_name(model):
            caller.notify(f"The request's model, {quoted(model)}, is not known, so it is not in the list.")
    return list(filter(None, map(catalog_name, requested)))


def _of_one_input(
    caller: Caller, tokenizers: list[Tokenizer], text: Input | None, listing: Listing | None, chat: bool
) -> list[Traffic]:
    counting = Counting([tokenizer.asked_for for tokenizer in tokenizers], tokenizers, chat, detailed=False)
    if listing:
        counting.add_files(listing, caller.progress)
        if not chat and (sample := next((path for path in listing.paths if path.suffix in _SAMPLES), None)):
            fix = Argument("If each of its records is one request, give it with {}.", "corpus")
            caller.notify(Notice(f"All of {sample} was priced as one request.", fix))
    else:
        counting.add_text(text)
    caller.notify(*counting.notices)
    samples = [Traffic(refusal=count.refusal) for count in counting.counts]
    for traffic, count in zip(samples, counting.counts, strict=True):
        traffic.add(count, count.files.values() if chat and listing else [count.tokens])
    return samples


def _of_corpora(
    caller: Caller,
    tokenizers: list[Tokenizer],
    corpora: Names | Sequence[Corpus],
    records: Records | None,
    options: ReadOptions,
    workers: int | None,
) -> list[Traffic]:
    totals = [Traffic(labels=tokenizer.labels) for tokenizer in tokenizers]
    with caller.corpora(corpora, records, options) as opened:
        for corpus in opened:
            samples, skipped = traffic_of(tokenizers, corpus, workers, caller.in_background, caller.progress)
            caller.show_totals(corpus, max(traffic.sizes.total() for traffic in samples), skipped)
            caller.notify(*counted_apart(corpus), about=corpus.name)
            for total, traffic in zip(totals, samples, strict=True):
                total.sizes += traffic.sizes
                total.labels |= traffic.labels
                total.notices |= traffic.notices
                total.refusal = total.refusal or traffic.refusal
    return totals


def no_price(costs: list[Cost]) -> str:
    """Name the models that have a count but no price, if there are any."""
    if not (unpriced := [cost.model for cost in costs if cost.sizes and cost.usd is None]):
        return ""
    has_half_a_price = any(cost.price for cost in costs if cost.model in unpriced and cost.reply)
    return Notice(
        f"No price is known for {in_words(unpriced, 'or')}.",
        "The listed price covers the input, but not a reply." if has_half_a_price else None,
        Argument("Name a provider, as in groq/llama-3.3-70b-versatile, or give your own with {}.", "prices"),
    )


def peak_rates(costs: list[Cost]) -> str:
    """Name the models whose price depends on the hour, if there are any."""
    if not (at_peak := [cost.model for cost in costs if cost.price and cost.price.is_peak]):
        return ""
    return f"The peak rate is used for {in_words(at_peak)}. It is lower at some hours of the day."
