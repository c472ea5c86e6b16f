"""An extension's `new_tokens.json`, which says from which of the old rows a model can start each new one."""

import json
from collections.abc import Sequence

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.exporting import Json
from tokenizers_registry.formats import NEW_TOKENS


def earlier_tokens(base: Tokenizer) -> list[Json]:
    """Return the list of a base that is an extension itself, or an empty list for any other base."""
    path = base.files[0].with_name(NEW_TOKENS)
    if base.files[0].name != "tokenizer.json" or not path.is_file():
        return []
    try:
        tokens = [{key: token[key] for key in ("id", "piece", "from")} for token in json.loads(path.read_bytes())]
        if all(base.piece(token["id"]) == token["piece"] and max(token["from"]) < token["id"] for token in tokens):
            return tokens
    except (ValueError, TypeError, KeyError, UserError):
        pass
    raise UserError(
        f"The {NEW_TOKENS} of {base.name} is damaged, or describes another tokenizer. "
        "Restore it, or move it away to list only the tokens that are added now."
    )


def listing(earlier: Sequence[Json], added: Sequence[Json]) -> str:
    """Return the file's content: the tokens of every round, each with the ids that the very first base has for it."""
    origins = {token["id"]: token["from"] for token in earlier}
    traced = [token | {"from": [part for id in token["from"] for part in origins.get(id, [id])]} for token in added]
    return "[\n" + ",\n".join(json.dumps(token, ensure_ascii=False) for token in [*earlier, *traced]) + "\n]\n"
