"""The Vocabulary tab's calls: a vocabulary's facts, pages of its entries, and its comparison with another."""

from typing import Annotated, Any, Literal

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.sources import ModelFiles, known, parse_hub_id
from tokenizers_registry.text import Mask

from ...api.diff import diff as diff_command
from ...api.marks import Risky, TokenizerName
from ...comparison import Report, wording
from ...vocabulary import Query, Vocabulary, find, summary
from ..server.context import RequestContext
from ..server.declaring import call
from ..server.jobs import Job
from ..server.made_from import version_of
from ..wording import for_the_page

PAGE_SIZE = 50
_SPECIAL_SHOWN, _LONGEST_SHOWN, _LONGEST_WORDS = 4, 8, 200
_SENTENCEPIECE_RULES = {
    "nfkc": "NFKC",
    "nfkc_cf": "NFKC and case folding",
    "nmt_nfkc": "NFKC; control characters are dropped, and other white space becomes a space",
    "nmt_nfkc_cf": "NFKC and case folding; control characters are dropped, and other white space becomes a space",
    "user_defined": "its own character map",
}
Subset = Literal[
    "all", "longest_words", "ordinary", "special", "unreachable", "unused", "shared", "only_first", "only_second"
]


@call("bulk")
def vocabulary_facts(context: RequestContext, tokenizer: TokenizerName) -> dict[str, Any]:
    loaded = context.tokenizer(tokenizer)
    vocabulary = Vocabulary.of(loaded)
    entry, hub_id = known(context.limits.access).get(loaded.name.lower()), parse_hub_id(loaded.name)
    special = vocabulary.ids[~vocabulary.is_ordinary]
    facts = loaded.engine.facts
    return {
        **facts._asdict(),
        "normalizer": _SENTENCEPIECE_RULES.get(facts.normalizer, facts.normalizer),
        "name": loaded.name,
        "spec": loaded.asked_for,
        "notices": [for_the_page(notice) for notice in (*loaded.notices, loaded.source.special_notice) if notice],
        "models": entry.models if entry else [],
        "size": loaded.vocab_size,
        "weights": "" if context.limits.public else _weights(loaded),
        "entries": len(vocabulary.ids),
        "organization": entry.organization if entry else "",
        "link": entry.homepage if entry else f"https://huggingface.co/{hub_id.repo}" if hub_id else "",
        "licence": entry.licence if entry else "",
        "special_count": len(special),
        "special": vocabulary.entries(special[:_SPECIAL_SHOWN]),
        "scripts": list(summary.script_counts(vocabulary).items()),
        "lengths": summary.length_counts(vocabulary),
        "numbers": list(summary.number_counts(vocabulary).items()),
        "digit_example": [token.piece for token in loaded.tokenize("1234567890").tokens],
        "longest": vocabulary.entries(summary.longest(vocabulary, _LONGEST_SHOWN)),
    }


def _weights(tokenizer: Tokenizer) -> str:
    """Tell whether the model may have embeddings to read, without asking the Hub."""
    files = ModelFiles(tokenizer.source)
    if tokenizer.format == "gguf" or not (files.hub_id or any(name.endswith(".safetensors") for name in files.names)):
        return ""
    return "catalog" if tokenizer.source.built_in else "likely"


@call("bulk")
def vocabulary_page(
    context: RequestContext,
    tokenizer: TokenizerName,
    query: Annotated[Query, Risky(lambda query: query.by == "regex")],
    page: int = 0,
    subset: Subset = "all",
    other: str = "",
) -> dict[str, Any]:
    """Return a page of entries. `other` is a comparison's second tokenizer, or the corpus for `unused`."""
    loaded = context.tokenizer(tokenizer)
    if subset == "only_second":
        loaded, other, subset = context.tokenizer(other), tokenizer, "only_first"
    vocabulary = Vocabulary.of(loaded)
    if subset == "longest_words":
        ids, note = summary.longest_words(vocabulary, _LONGEST_WORDS), ""
    else:
        ids, note = find(vocabulary, query, _among(context, loaded, subset, other))
    pages = max(1, -(-len(ids) // PAGE_SIZE))
    page = min(max(page, 0), pages - 1)
    entries = vocabulary.entries(ids[page * PAGE_SIZE : (page + 1) * PAGE_SIZE])
    for entry in entries:
        piece = loaded.engine.piece(entry["id"]) or b""
        entry["bytes"] = piece[:64].hex(" ").upper() + (" …" if len(piece) > 64 else "")
    return {
        "tokenizer": loaded.asked_for,
        "total": len(ids),
        "note": note,
        "page": page,
        "pages": pages,
        "entries": entries,
        "has_blocked": bool(loaded.engine.blocked_ids),
    }


def _among(context: RequestContext, tokenizer: Tokenizer, subset: Subset, other: str) -> Mask | None:
    vocabulary = Vocabulary.of(tokenizer)
    if subset == "all":
        return None
    if subset in {"ordinary", "special"}:
        return vocabulary.is_ordinary if subset == "ordinary" else ~vocabulary.is_ordinary
    if subset == "unreachable":
        with tokenizer.failures_explained():
            return vocabulary.unreachable
    if subset == "unused":
        if (unused := context.workspace.unused.get(_count_key(context, tokenizer, other))) is None:
            raise UserError("That count is no longer kept. Count the unused entries again.")
        return unused
    second = Vocabulary.of(context.tokenizer(other))
    return vocabulary.shared_with(second) if subset == "shared" else vocabulary.missing_from(second)


def _count_key(context: RequestContext, tokenizer: Tokenizer, corpus: str) -> tuple[str, str]:
    return tokenizer.fingerprint, f"{corpus} {version_of(context.workspace, 'corpus', corpus)}"


@call("loading")
def vocabulary_overlap(context: RequestContext, tokenizer: TokenizerName, other: TokenizerName) -> dict[str, int]:
    return Vocabulary.of(context.tokenizer(tokenizer)).overlap(Vocabulary.of(context.tokenizer(other)))


@call()
def start_counting_unused(context: RequestContext, tokenizer: TokenizerName, corpus: str) -> dict[str, str]:
    def work(job: Job) -> dict[str, Any]:
        loaded = context.tokenizer(tokenizer)
        key = _count_key(context, loaded, corpus)
        unused = summary.unused(loaded, context.corpus(corpus), job.progress)
        context.workspace.unused = {key: unused}
        ordinary = int(Vocabulary.of(loaded).is_ordinary.sum())
        return {"tokenizer": loaded.asked_for, "corpus": corpus, "unused": int(unused.sum()), "ordinary": ordinary}

    return context.jobs.start(context.workspace, work)


@call("slow")
def diff(context: RequestContext, first: TokenizerName, second: TokenizerName) -> dict[str, object]:
    return _worded(diff_command.run(context.caller(), first, second).result)


@call()
def start_diff(context: RequestContext, first: TokenizerName, second: TokenizerName, corpus: str) -> dict[str, str]:
    """Start a job that compares two tokenizers on a corpus, which may take long."""

    def work(job: Job) -> dict[str, object]:
        report, _ = diff_command.run(context.caller(job), first, second, corpus)
        return {"first": first, "second": second, "report": _worded(report)}

    return context.jobs.start(context.workspace, work)


def _worded(report: Report) -> dict[str, object]:
    return {
        **report,
        "headline": wording.headline(report),
        "notes": wording.notes(report),
        "entry_titles": wording.entry_titles(report),
        "notices": list(map(for_the_page, report["notices"])),
    }
