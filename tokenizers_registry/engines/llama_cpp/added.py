"""Find the special and user-defined tokens in a text, before anything else is done to it."""

import re
from collections.abc import Iterator, Mapping, Set
from functools import cached_property
from itertools import groupby
from string import whitespace

from ..added_tokens import Stretch


class AddedTokens:
    """Finds added tokens in a text. Where two overlap, the longer wins, even if the shorter starts first."""

    def __init__(self, ids: Mapping[str, int], strip_before: Set[str], strip_after: Set[str]) -> None:
        """Take the tokens' ids, and the tokens that drop the white space before them and after them."""
        self._ids, self._strip_before, self._strip_after = ids, strip_before, strip_after
        self.may_be_in = re.compile("|".join({re.escape(spelling[:2]) for spelling in ids}) or "(?!)").search

    def stretches(self, text: str) -> list[Stretch]:
        """Split a text into added tokens and the ordinary text between them.

        >>> AddedTokens({"ab": 1, "bcd": 2}, set(), set()).stretches("abcd")
        [Stretch(start=0, end=1, id=None), Stretch(start=1, end=4, id=2)]
        """
        found = [Stretch(0, len(text))] if text else []
        if self.may_be_in(text):
            for pattern in self._patterns:
                if pattern.search(text):
                    found = [part for stretch in found for part in self._split(text, stretch, pattern)]
        return found

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        """A regex for each length in bytes, from the longest down."""
        by_length = sorted((-len(spelling.encode()), re.escape(spelling)) for spelling in self._ids)
        groups = groupby(by_length, key=lambda pair: pair[0])
        return [re.compile("|".join(escaped for _, escaped in group)) for _, group in groups]

    def _split(self, text: str, stretch: Stretch, pattern: re.Pattern[str]) -> Iterator[Stretch]:
        if stretch.id is not None:
            yield stretch
            return
        start, end, _ = stretch
        while match := pattern.search(text, start, end):
            before = text[start : match.start()]
            if kept := before.rstrip(whitespace) if match[0] in self._strip_before else before:
                yield Stretch(start, start + len(kept))
            yield Stretch(*match.span(), self._ids[match[0]])
            start = match.end()
            while match[0] in self._strip_after and start < end and text[start] in whitespace:
                start += 1
        if start < end:
            yield Stretch(start, end)
