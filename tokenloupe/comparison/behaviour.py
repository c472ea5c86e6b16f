"""Encode texts with two tokenizers, and group the texts that get different ids by the cause."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Set
from itertools import compress
from typing import TypedDict

from .pair import Pair
from .shrinking import shrink
from .stages import STAGES, Cause, Stage, cause_of
from .symptoms import symptoms

_FIRST_LOT, _SHORT, _ENOUGH_SHRUNK = 200, 40, 12
_MOST_TRACED = 300
"""The most texts of one source whose cause is sought. Unrelated tokenizers differ in far too many ways to list."""
_TRACED_OF_A_SYMPTOM = 3
"""Beyond that limit, this many texts of each symptom are still traced, so that a common cause hides no rare one."""
_ALLOWED_COST = 0.1
"""A text with an allowed cause uses up less of that limit, because `same` needs every text to be traced."""
_EXAMPLES = {"special": 3, "normalizer": 1, "split": 1, "model": 3, "ids": 3}
"""How many examples are shown of a cause. One is enough for a rule, but each entry or merge is its own fault."""


class Example(TypedDict):
    text: str
    first: list[int]
    second: list[int]
    stage: Stage
    cause: str
    count: int
    """How many of the texts tried differ for this cause."""
    first_pieces: list[str]
    second_pieces: list[str]


class Behaviour:
    def __init__(self, pair: Pair, allowed: Set[str] = frozenset()) -> None:
        """A text that differs at an `allowed` stage is tried again, so that it cannot hide another difference."""
        self._pair, self._allowed = pair, allowed
        self.tried = self.differing = 0
        self._causes: dict[str, Cause] = {}
        self._shortest: defaultdict[Cause, set[str]] = defaultdict(set)
        self._counts: Counter[Cause] = Counter()
        self._traced: defaultdict[str, float] = defaultdict(float)
        self._symptoms: Counter[tuple[str, Hashable]] = Counter()

    @property
    def unsorted(self) -> int:
        """The number of differing texts that were not traced to a cause."""
        return self.differing - self._counts.total()

    def try_texts(self, source: str, texts: list[str]) -> list[str]:
        """Encode the texts with both tokenizers and record the differences. Return the texts that got the same ids."""
        agreeing: list[str] = []
        left: list[str] = []
        for text, differs in zip(texts, self._pair.differs(texts).tolist(), strict=True):
            (left if differs else agreeing).append(text)
        self.tried += len(texts)
        self.differing += len(left)
        # Work in growing batches: by then, most texts contain a short text whose cause is already known.
        left.sort(key=len)
        start = 0
        while start < len(left):
            self._sort(source, left[start : 4 * start + _FIRST_LOT])
            start = 4 * start + _FIRST_LOT
        return agreeing

    def _sort(self, source: str, texts: list[str]) -> None:
        """Find each text's cause. A text that contains an already traced text is given the same cause."""
        while texts:
            found, texts = self._with_known_parts(texts)
            while texts and self._traced[source] < _MOST_TRACED:
                part, cause = self._trace(texts[0])
                self._traced[source] += _ALLOWED_COST if cause.stage in self._allowed else 1
                self._causes[part] = cause
                found += [(texts[0], part), *((text, part) for text in texts[1:] if part in text)]
                texts = [text for text in texts[1:] if part not in text]
            if texts and (rare := self._of_rare_symptoms(source, texts)):
                traced = {text: self._trace(text) for text in rare}
                self._causes.update(traced.values())
                more, texts = self._with_known_parts(texts)
                found += [*more, *((text, traced[text][0]) for text in texts if text in traced)]
            texts = self._count(found)

    def _with_known_parts(self, texts: list[str]) -> tuple[list[tuple[str, str]], list[str]]:
        """Return the texts that contain an already traced text, each with that part, and then the other texts."""
        known = re.compile("|".join(map(re.escape, self._causes)) or "(?!)")
        matches = list(zip(texts, map(known.search, texts), strict=True))
        return [(text, match[0]) for text, match in matches if match], [text for text, match in matches if not match]

    def _of_rare_symptoms(self, source: str, texts: list[str]) -> list[str]:
        """Choose further texts to trace, from the symptoms of which too few texts have been traced so far."""
        chosen = []
        for text, symptom in zip(texts, symptoms(self._pair, texts), strict=True):
            if self._symptoms[source, symptom] < _TRACED_OF_A_SYMPTOM:
                self._symptoms[source, symptom] += 1
                chosen.append(text)
        return chosen

    def _count(self, found: list[tuple[str, str]]) -> list[str]:
        """Count each text under its part's cause. Return those that still differ once an allowed part is removed."""
        excused = [(text, part) for text, part in found if part and self._causes[part].stage in self._allowed]
        self._counts.update(self._causes[part] for _, part in found)
        rests = [_without(text, part) for text, part in excused]
        differs = self._pair.differs(rests).tolist()
        self._counts.subtract(self._causes[part] for _, part in compress(excused, differs))
        return list(compress(rests, differs))

    def _trace(self, text: str) -> tuple[str, Cause]:
        """Shrink a text and return it with its cause. A short text is left alone if its cause has enough examples."""
        if len(text) <= _SHORT and len(self._shortest[cause := cause_of(self._pair, text)]) >= _ENOUGH_SHRUNK:
            return text, cause
        shortest = shrink(text, self._pair.differing)
        cause = cause_of(self._pair, shortest)
        self._shortest[cause].add(shortest)
        return shortest, cause

    def examples(self) -> Iterator[Example]:
        """Yield the examples in the order of their stages, with the most common cause of each stage first."""
        for cause in sorted(self._counts, key=lambda cause: (STAGES.index(cause.stage), -self._counts[cause])):
            texts = sorted(self._shortest[cause], key=_plainest_first)
            yield from (self._example(text, cause) for text in texts[: _EXAMPLES[cause.stage]])

    def _example(self, text: str, cause: Cause) -> Example:
        first, second = self._pair.first.tokenizer, self._pair.second.tokenizer
        first_ids, second_ids = first.encode(text), second.encode(text)
        return Example(
            text=text,
            first=first_ids,
            second=second_ids,
            stage=cause.stage,
            cause=cause.description,
            count=self._counts[cause],
            first_pieces=list(map(first.piece, first_ids)),
            second_pieces=list(map(second.piece, second_ids)),
        )


def _plainest_first(text: str) -> tuple[bool, bool, int, bool, str]:
    is_latin = max(text, default="") < "\u0370"
    return not text.isprintable(), not is_latin, len(text), not text[:1].isalnum(), text


def _without(text: str, part: str) -> str:
    """Remove the part from the text. Shrinking may have joined the part's characters from far apart.

    >>> _without("a<s>b<s>", "<s>"), _without("1 and 2", "12")
    ('ab', ' and ')
    """
    if part in text:
        return text.replace(part, "")
    for character in part:
        text = text.replace(character, "", 1)
    return text
