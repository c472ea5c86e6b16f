"""Find the entries of a vocabulary that match a query."""

from typing import NamedTuple

import numpy as np
import regex

from tokenizers_registry.errors import UserError, nearest, quoted
from tokenizers_registry.text import WORD_MARKER, Integers, Kind, Mask, from_alphabet, is_fragment, readable

from . import regex_search, scripts
from .entries import Vocabulary, as_text

_LONGEST_SEARCH = 300
_MARKERS = str.maketrans({WORD_MARKER: " ", "Ġ": " ", "Ċ": "\n"})
_GROUPED_NUMBER = regex.compile(r"(?<![0-9]|[0-9],)[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9]|,[0-9])")


class Query(NamedTuple):
    search: str = ""
    by: str = "text"
    """`text` (exact, letter case included), `id` (such as `7` or `10-20, 99`), `bytes` (`E2 82`) or `regex`."""
    script: str = ""
    kind: str = ""
    min_length: int | None = None
    max_length: int | None = None


class Found(NamedTuple):
    ids: Integers
    note: str
    """How the search was understood, if it was not taken literally."""


def find(vocabulary: Vocabulary, query: Query, among: Mask | None = None) -> Found:
    """Return the matching ids in order. `among` limits the search to some of the rows.

    >>> from tokenizers_registry import load
    >>> vocabulary = Vocabulary.of(load("llama-3"))
    >>> vocabulary.entries(find(vocabulary, Query("1917", by="id")).ids)
    [{'id': 1917, 'piece': ' world', 'kind': 'text', 'script': 'Latin', 'blocked': False}]
    """
    if query.by not in _SEARCHES:
        raise UserError(f"Search by text, id, bytes or regex, not by {quoted(query.by)}.")
    if len(query.search) > _LONGEST_SEARCH:
        raise UserError(f"A search may be {_LONGEST_SEARCH} characters long at most. Shorten it.")
    everything = np.ones(len(vocabulary.ids), bool), ""
    kept, note = _SEARCHES[query.by](vocabulary, query.search) if query.search else everything
    if query.script:
        kept &= vocabulary.scripts == _index("script", query.script, scripts.NAMES)
    if query.kind:
        kept &= vocabulary.kinds == _index("kind", query.kind, [kind.label for kind in Kind])
    if query.min_length is not None:
        kept &= vocabulary.lengths >= query.min_length
    if query.max_length is not None:
        kept &= vocabulary.lengths <= query.max_length
    return Found(vocabulary.ids[kept if among is None else kept & among], note)


def _index(what: str, name: str, names: list[str]) -> int:
    lowered = [known.lower() for known in names]
    if name.lower() not in lowered:
        hint = nearest(name, names) or f" Try one such as {', '.join(names[:4])}."
        raise UserError(f"There is no {what} {quoted(name)}.{hint}")
    return lowered.index(name.lower())


def _by_text(vocabulary: Vocabulary, search: str) -> tuple[Mask, str]:
    """Search by text. Also accept an entry as a tokenizer's files spell it, or an id with thousands separators."""
    literal = _holding(vocabulary, search)
    if not literal.any() and _GROUPED_NUMBER.fullmatch(search.strip()):
        return _by_id(vocabulary, search)[0], f"No entry holds that text, so {search.strip()} is read as an id."
    if not literal.any() and regex.search(r"(?i)<0x[0-9a-f]{2}>", search):
        return literal, "No entry has that text: it is how a single byte is shown. Search by bytes to find it."
    for meant in _respellings(search, is_found=bool(literal.any())):
        if meant != search and (respelled := _holding(vocabulary, meant)).any():
            shown = readable(meant.encode(errors="surrogateescape"))
            return literal | respelled, f"{quoted(search)} is read as a tokenizer's spelling of {quoted(shown)}."
    return literal, ""


def _respellings(search: str, is_found: bool) -> list[str]:
    """Return the texts that a tokenizer's own spelling may stand for, the likeliest first.

    >>> _respellings("▁the", False), _respellings("ĠcafÃ©", False)[0], _respellings("Ġcafé", False)[0]
    ([' the'], ' café', ' café')
    """
    marked = search.translate(_MARKERS)
    if WORD_MARKER in search:
        return [marked]
    piece = from_alphabet(search)
    if marked != search:
        return [marked, as_text(piece)] if is_fragment(piece) else [as_text(piece), marked]
    # The byte alphabet's other letters, such as `č`, also occur in ordinary text, so a literal match wins.
    return [] if is_found or len(search) == 1 or is_fragment(piece) else [as_text(piece)]


def _holding(vocabulary: Vocabulary, text: str) -> Mask:
    found = vocabulary.texts.containing(text)
    return found | vocabulary.meant_texts.containing(text) if text.startswith(" ") else found


def _by_id(vocabulary: Vocabulary, search: str) -> tuple[Mask, str]:
    notes: list[str] = []

    def ungrouped(match: regex.Match[str]) -> str:
        """Read `100,257` as one id if the vocabulary is that large. `128,000` is always one id."""
        number: str = match[0]
        whole = number.replace(",", "")
        if regex.search(r",0", number):
            return whole
        if int(whole) > vocabulary.ids[-1]:
            notes.append(f"There is no id {whole}, so {number} is read as a list of ids.")
            return number
        notes.append(f"{number} is read as one id. For a list, put a space after the comma.")
        return whole

    if "[" not in search:  # In a pasted list, every comma separates two ids.
        search = _GROUPED_NUMBER.sub(ungrouped, search)
    kept = np.zeros(len(vocabulary.ids), bool)
    for word in regex.findall(r"[^\s,;\[\]]+", regex.sub(r"\s*[-–]\s*", "-", search)):
        if not (match := regex.fullmatch(r"([0-9]{1,18})(?:-([0-9]{1,18}))?", word.replace("_", ""))):
            raise UserError(f"{quoted(word)} is not an id. Give whole numbers or ranges, such as 7, 100-120.")
        kept |= (vocabulary.ids >= int(match[1])) & (vocabulary.ids <= int(match[2] or match[1]))
    return kept, notes[0] if notes else ""


def _by_bytes(vocabulary: Vocabulary, search: str) -> tuple[Mask, str]:
    digits = regex.sub(r"(?i)<|>|0x|\\x|[\s,]", "", search)
    if not regex.fullmatch(r"(?i)([0-9a-f]{2})+", digits):
        raise UserError(f"{quoted(search)} is not bytes. Give two hexadecimal digits for each, such as E2 82.")
    return vocabulary.raw_bytes.containing(bytes.fromhex(digits).decode("latin-1")), ""


def _by_regex(vocabulary: Vocabulary, search: str) -> tuple[Mask, str]:
    return regex_search.matching(vocabulary.copy_texts, search), ""


_SEARCHES = {"text": _by_text, "id": _by_id, "bytes": _by_bytes, "regex": _by_regex}
