"""Run the whole comparison, and give its verdict."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypedDict

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.errors import nearest, quoted
from tokenizers_registry.notices import in_words

from ..corpora import Corpus
from ..parallel import Progress, batched
from . import settings, tables, texts
from .behaviour import Behaviour, Example
from .chats import compare_chats
from .decoding import compare_decoding
from .pair import Difference, NotCompared, Outcome, Pair
from .stages import STAGES

_BATCH_CHARACTERS = 1_000_000
_OVERLAP = 10_000
_ENTRIES_SHOWN = 5
_NAMES = (*STAGES, "entries", *settings.NAMES, "decoding", "chat template")


class Setting(TypedDict):
    """A setting on which the two tokenizers differ, with a short description of each one's value."""

    name: str
    first: str
    second: str
    given: str
    """The ids or the chat that show the difference."""


class Skipped(TypedDict):
    names: list[str]
    reason: str


class Report(TypedDict):
    """What `diff` found. It is also the JSON that the command prints."""

    same: bool
    """True if every difference that was found is allowed. It says nothing about texts that were not tried."""
    verdict: str
    tokenizers: list[str]
    entries: dict[str, int]
    entry_examples: dict[str, list[tables.UnmatchedEntry]]
    settings: list[Setting]
    compared: list[str]
    not_compared: list[Skipped]
    differences: list[str]
    """The stages and settings that differ, by the names that `allow` takes."""
    allowed: list[str]
    """The differences that were allowed."""
    texts: dict[str, int]
    corpora: list[str]
    notices: list[str]
    """What was assumed in reading either tokenizer."""
    examples: list[Example]


def allowed_names(given: Iterable[str]) -> frozenset[str]:
    """Return the official names of the stages and settings that a user typed, in any case and punctuation.

    >>> sorted(allowed_names(["eos_token", "Special", "chat-template"]))
    ['EOS token', 'chat template', 'special']
    """

    def key(name: str) -> str:
        return re.sub(r"[\s_-]+", " ", name.strip().lower())

    known = {key(name): name for name in _NAMES} | {"unk token": "unknown token"}
    names = [name for typed in given for name in typed.split(",")]
    for name in names:
        if key(name) not in known:
            raise UserError(
                f"There is no stage or setting {quoted(name)} to allow.{nearest(name, _NAMES)} "
                f"The names are: {', '.join(_NAMES)}."
            )
    return frozenset(known[key(name)] for name in names)


def compare(
    first: Tokenizer,
    second: Tokenizer,
    corpora: Sequence[Corpus] = (),
    progress: Progress = lambda share, name: None,
    allow: frozenset[str] = frozenset(),
) -> Report:
    """Compare two tokenizers' entries, settings and ids on texts. `allow` is the result of `allowed_names`."""
    pair = Pair(first, second)
    behaviour, awkward = Behaviour(pair, allow), texts.awkward([first, second])
    behaviour.try_texts("awkward", awkward)
    agreeing = behaviour.try_texts("entries", texts.of_entries(pair))
    behaviour.try_texts("entries", texts.inside_words(pair, agreeing))
    for index, corpus in enumerate(corpora):
        documents: list[str] = []
        for documents in batched(_stretches(corpus), _BATCH_CHARACTERS, len):
            progress((index + 1) / (len(corpora) + 1), f"{corpus.name}: {behaviour.tried:,} texts tried")
            behaviour.try_texts(corpus.key, documents)
        if not documents:
            raise corpus.empty_error()

    outcomes: dict[str, Outcome] = {**dict(settings.compared(pair)), "decoding": compare_decoding(pair, awkward)}
    if first.chat or second.chat:
        outcomes["chat template"] = compare_chats(pair)
    differing = {name: outcome for name, outcome in outcomes.items() if isinstance(outcome, Difference)}
    skipped: dict[str, list[str]] = {}
    for name, outcome in outcomes.items():
        if isinstance(outcome, NotCompared):
            skipped.setdefault(outcome.reason, []).append(name)
    unmatched, examples = tables.unmatched_entries(pair), list(behaviour.examples())
    in_entries = ["ids"] if unmatched["other_id"] else []
    in_entries += ["entries"] if unmatched["only_first"] or unmatched["only_second"] else []
    differences = list(dict.fromkeys([*(example["stage"] for example in examples), *in_entries, *differing]))
    report = Report(
        # A text that was not traced may differ at any stage.
        same=allow.issuperset(differences) and (not behaviour.unsorted or allow.issuperset(STAGES)),
        verdict="",
        tokenizers=[side.name for side in pair.sides],
        entries={kind: len(ids) for kind, ids in unmatched.items()},
        entry_examples={
            kind: [tables.example(pair, *both) for both in ids[:_ENTRIES_SHOWN]] for kind, ids in unmatched.items()
        },
        settings=[
            Setting(name=name, first=one, second=other, given=given) for name, (one, other, given) in differing.items()
        ],
        compared=["entries", *(name for name, outcome in outcomes.items() if not isinstance(outcome, NotCompared))],
        not_compared=[Skipped(names=names, reason=reason) for reason, names in skipped.items()],
        differences=differences,
        allowed=[name for name in differences if name in allow],
        texts={"tried": behaviour.tried, "differing": behaviour.differing, "unsorted": behaviour.unsorted},
        corpora=[corpus.name for corpus in corpora],
        notices=list(dict.fromkeys([*first.notices, *second.notices])),
        examples=examples,
    )
    return {**report, "verdict": _verdict(report)}


def _verdict(report: Report) -> str:
    both, counts, allowed = in_words(report["tokenizers"]), report["texts"], report["allowed"]
    tried = f"{counts['tried']:,} texts tried"
    if report["same"]:
        other = f"Apart from what is allowed ({', '.join(allowed)}), no" if allowed else "No"
        compared = in_words(report["compared"], "or")
        verdict = f"{other} difference was found between {both} on the {tried}, or in their {compared}."
        skipped = [name for group in report["not_compared"] for name in group["names"]]
        return verdict + (f" Not compared: {in_words(skipped)}." if skipped else "")
    entries = sum(report["entries"].values()) if {"entries", "ids"} & {*report["differences"]} - {*allowed} else 0
    in_tables = [f"{entries:,} {'entry' if entries == 1 else 'entries'}"] if entries else []
    in_tables += [f"the {setting['name']}" for setting in report["settings"] if setting["name"] not in allowed]
    on_texts = f"{both} differ on {counts['differing']:,} of the {tried}"
    if examples := [example for example in report["examples"] if example["stage"] not in allowed]:
        commonest = max(examples, key=lambda example: example["count"])["cause"]
        has_more = counts["unsorted"] or any(example["cause"] != commonest for example in report["examples"])
        also = f" They also differ in {in_words(in_tables)}." if in_tables else ""
        return f"{on_texts}: {'among other causes, ' if has_more else ''}{commonest}.{also}"
    if not in_tables:
        return f"{on_texts}, and {counts['unsorted']:,} of those were not traced to a cause, so they cannot be allowed."
    rest = "beyond what is allowed" if counts["differing"] else f"though they gave equal ids for all {tried}"
    return f"{both} differ in {in_words(in_tables)}, {rest}."


def _stretches(corpus: Corpus) -> Iterator[str]:
    """Yield the documents, with a huge one in overlapping stretches, since encoding takes 200 bytes a character."""
    for document in corpus.documents():
        for start in range(0, max(len(document) - _OVERLAP, 1), _BATCH_CHARACTERS):
            yield document[start : start + _BATCH_CHARACTERS + _OVERLAP]
