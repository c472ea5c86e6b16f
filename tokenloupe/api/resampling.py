"""Count each document again for the leaderboard's intervals. The stored results have only the totals."""

from collections.abc import Container, Iterable
from functools import lru_cache

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.notices import Notice

from ..corpora import Corpus, CorpusInfo, corpus_entries, is_downloaded, unchanged
from ..parallel import batched
from ..ranking import Board, Selection, Standing, View
from ..ranking.headline import pairs_compared, small_own_corpus
from ..ranking.intervals import Totals, resampled
from ..read_options import ReadOptions
from .caller import Caller

MOST_ON_A_SERVER = 16
_FEWEST_DOCUMENTS, _ENOUGH_DOCUMENTS = 2, 20
_BATCH_CHARACTERS = 2**16


def add_intervals(caller: Caller, selection: Selection, view: View) -> None:
    """Resample every tokenizer of the view, and the baseline. One that cannot be counted gets a notice instead."""
    if caller.in_background and len(view.groups) > MOST_ON_A_SERVER:
        raise UserError(
            f"Intervals need every document to be counted again, so a server gives them for at most "
            f"{MOST_ON_A_SERVER} rows, not {len(view.groups)}. Name the models that you want to compare."
        )
    board = view.board
    for measured in view.by_measure:
        measured.board.has_intervals = True
    standings = [board.standing_of(board.baseline), view.reference, *view.standings] if view.standings else []
    for problem in _resample(caller, selection, board, filter(None, standings), range(len(board.corpora))):
        caller.notify(problem)


def check_close_calls(caller: Caller, selection: Selection, view: View) -> None:
    """On a little of the user's own text, resample the rows that the sentence compares.

    Nobody asked for this, so no corpus is downloaded and a failure gets no notice. The sentence then says that a small
    difference may be chance.
    """
    board = view.board
    entries = (corpus_entries().get(board.corpora[index].name.lower()) for index in board.counted)
    if small_own_corpus(view) and all(map(is_downloaded, filter(None, entries))):
        groups = [group for pair in pairs_compared(view) for group in pair][: 2 * MOST_ON_A_SERVER]
        _resample(caller, selection, board, (group.first for group in groups), board.counted)


def _resample(
    caller: Caller, selection: Selection, board: Board, standings: Iterable[Standing], indexes: Container[int]
) -> list[str]:
    """Fill in `board.resampled` for the corpora at `indexes`. Return a sentence for whatever limits the intervals."""
    problems: list[str] = []
    corpora: dict[int, Corpus | None] = {}
    by_name = {standing.tokenizer.name: standing for standing in standings}
    for place, (name, standing) in enumerate(by_name.items()):
        totals = board.resampled.setdefault(name, {})
        for index, cell in enumerate(standing.cells):
            if cell is None or index not in indexes:
                continue
            if cell.result.documents < _ENOUGH_DOCUMENTS:
                problems.append(f"{cell.corpus.title} has too few documents for an interval that can be trusted.")
            if cell.result.documents < _FEWEST_DOCUMENTS:
                continue
            caller.progress(place / len(by_name), f"counting each document with {name}")
            if index not in corpora:
                try:
                    corpora[index] = _opened(caller, selection, cell.corpus)
                except UserError as error:
                    corpora[index] = None
                    problems.append(Notice(f"There are no intervals for {cell.corpus.title}.", error))
            if (corpus := corpora[index]) is None:
                continue
            # A tokenizer is loaded only if its totals are not remembered.
            remembered = _remembered(standing.tokenizer.key, corpus.key)
            if not remembered:
                tokenizer = _loaded(caller, standing)
                if isinstance(tokenizer, UserError):
                    problems.append(Notice(f"There are no intervals for {name}.", tokenizer))
                    break
                counts = _counts(caller, tokenizer, corpus, place / len(by_name))
                if (len(counts), sum(counts)) != (cell.result.documents, cell.result.tokens):
                    problems.append(f"{name} no longer gives its stored count on {corpus.name}. Measure it again.")
                    continue
                remembered.append(resampled(counts))
            totals[index] = remembered[0]
    return problems


@lru_cache(1024)
def _remembered(tokenizer_key: str, corpus_key: str) -> list[Totals]:
    """Return the place for one result's totals, because the page asks for them again whenever a setting changes."""
    return []


def _opened(caller: Caller, selection: Selection, info: CorpusInfo) -> Corpus:
    source = selection.sources.get(info.name)
    if source and source.path:
        caller.path(source.path)  # This refuses a file that the caller may not read.
        corpus = source.open()
    else:
        with caller.corpora([info.name], None, ReadOptions()) as (corpus,):
            pass
    if corpus.key != info.key:
        raise UserError("Its text is not the text that was measured. Measure it again.")
    return corpus


def _loaded(caller: Caller, standing: Standing) -> Tokenizer | UserError:
    (tokenizer,) = caller.tokenizers_or_errors([standing.tokenizer.name])
    if isinstance(tokenizer, Tokenizer) and tokenizer.fingerprint != standing.tokenizer.key:
        return UserError("It has changed since it was measured, or was measured with other options.")
    return tokenizer


def _counts(caller: Caller, tokenizer: Tokenizer, corpus: Corpus, share: float) -> list[int]:
    counts: list[int] = []
    with unchanged([corpus]):
        for texts in batched(corpus.documents(), _BATCH_CHARACTERS, len):
            caller.progress(share, f"counting {corpus.name} with {tokenizer.name}")
            counts += [tokenizer.count(text, plain_special=True) for text in texts]
    return counts
