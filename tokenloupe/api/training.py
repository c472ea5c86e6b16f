"""The commands `train` and `extend`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tokenizers_registry import Spec, UserError
from tokenizers_registry.sources import Source, catalog

from .. import training
from ..corpora import Corpus
from ..read_options import ReadOptions, with_read_options
from ..training import Output, TrainingRequest, held_out_of, wording
from .arguments import Name, Names, Records, TokenCount, listed, token_count
from .caller import Caller
from .command import command
from .reports import TrainingResult


@dataclass
class Built:
    """A tokenizer that `train` or `extend` wrote, with the `report` that `training.wording` puts into words."""

    path: Path
    vocab_size: int
    report: dict[str, Any]
    base: Source | None
    corpora: list[Corpus]

    def add_rank(self, caller: Caller) -> None:
        """Rank an extension among the downloaded tokenizers. It is slow, so a terminal shows the rest first."""

        def find(name: str) -> Source:
            return self.base if self.base and name == self.base.name else catalog.entries()[name].source()

        with held_out_of(self.corpora, caller.progress) as corpus:
            if corpus:
                extended = Source("extended", self.path.absolute())
                self.report |= training.rank_in_catalog(extended, self.report, corpus, find, caller.progress)

    def to_dict(self) -> dict[str, Any]:
        """Return what `--json` prints and the Python API returns."""
        report, extension = self.report, self.report["extension"]
        tokens = report["held_out"] and report["held_out"]["tokens"]
        fields = {
            "path": str(self.path),
            "vocab_size": self.vocab_size,
            "curve": [{"size": size, "tokens": count} for size, count in report["curve"]],
            "most_used": [{"piece": piece, "uses": uses} for piece, uses in report["most_used"]],
        }
        if extension:
            fields |= {name: extension[name] for name in ("added", "before", "others")} | {"after": tokens}
        else:
            fields["tokens"] = tokens
        if "places" in report:
            fields |= {"ranking": report["places"], "not_ranked": wording.left_out(report)}
        result = TrainingResult(fields)
        result.report = report
        return result


@command(for_python=Built.to_dict)
@with_read_options
def train(
    caller: Caller,
    /,
    corpora: Names | Sequence[Corpus] = (),
    vocab_size: TokenCount | None = None,
    output: Name | None = None,
    *,
    records: Records | None = None,
    algorithm: str = "bpe",
    pattern: str | None = None,
    special: str | Sequence[str] = (),
    force: bool = False,
    **reading: Any,
) -> Built:
    """Train a tokenizer on nine tenths of the corpora, and evaluate it on the rest. Return what `--json` prints.

    Args:
        corpora: Built-in corpora, files or folders, as for `measure`.
        vocab_size: The number of ids, special tokens included, such as 8000 or "8k".
        output: A `.json` file, a `.tiktoken` file for a BPE, or a folder that `AutoTokenizer` loads. End the name of
            a new folder with a slash.
        records: Data in memory, as for `measure`.
        algorithm: `bpe`, `wordpiece`, `unigram` or `words`.
        pattern: How a BPE splits text into words: `o200k` (the default), `digits`, `cl100k`, `gpt2`, the name of a
            tokenizer or a regex.
        special: Special tokens. One spelt like `<pad>` or `<bos>` gets that role, and the first of the others becomes
            the end-of-text token.
        force: Replace the output if it exists and is not empty.
        **reading: How a file is read.
    """
    if vocab_size is None or output is None:
        raise UserError('train needs vocab_size and output, as in vocab_size=8000, output="mine.json".')
    request = TrainingRequest(algorithm, token_count(vocab_size), special=listed(special))
    request = _checked(caller, request, pattern, output, force)
    with caller.corpora(corpora, records, ReadOptions(**reading)) as opened:
        return _build(caller, request, opened, output, force=force)


@command(for_python=Built.to_dict)
@with_read_options
def extend(
    caller: Caller,
    /,
    tokenizer: Spec,
    corpora: Names | Sequence[Corpus] = (),
    add: TokenCount | None = None,
    output: Name | None = None,
    *,
    records: Records | None = None,
    pattern: str | None = None,
    special: str | Sequence[str] = (),
    force: bool = False,
    rank: bool = False,
    workers: int | None = None,
    **reading: Any,
) -> Built:
    """Add tokens to a BPE by continuing its merges on the corpora. Return what `extend --json` prints.

    Args:
        tokenizer: The base: a byte-level or SentencePiece BPE. Each of its ids keeps its meaning.
        corpora: As for `measure`. A tenth of their documents is held out, and the figures are measured on those.
        add: How many tokens to learn, such as 4000 or "4k".
        output: The folder to write, which `AutoTokenizer` loads.
        records: Data in memory, as for `measure`.
        pattern: A split pattern to use instead of the base's, named as for `train`.
        special: New special tokens. They get the ids after the learnt ones.
        force: If the folder is not empty, replace the tokenizer in it.
        rank: Also rank the result among the downloaded tokenizers, which takes about a second for each.
        workers: How many processes count words. The default is one for each core.
        **reading: How a file is read.
    """
    if add is None or output is None:
        raise UserError('extend needs add and output, as in add=4000, output="extended".')
    (base,) = caller.sources([tokenizer])
    caller.notify(base.special_notice)
    request = TrainingRequest("bpe", token_count(add), base, special=listed(special))
    request = _checked(caller, request, pattern, output, force)
    with caller.corpora(corpora, records, ReadOptions(**reading)) as opened:
        built = _build(caller, request, opened, output, force=force, workers=workers)
        if rank:
            built.add_rank(caller)
    return built


def _checked(
    caller: Caller, request: TrainingRequest, pattern: str | None, output: Name, force: bool
) -> TrainingRequest:
    """Return the request with its pattern. A bad request or output is refused here, before a corpus is downloaded."""
    # The tokenizer that lends a pattern is looked up directly, because `--set` is meant for the base alone.
    request = replace(request, pattern=training.find_pattern(pattern, caller.find))
    training.check_request(request)
    training.check_output(Output.of(output, request, force), request, [])
    return request


def _build(caller: Caller, request: TrainingRequest, corpora: list[Corpus], output: Name, **options: Any) -> Built:
    options |= {"background": caller.in_background, "progress": caller.progress}
    trained = training.train(request, corpora, output, **options)
    for corpus, (documents, skipped) in zip(corpora, trained.read, strict=True):
        caller.show_totals(corpus, documents, skipped)
    caller.notify(*trained.notices)
    return Built(Path(output), trained.vocab_size, trained.report(), request.base, corpora)
