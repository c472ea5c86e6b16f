"""The evidence behind one cell of the Leaderboard: its counts, and the text that was lost or changed."""

import re
from itertools import islice
from typing import Any

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted
from tokenizers_registry.system import check_time_left

from .... import ranking
from ....api.marks import TokenizerName
from ....corpora import CorpusEntry, corpus_entries, is_downloaded, unchanged
from ....measuring import Documents
from ....measuring.results import Result, Tally, look_up
from ....parallel import batched
from ....ranking import measures
from ...server.context import RequestContext
from ...server.declaring import call
from ...views.diffs import diff
from ...views.inspection import described

_DOCUMENTS_SHOWN, _DOCUMENTS_TRIED, _LONGEST_DOCUMENT = 5, 5000, 5000
_BATCH_CHARACTERS, _MOST_BYTES_SEARCHED = 2**17, 2**23
_WEB_TEXT = "cc100/"


@call()
def evidence(context: RequestContext, name: str, corpus: str, baseline: str = "") -> dict[str, Any]:
    """Describe the stored result of the tokenizer `name` on a corpus. This loads no tokenizer."""
    board = ranking.select([corpus], context.workspace.results).board(baseline=baseline)
    standing, cell = _cell_of(board, name)
    entry = corpus_entries().get(corpus.lower())
    is_uploaded = any(item.name == corpus for item in context.workspace.corpora.items())
    values = {measure.label: measure.value(cell)[0] for measure in measures.MEASURES.values() if not measure.is_share}
    values[f"Tokens relative to {board.baseline_label}"] = values.pop(measures.relative.label)
    return {
        **vars(cell.result),
        **_lost_text(cell.result),
        "lacks_lost_text": cell.result.lacks_lost_text,
        "measures": [[label, value] for label, value in values.items() if value is not None],
        "reading": cell.corpus.summary(cell.result.documents, cell.result.skipped),
        "credit": entry.credit if entry else "",
        "at_hand": is_downloaded(entry) if entry else is_uploaded,
        "is_web_text": bool(entry and entry.name.startswith(_WEB_TEXT)),
        "only_normalizes": standing.tokenizer.only_normalizes,
        "unofficial": standing.tokenizer.is_unofficial,
        "title": cell.corpus.title,
        "train_on": _to_train_on(entry).name if entry else corpus if is_uploaded else "",
    }


def _cell_of(board: ranking.Board, name: str) -> tuple[ranking.Standing, measures.Cell]:
    standing = board.standing_of(name)
    if standing is None or (cell := standing.cells[0]) is None:
        raise UserError(f"{quoted(name)} has no result on {quoted(board.corpora[0].name)}. Measure it first.")
    return standing, cell


def _lost_text(result: Result) -> dict[str, Any]:
    oov = [[*described(character), count] for character, count in result.oov.items()]
    return {"oov": oov, "changes": result.changes}


@call("bulk")
def lost_text(context: RequestContext, name: str, corpus: str) -> dict[str, Any]:
    """Read a user's corpus again to find what a tokenizer loses in it, because that is not stored."""
    standing, cell = _cell_of(ranking.select([corpus], context.workspace.results).board(), name)
    found = look_up(context.workspace.results, corpus, None)
    try:
        if found.notice and not found.source:
            raise UserError(f"{corpus} cannot be found now. Put it back where it was measured.")
        opened = found.source.open() if found.source else context.corpus(corpus)
        tokenizer = context.tokenizer(name)
        if (tokenizer.fingerprint, opened.key) != (standing.tokenizer.key, cell.corpus.key):
            raise UserError(f"{name} or {corpus} has changed since it was measured. Measure it again.")
    except UserError as error:
        raise UserError("Your words are not stored, so they must be found in the text again.", error) from error
    tally = Tally()
    with unchanged([opened]), tokenizer.failures_explained():
        for texts in batched(opened.documents(), _BATCH_CHARACTERS, len):
            check_time_left()
            tally.add(Documents(texts).tally(tokenizer.engine))
            if tally.counts["bytes"] > _MOST_BYTES_SEARCHED:
                break
    return _lost_text(cell.result.with_lost_text(tally)) | {"searched": tally.counts["documents"]}


def _to_train_on(entry: CorpusEntry) -> CorpusEntry:
    """Choose the corpus to extend a tokenizer on: web text in the same language, if there is any.

    FLORES itself is small, and is what the extended tokenizer will be judged on.

    >>> [_to_train_on(corpus_entries()[f"flores/{code}"]).name for code in ("ell_grek", "uzn_latn", "arb_latn")]
    ['cc100/el', 'cc100/uz', 'flores/arb_Latn']
    """
    web = {other.title: other for other in corpus_entries().values() if other.name.startswith(_WEB_TEXT)}
    without_dialect = re.sub(r" \((?!romanized|\w+ script).*", "", entry.title)
    return web.get(entry.title) or web.get(without_dialect) or entry


@call("bulk")
def lossy_documents(context: RequestContext, tokenizer: TokenizerName, corpus: str) -> list[dict[str, Any]]:
    """Find the first few short documents that do not decode to themselves, each with its differences."""
    loaded = context.tokenizer(tokenizer)
    found = []
    for document in islice(context.corpus(corpus).documents(), _DOCUMENTS_TRIED):
        if len(document) <= _LONGEST_DOCUMENT:
            decoded = loaded.decode(loaded.encode(document, plain_special=True))
            if decoded != document:
                found.append({"text": document, "diff": diff(document, decoded, loaded.engine.unknown_text)})
        if len(found) == _DOCUMENTS_SHOWN:
            break
    return found
