"""A vocabulary's facts, and its entries a page at a time."""

from typing import Any, Literal

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.hub import HUB_ID
from tokenizers_registry.resolve import known
from tokenizers_registry.tables import Mask

from ...vocabulary import Query, Vocabulary, summary, suspects
from ..server.calls import call
from ..server.jobs import Job
from ..server.visit import Visit

PAGE_SIZE = 50
_SPECIAL_SHOWN, _LONGEST_SHOWN = 6, 8
Subset = Literal["all", "unreachable", "unused", "shared", "only_first", "only_second"]


@call("bulk")
def vocabulary_facts(visit: Visit, tokenizer: str) -> dict[str, Any]:
    loaded = visit.tokenizer(tokenizer)
    vocabulary = Vocabulary.of(loaded)
    entry, hub_id = known(visit.limits.access).get(loaded.name.lower()), HUB_ID.fullmatch(loaded.name)
    special = vocabulary.ids[~vocabulary.is_ordinary]
    return {
        **loaded.engine.facts._asdict(),
        "name": loaded.name,
        "size": loaded.vocab_size,
        "entries": len(vocabulary.ids),
        "organization": entry.organization if entry else "",
        "link": entry.homepage if entry else f"https://huggingface.co/{hub_id['repo']}" if hub_id else "",
        "licence": entry.licence if entry else "",
        "special_count": len(special),
        "special": vocabulary.entries(special[:_SPECIAL_SHOWN]),
        "scripts": list(summary.script_counts(vocabulary).items()),
        "lengths": summary.length_counts(vocabulary),
        "numbers": list(summary.number_counts(vocabulary).items()),
        "digit_example": [token.piece for token in loaded.tokenize("1234567890").tokens],
        "longest": vocabulary.entries(summary.longest(vocabulary, _LONGEST_SHOWN)),
    }


@call("bulk")
def vocabulary_page(
    visit: Visit, tokenizer: str, query: Query, page: int = 0, subset: Subset = "all", other: str = ""
) -> dict[str, Any]:
    """`other` is the second tokenizer of a comparison, or the corpus for `unused`."""
    loaded = visit.tokenizer(tokenizer)
    if subset == "only_second":
        loaded, other, subset = visit.tokenizer(other), tokenizer, "only_first"
    vocabulary = Vocabulary.of(loaded)
    ids = vocabulary.find(query, _among(visit, loaded, subset, other))
    pages = max(1, -(-len(ids) // PAGE_SIZE))
    page = min(max(page, 0), pages - 1)
    entries = vocabulary.entries(ids[page * PAGE_SIZE : (page + 1) * PAGE_SIZE])
    for entry in entries:
        piece = loaded.engine.piece(entry["id"]) or b""
        entry["bytes"] = piece[:64].hex(" ").upper() + " …" * (len(piece) > 64)
        entry["text"] = (loaded.engine.meaning(entry["id"]) or b"").decode(errors="replace")
    return {"tokenizer": loaded.name, "total": len(ids), "page": page, "pages": pages, "entries": entries}


def _among(visit: Visit, tokenizer: Tokenizer, subset: Subset, other: str) -> Mask | None:
    vocabulary = Vocabulary.of(tokenizer)
    if subset == "all":
        return None
    if subset == "unreachable":
        with tokenizer.failures_explained():
            return suspects.unreachable(vocabulary)
    if subset == "unused":
        if (unused := visit.workspace.unused.get((tokenizer.fingerprint, other))) is None:
            raise UserError("That count is no longer at hand. Count the unused entries again.")
        return unused
    shared = vocabulary.shared_with(Vocabulary.of(visit.tokenizer(other)))
    return shared if subset == "shared" else ~shared & vocabulary.is_ordinary


@call("loading")
def vocabulary_overlap(visit: Visit, tokenizer: str, other: str) -> dict[str, int]:
    return Vocabulary.of(visit.tokenizer(tokenizer)).overlap(Vocabulary.of(visit.tokenizer(other)))


@call()
def start_counting_unused(visit: Visit, tokenizer: str, corpus: str) -> dict[str, str]:
    def work(job: Job) -> dict[str, int]:
        loaded = visit.tokenizer(tokenizer)
        unused = suspects.unused(loaded, visit.corpus(corpus), job.progress)
        visit.workspace.unused = {(loaded.fingerprint, corpus): unused}
        return {"unused": int(unused.sum()), "ordinary": int(Vocabulary.of(loaded).is_ordinary.sum())}

    return visit.jobs.start(visit.workspace, work)
