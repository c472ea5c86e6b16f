"""Decide which tokens of each sequence to keep under a maximum length."""

from .errors import UserError, quoted

STRATEGIES = ("longest_first", "only_first", "only_second", "longest_from_back")


def kept_slices(lengths: list[int], added: int, max_length: int | None, strategy: str) -> list[slice]:
    """Return the slice of tokens to keep for each of one or two sequences, leaving room for `added` special tokens.

    >>> kept_slices([5, 2], added=3, max_length=8, strategy="longest_from_back")
    [slice(2, 5, None), slice(0, 2, None)]
    """
    if strategy not in STRATEGIES:
        raise UserError(f"There is no truncation strategy {quoted(strategy)}. Use one of: {', '.join(STRATEGIES)}.")
    kept = lengths
    if max_length is not None and sum(lengths) + added > max_length:
        if max_length < max(added, 1):
            why = f"the tokenizer adds {added} special tokens" if added else "it leaves room for no token"
            raise UserError(f"A maximum length of {max_length} cannot be met: {why}. Use {added + 1} or more.")
        if strategy.startswith("only"):
            kept = _cut_one(lengths, added, max_length, strategy)
        else:
            kept = _cut_longest(lengths, max_length - added)
    if strategy == "longest_from_back":
        return [slice(length - keep, length) for length, keep in zip(lengths, kept, strict=True)]
    return [slice(0, keep) for keep in kept]


def _cut_longest(lengths: list[int], room: int) -> list[int]:
    if len(lengths) == 1:
        return [room]
    first, second = lengths
    shorter = min(first, second, room // 2)
    return [room - shorter, shorter] if first > second else [shorter, room - shorter]


def _cut_one(lengths: list[int], added: int, max_length: int, strategy: str) -> list[int]:
    which, name = (0, "first") if strategy == "only_first" else (1, "second")
    if which == len(lengths):
        raise UserError("only_second cuts the second sequence, and there is none. Give a pair, or use longest_first.")
    fixed = added + sum(lengths) - lengths[which]
    if max_length <= fixed:
        raise UserError(
            f"A maximum length of {max_length} cannot be met by cutting only the {name} sequence: the rest takes "
            f"{fixed} tokens. Use {fixed + 1} or more, or longest_first."
        )
    return [max_length - fixed if index == which else length for index, length in enumerate(lengths)]
