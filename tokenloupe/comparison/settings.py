"""Compare what two tokenizers declare: special tokens and their roles, what is added around a text, and limits."""

from collections.abc import Iterator

from tokenizers_registry.engines import Slot
from tokenizers_registry.formats import CONFIG_SETTINGS, STORED_LIMITS
from tokenizers_registry.notices import first_few

from .pair import Difference, NotCompared, Outcome, Pair, Side, shown_token

_ROLES = {
    "bos": "BOS token",
    "eos": "EOS token",
    "pad": "pad token",
    "unk": "unknown token",
    "sep": "SEP token",
    "cls": "CLS token",
    "mask": "mask token",
}
NAMES = (
    *("special tokens", "added BOS", "added EOS", "pair layout"),
    *(*_ROLES.values(), "stop tokens", *STORED_LIMITS, *CONFIG_SETTINGS),
)
_SHOWN = 5
_WITH_PAIR_LAYOUT = {"tokenizer.json", "transformers", "wordpiece"}


def compared(pair: Pair) -> Iterator[tuple[str, Outcome]]:
    """Yield the outcome for each setting that either tokenizer states, and always for the EOS and stop tokens."""
    first, second = pair.sides
    is_same = first.special.keys() == second.special.keys()
    yield "special tokens", None if is_same else Difference(_only_special(first, second), _only_special(second, first))
    yield from zip(("added BOS", "added EOS"), map(_differing, _added(first), _added(second)), strict=True)
    if any(side.tokenizer.format in _WITH_PAIR_LAYOUT for side in pair.sides):
        yield "pair layout", _pair_layouts(pair)
    for role, name in _ROLES.items():
        if role == "eos" or any(role in side.declared.roles for side in pair.sides):
            yield name, _roles(pair, role)
    yield "stop tokens", _stops(pair)
    for name in (*STORED_LIMITS, *CONFIG_SETTINGS):
        one, other = (side.declared.settings.get(name) for side in pair.sides)
        if one and other:
            yield name, _differing(one, other)
        elif (one or other or "none") != "none":
            yield name, NotCompared(f"stated only by {(first if one else second).name}, as {one or other}")


def _differing(first: str, second: str) -> Outcome:
    return None if first == second else Difference(first, second)


def _unstated(pair: Pair, silent: list[Side]) -> NotCompared:
    if problem := next(filter(None, (side.declared.problem for side in silent)), None):
        return NotCompared(problem.removesuffix("."))
    speaking = [side.name for side in pair.sides if side not in silent]
    return NotCompared(f"stated only by {speaking[0]}" if speaking else "stated by neither")


def _only_special(side: Side, other: Side) -> str:
    own = [spelling for spelling in side.special if spelling not in other.special]
    return f"{len(side.special):,} in all" + (f"; only here: {first_few(own, _SHOWN, ' ')}" if own else "")


def _ends(side: Side) -> tuple[list[int], list[int]]:
    """Return the ids that are added before a text, and those that are added after it."""
    slots = side.engine.layout(1, True)
    text = next((place for place, slot in enumerate(slots) if slot.id is None), len(slots))
    before, after = ([slot.id for slot in end if slot.id is not None] for end in (slots[:text], slots[text:]))
    return before, after


def _added(side: Side) -> list[str]:
    return [" ".join(shown_token(side.tokenizer, id) for id in end) or "none" for end in _ends(side)]


def _pair_layouts(pair: Pair) -> Outcome:
    """Compare the tokens around a pair of texts, apart from those already reported for a single text."""
    if silent := [side for side in pair.sides if side.tokenizer.format not in _WITH_PAIR_LAYOUT]:
        return _unstated(pair, silent)
    ends = zip(_ends(pair.first), _ends(pair.second), strict=True)
    reported = {id for one, other in ends if one != other for id in one + other}
    layouts = [side.engine.layout(2, True) for side in pair.sides]
    one, other = ([slot for slot in layout if slot.id not in reported] for layout in layouts)
    return None if one == other else Difference(_layout(pair.first, layouts[0]), _layout(pair.second, layouts[1]))


def _layout(side: Side, slots: list[Slot]) -> str:
    """Write a layout in the notation of a `tokenizer.json`'s template: `[CLS] $A [SEP] $B:1 [SEP]:1`."""
    names = (
        f"${'AB'[slot.sequence or 0]}" if slot.id is None else shown_token(side.tokenizer, slot.id).rpartition(" (")[0]
        for slot in slots
    )
    return " ".join(f"{name}:{slot.type_id}" if slot.type_id else name for name, slot in zip(names, slots, strict=True))


def _roles(pair: Pair, role: str) -> Outcome:
    """Compare the tokens that have a role. A missing role counts only if both list roles in the same kind of file."""
    silent = [side for side in pair.sides if role not in side.declared.roles]
    if len(silent) == 2 or (silent and pair.first.declared.roles_file != pair.second.declared.roles_file):
        return _unstated(pair, silent)
    return _differing(
        *("none" if side in silent else shown_token(side.tokenizer, side.declared.roles[role]) for side in pair.sides)
    )


def _stops(pair: Pair) -> Outcome:
    if silent := [side for side in pair.sides if not side.declared.stops]:
        return _unstated(pair, silent)
    one, other = (set(next(iter(side.declared.stops.values()))) for side in pair.sides)
    if (pair.first.tokenizer.format == "gguf") == (pair.second.tokenizer.format == "gguf"):
        is_same = one == other
    else:
        # A GGUF header holds at most three stop tokens. llama.cpp also stops at the EOS and at well-known spellings.
        also = [{*side.declared.implied_stops, side.declared.roles.get("eos")} for side in pair.sides]
        is_same = one <= other | also[1] and other <= one | also[0]
    shown = (
        " ".join(shown_token(side.tokenizer, id) for id in sorted(ids))
        for side, ids in zip(pair.sides, (one, other), strict=True)
    )
    return None if is_same else Difference(*shown)
