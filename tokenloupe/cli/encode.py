import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tokenizers_registry.notices import counted

from .input import read_input
from .options import Json, PlainSpecial, Settings, Specs, tokenizers_of
from .output import print_json, uses_colour, visible, warn

if TYPE_CHECKING:
    from tokenizers_registry import Part, Tokenization, Tokenizer, UserError

_BACKGROUNDS = (153, 223, 157, 218, 183, 159)
_STRATEGIES = "longest_first, only_first, only_second or longest_from_back."


def encode(
    specs: Specs,
    text: Annotated[str | None, typer.Argument(help="The text. Without it, --file or standard input.")] = None,
    file: Annotated[Path | None, typer.Option(metavar="PATH", help="Read the text from a file.")] = None,
    pair: Annotated[str | None, typer.Option(metavar="TEXT", help="A second sequence.")] = None,
    add_special: Annotated[bool, typer.Option("--add-special", help="Add the model's special tokens.")] = False,
    plain_special: PlainSpecial = False,
    max_length: Annotated[int | None, typer.Option(metavar="N", help="Cut to N tokens, special ones included.")] = None,
    truncation: Annotated[str, typer.Option(metavar="STRATEGY", help=_STRATEGIES)] = "longest_first",
    chat: Annotated[bool, typer.Option("--chat", help="The input is JSON: messages, or a request with tools.")] = False,
    finished: Annotated[bool, typer.Option("--finished", help="With --chat: prompt no reply, as in training.")] = False,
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
    from tokenizers_registry import UserError

    from ..counting import raise_if_all_refused

    if chat and (pair is not None or plain_special):
        raise UserError("With --chat the publisher's code lays out the input. Drop --pair and --plain-special.")
    if finished and not chat:
        raise UserError("Only a conversation can be --finished. Add --chat.")
    text = read_input(text, file)
    tokenizers = tokenizers_of(specs, settings)
    options: dict[str, Any] = {"max_length": max_length, "truncation": truncation}

    def outcome(tokenizer: "Tokenizer") -> "Tokenization | UserError":
        try:
            if chat:
                return tokenizer.tokenize_chat(text, finished=finished, **options)
            return tokenizer.tokenize(text, pair=pair, add_special=add_special, plain_special=plain_special, **options)
        except UserError as error:
            return error

    outcomes = list(map(outcome, tokenizers))
    refusals = [each if isinstance(each, UserError) else None for each in outcomes]
    raise_if_all_refused(refusals)
    results = [each for each in outcomes if not isinstance(each, UserError)]
    shown = {notice for tokenizer in tokenizers for notice in tokenizer.notices}
    for notice in dict.fromkeys(notice for result in results for notice in result.notices if notice not in shown):
        warn(notice)
    if ids_only:
        ids = [None if isinstance(each, UserError) else each.ids for each in outcomes]
        print(json.dumps(ids) if as_json else "\n".join(" ".join(map(str, each or ())) for each in ids))
    elif as_json:
        print_json(list(map(_as_json, tokenizers, outcomes)))
    else:
        print("\n\n".join(map(_for_people, results)))
    for refusal in filter(None, refusals):
        warn("Error:", refusal)
    if any(refusals):
        raise typer.Exit(1)


def _as_json(tokenizer: "Tokenizer", outcome: "Tokenization | UserError") -> dict[str, Any]:
    return {"tokenizer": tokenizer.name, "error": str(outcome)} if isinstance(outcome, Exception) else outcome.to_dict()


def _for_people(result: "Tokenization") -> str:
    count = f"about {result.count:,} tokens (an estimate)" if result.is_estimate else counted({"token": result.count})
    facts = [count, f"{sum(len(sequence.text) for sequence in result.sequences):,} characters"]
    if result.parts is not None:
        facts.append(
            f"{sum(part.tokens for part in result.parts if part.kind == 'template'):,} tokens from the template"
        )
    is_truncated = any(sequence.cut for sequence in result.sequences)
    facts.append("cut to fit" if is_truncated else "lossless" if result.lossless else "lossy")
    lines = [f"{visible(result.title)}: {', '.join(facts)}"]
    lines += [_drawn(result, sequence) for sequence in range(len(result.sequences))]
    lines.append(str(result.ids))
    if result.parts is not None:
        lines.append(_where_tokens_go(result.parts))
    if result.tool_costs:
        costs = (
            f"{visible(name)} {'-' if tokens is None else format(tokens, ',')}" for name, tokens in result.tool_costs
        )
        lines.append(f"each tool: {'; '.join(costs)}")
    if result.assistant_mask and (trained := sum(result.assistant_mask)):
        lines.append(f"written by the assistant: {trained:,}")
    if len(result.sequences) > 1:
        lines += [f"type ids: {result.type_ids}", f"attention mask: {result.attention_mask}"]
    if not (result.lossless or is_truncated):
        labels = ("decoded", "decoded pair")
        lines += [f"{label}: {visible(text)}" for label, text in zip(labels, result.decoded_sequences, strict=False)]
    return "\n".join(lines)


def _where_tokens_go(parts: "list[Part]") -> str:
    totals: Counter[str] = Counter()
    for part in sorted(parts, key=lambda part: part.kind == "template"):
        totals[part.kind.replace("_", " ") + ("" if part.message is None else f" (#{part.message + 1})")] += part.tokens
    return "; ".join(f"{label}: {tokens:,}" for label, tokens in totals.items())


def _drawn(result: "Tokenization", sequence: int) -> str:
    segments = [segment for segment in result.segments if segment.sequence == sequence]
    if not uses_colour():
        return "|".join(f"[cut: {visible(each.text)}]" if each.cut else visible(each.text) for each in segments)
    drawn = []
    for index, segment in enumerate(segments):
        style = f"38;5;16;48;5;{_BACKGROUNDS[index % len(_BACKGROUNDS)]}" if segment.tokens else "2"
        lines = (
            f"\033[{style}{';9' if segment.cut else ''}m{visible(line)}\033[0m"
            for line in segment.text.replace("\n", "↵\n").split("\n")
        )
        drawn.append("\n".join(lines))
    return "".join(drawn)
