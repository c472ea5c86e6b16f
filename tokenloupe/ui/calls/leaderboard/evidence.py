"""What lies behind one cell of the Leaderboard."""

import re
from itertools import islice
from typing import Any

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted

from .... import ranking
from ....corpora import CorpusEntry, corpus_entries, is_downloaded
from ....ranking import measures
from ...server.context import RequestContext
from ...server.declaring import TokenizerName, call
from ...views.diffs import diff
from ...views.inspection import described

_DOCUMENTS_SHOWN, _DOCUMENTS_TRIED, _LONGEST_DOCUMENT = 5, 5000, 5000
_WEB_TEXT = "cc100/"


@call()
def evidence(context: RequestContext, name: str, corpus: str, baseline: str = "") -> dict[str, Any]:
    """The cell of the tokenizer `name`, from the stored result alone."""
    board = ranking.select([corpus], context.workspace.results).board(baseline=baseline)
    standing = board.standing_of(name)
    if standing is None or (cell := standing.cells[0]) is None:
        raise UserError(f"{quoted(name)} has no result on {quoted(corpus)}. Measure it first.")
    entry = corpus_entries().get(corpus.lower())
    is_uploaded = any(item.name == corpus for item in context.workspace.corpora.items())
    values = {measure.label: measure.value(cell)[0] for measure in measures.MEASURES.values() if not measure.is_share}
    values[f"Tokens relative to {board.baseline_label}"] = values.pop(measures.relative.label)
    return {
        **vars(cell.result),
        "oov": [[*described(character), count] for character, count in cell.result.oov.items()],
        "measures": [[label, value] for label, value in values.items() if value is not None],
        "reading": cell.corpus.summary(cell.result.documents, cell.result.skipped),
        "credit": entry.credit if entry else "",
        "at_hand": is_downloaded(entry) if entry else is_uploaded,
        "is_web_text": bool(entry and entry.name.startswith(_WEB_TEXT)),
        "only_normalizes": standing.tokenizer.only_normalizes,
        "title": cell.corpus.title,
        "train_on": _to_train_on(entry).name if entry else corpus if is_uploaded else "",
    }


def _to_train_on(entry: CorpusEntry) -> CorpusEntry:
    """FLORES is small, and is what the result will be judged on. So its language's web text is preferred.

    >>> [_to_train_on(corpus_entries()[f"flores/{code}"]).name for code in ("ell_grek", "uzn_latn", "arb_latn")]
    ['cc100/el', 'cc100/uz', 'flores/arb_Latn']
    """
    web = {each.title: each for each in corpus_entries().values() if each.name.startswith(_WEB_TEXT)}
    without_dialect = re.sub(r" \((?!romanized|\w+ script).*", "", entry.title)
    return web.get(entry.title) or web.get(without_dialect) or entry


@call("bulk")
def lossy_documents(context: RequestContext, tokenizer: TokenizerName, corpus: str) -> list[dict[str, Any]]:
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
