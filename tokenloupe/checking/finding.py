"""A finding reports one kind of fault, however often it occurs."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

MOST_PLACES = 1000
_PLACES_SHOWN = 5


class Finding(NamedTuple):
    kind: str
    severity: Literal["error", "warning"]
    message: str
    """What was found, what goes wrong because of it, and what to do."""
    occurrences: int = 1
    where: Sequence[str] = ()
    """The first places with the fault: records such as `train.jsonl:3`, or the names of a tokenizer's files."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "severity": self.severity,
            "count": self.occurrences,
            "message": str(self.message),
            "where": list(self.where[:MOST_PLACES]),
        }


def first_places(where: Sequence[str], occurrences: int) -> str:
    """List a finding's first few places, and say how many more there are."""
    more = occurrences - _PLACES_SHOWN if where[_PLACES_SHOWN:] else 0
    return ", ".join(where[:_PLACES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
