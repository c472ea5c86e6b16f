"""Append tokens to a `tokenizer.json` whose model lists every id."""

from collections.abc import Sequence

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted
from tokenizers_registry.exporting import Json, added_token

from .curve import Learnt
from .learning import NewToken


def add_learnt_tokens(file: Json, tokens: Sequence[NewToken]) -> list[Learnt]:
    ids, merges = file["model"]["vocab"], file["model"]["merges"]
    for token in tokens:
        ids[token.spelling] = len(ids)
        if token.is_merge:
            merges.append(token.parts)
    return [Learnt(ids[token.spelling], [ids[part] for part in token.parts]) for token in tokens]


def check_special_tokens(file: Json, special: Sequence[str]) -> None:
    ids = file["model"]["vocab"]
    if taken := next((token for token in special if token in ids), None):
        raise UserError(
            f"{quoted(taken)} is in the vocabulary already, as id {ids[taken]}. Leave it out, or spell it differently."
        )


def add_special_tokens(file: Json, special: Sequence[str]) -> None:
    check_special_tokens(file, special)
    ids = file["model"]["vocab"]
    for token in special:
        ids[token] = len(ids)
        file["added_tokens"].append(added_token(token, ids[token]))


def base_ids(learnt: Sequence[Learnt]) -> dict[int, list[int]]:
    """Return, for each learnt token, the ids that the base tokenizer gives for the same bytes.

    >>> base_ids([Learnt(2, (0, 1)), Learnt(3, (2, 0))])
    {2: [0, 1], 3: [0, 1, 0]}
    """
    found: dict[int, list[int]] = {}
    for id, parts in learnt:
        found[id] = [base_id for part in parts for base_id in found.get(part, [part])]
    return found
