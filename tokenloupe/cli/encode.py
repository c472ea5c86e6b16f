import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from tokenizers_registry import Part, Tokenization, Tokenizer, UserError
from tokenizers_registry.notices import counted

from ..api import tokens
from ..api.own_model import tokenizers_for
from ..counting import raise_if_all_refused
from ..labels import explained, labelled
from .failures import BAD_INPUT
from .input import read_input
from .options import Json, OptionalSpecs, PlainSpecial, Settings, tokens_option
from .output import print_json, uses_colour, visible, warn
from .terminal import Terminal

_BACKGROUNDS = (153, 223, 157, 218, 183, 159)
_STRATEGIES = "Which tokens to drop: longest_first, only_first, only_second or longest_from_back."


def encode(
    text: Annotated[str | None, typer.Argument(help="The text. By default, --file or standard input is read.")] = None,
    specs: OptionalSpecs = None,
    file: Annotated[Path | None, typer.Option(metavar="PATH", help="Read the text from a file.")] = None,
    pair: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A second text, such as a question's passage.")
    ] = None,
    add_special: Annotated[bool, typer.Option("--add-special", help="Add the model's special tokens.")] = False,
    plain_special: PlainSpecial = False,
    max_length: Annotated[int | None, tokens_option(help="Keep at most N tokens, special ones included.")] = None,
    truncation: Annotated[str, typer.Option(metavar="STRATEGY", help=_STRATEGIES)] = "longest_first",
    chat: Annotated[bool, typer.Option("--chat", help="The input is JSON: messages, or a request with tools.")] = False,
    finished: Annotated[
        bool, typer.Option("--finished", help="With --chat, add no prompt for a reply, as in training.")
    ] = False,
    ids_only: Annotated[bool, typer.Option("--ids", help="Print the ids alone: a line for each tokenizer.")] = False,
    settings: Settings = None,
    as_json: Json = False,
) -> None:
    """Cut a text into tokens.

    \b
    Examples:
      tokenloupe encode -t gpt-4o -t llama-3 "Hello, world"
      tokenloupe encode -t llama-3 --ids "Hello" | tokenloupe decode -t llama-3
      tokenloupe encode -t bert-base-cased --add-special --pair "Yes." "Is it?" --json
      tokenloupe encode -t llama-3 --chat '[{"role": "user", "content": "Hi"}]'
      tokenloupe encode -t qwen3 -t gpt-oss --chat --file request.json
    """
    if chat and (pair is not None or plain_special):
        raise UserError("With --chat, the model's own format lays out the input. Drop --pair and --plain-special.")
    text, terminal = read_input(text, file), Terminal(settings)
    options: dict[str, Any] = {"max_length": max_length, "truncation": truncation, "finished": finished}
    options |= {} if chat else {"pair": pair, "add_special": add_special, "plain_special": plain_special}

    def encoded(tokenizer: Tokenizer | UserError) -> Tokenization | UserError:
        try:
            if isinstance(tokenizer, UserError):
                return tokenizer
            return tokens.tokenize.run(terminal, text, tokenizer, chat=chat, **options).result
        except UserError as error:
            return error

    names, tokenizers, notices = tokenizers_for(terminal, specs or None, [text] if chat else [])
    terminal.notify(*notices)
    outcomes = list(map(encoded, tokenizers))
    refusals = [outcome if isinstance(outcome, UserError) else None for outcome in outcomes]
    raise_if_all_refused(refusals)
    if ids_only:
        for outcome in outcomes:
            terminal.notify(*([] if isinstance(outcome, UserError) else explained(outcome.asked_for, outcome.labels)))
        lists = [None if isinstance(outcome, UserError) else outcome.ids for outcome in outcomes]
        print(json.dumps(lists) if as_json else "\n".join(" ".join(map(str, ids or ())) for ids in lists))
    elif as_json:
        names = [getattr(tokenizer, "name", name) for tokenizer, name in zip(tokenizers, names, strict=True)]
        print_json(list(map(_as_json, names, outcomes)))
    else:
        print("\n\n".join(_for_people(outcome) for outcome in outcomes if not isinstance(outcome, UserError)))
    for refusal in filter(None, refusals):
        warn("Error:", refusal)
    raise typer.Exit(BAD_INPUT if any(refusals) else 0)


def _as_json(name: str, outcome: Tokenization | UserError) -> dict[str, Any]:
    return {"tokenizer": name, "error": str(outcome)} if isinstance(outcome, Exception) else outcome.to_dict()


def _for_people(result: Tokenization) -> str:
    count = f"about {result.count:,} tokens (an estimate)" if result.is_estimate else counted({"token": result.count})
    count = f"at least {result.count:,} tokens" if result.is_too_low else count
    facts = [count, f"{sum(len(sequence.text) for sequence in result.sequences):,} characters"]
    if result.parts is not None:
        facts.append(
            f"{sum(part.tokens for part in result.parts if part.kind == 'template'):,} tokens from the template"
        )
    is_truncated = any(sequence.cut for sequence in result.sequences)
    facts.append("cut to fit" if is_truncated else "lossless" if result.lossless else "lossy")
    lines = [f"{labelled(visible(result.title), result.labels)}: {', '.join(facts)}"]
    lines += [_drawn(result, sequence) for sequence in range(len(result.sequences))]
    lines.append(str(result.ids))
    if result.parts is not None:
        lines.append(_where_tokens_go(result.parts))
    if result.tool_costs:
        costs = (f"{visible(name)} {'-' if cost is None else format(cost, ',')}" for name, cost in result.tool_costs)
        lines.append(f"each tool: {'; '.join(costs)}")
    if result.assistant_mask and (trained := sum(result.assistant_mask)):
        lines.append(f"written by the assistant: {trained:,}")
    if len(result.sequences) > 1:
        lines += [f"type ids: {result.type_ids}", f"attention mask: {result.attention_mask}"]
    if not (result.lossless or is_truncated):
        labels = ("decoded", "decoded pair")
        lines += [f"{label}: {visible(text)}" for label, text in zip(labels, result.decoded_sequences, strict=False)]
    return "\n".join(lines)


def _where_tokens_go(parts: list[Part]) -> str:
    totals: Counter[str] = Counter()
    for part in sorted(parts, key=lambda part: part.kind == "template"):
        totals[part.kind.replace("_", " ") + ("" if part.message is None else f" (#{part.message + 1})")] += part.tokens
    return "; ".join(f"{label}: {total:,}" for label, total in totals.items())


def _drawn(result: Tokenization, sequence: int) -> str:
    segments = [segment for segment in result.segments if segment.sequence == sequence]
    if not uses_colour():
        return "|".join(
            f"[cut: {visible(segment.text)}]" if segment.cut else visible(segment.text) for segment in segments
        )
    drawn = []
    for index, segment in enumerate(segments):
        style = f"38;5;16;48;5;{_BACKGROUNDS[index % len(_BACKGROUNDS)]}" if segment.tokens else "2"
        lines = (
            f"\033[{style}{';9' if segment.cut else ''}m{visible(line)}\033[0m"
            for line in segment.text.replace("\n", "↵\n").split("\n")
        )
        drawn.append("\n".join(lines))
    return "".join(drawn)
