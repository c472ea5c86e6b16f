"""Choose the models that the Playground shows, from those whose tokenizers are on this machine."""

import os
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple

from tokenizers_registry.sources import Access, catalog, entry_for, prominence

from ..pricing import CURRENT_MODELS

_KNOWN_MODELS = (*CURRENT_MODELS, "deepseek-v4-flash", "Llama 4 Scout", "Qwen3.5", "Mistral NeMo")
_FOR_FIRST_PANES = ("GPT-5", "Gemini 3.5 Flash", "DeepSeek-V4", "Qwen3.5", "Llama 4 Scout", "Mistral Large 2411")
"""The models that the first panes may show, best known first. The last two are installed, and need no download.

Each takes a request with text beside parallel tool calls. Claude is not here, because its true cuts are not known.
"""
MAY_BE_ADDED_TOKEN = re.compile(r"[<\[]\S|\|\|\||\N{FULLWIDTH VERTICAL LINE}")
"""Matches every added token by which two catalog entries with the same tables can differ."""


class Row(NamedTuple):
    model: str
    """The name that is counted, priced and opened in a pane."""
    tokenizer: str
    in_pane: str = ""
    """If a pane shows the model, the name that it has there."""
    family: str = ""
    """Rows of one family share a line if their counts agree. A row of the short table has none."""


def first_models(access: Access) -> list[str]:
    """Return the models that the Playground opens on: those in `TOKENLOUPE_MODELS`, or the two best known here."""
    chosen = [name.strip() for name in os.environ.get("TOKENLOUPE_MODELS", "").split(",") if name.strip()]
    at_hand = (name for name in _FOR_FIRST_PANES if (entry := entry_for(name, access)) and entry.local_path())
    return chosen or list(islice(at_hand, 2))


def known_models(access: Access) -> dict[str, str]:
    """Return the models of the short table, each with the name of its tokenizer, whether that is downloaded or not."""
    return {model: entry.name for model in _KNOWN_MODELS if (entry := entry_for(model, access))}


def table_rows(chosen: Mapping[str, str], own: Iterable[str], access: Access) -> list[Row]:
    """List the rows of the short table, and after them a row for each other tokenizer. The best known come first.

    Args:
        chosen: The name of each pane's model, with the name of its tokenizer.
        own: The names of the user's own tokenizers.
        access: What the visitor may reach.
    """
    at_hand = {name: entry for name, entry in catalog.entries().items() if entry.local_path()}
    short = {model: name for model, name in known_models(access).items() if name in at_hand}
    short |= {name: name for name in own}
    in_panes = {_spelling(model): model for model in chosen}
    rows: dict[str, Row] = {}
    for model, tokenizer in [*short.items(), *chosen.items()]:
        rows.setdefault(_spelling(model), Row(model, tokenizer, in_panes.get(_spelling(model), "")))
    for name in sorted(at_hand, key=prominence):
        model = at_hand[name].models[0]
        if not (_spelling(model) in rows or name in chosen):
            rows[_spelling(model)] = Row(model, name, family=at_hand[name].agrees_with or name)
    return list(rows.values())


def _spelling(model: str) -> str:
    """Make `Claude Haiku 4.5` and `claude-haiku-4-5` one name. The case of a Hub id or an upload's name is kept."""
    return model if re.search("[/:]", model) else re.sub(r"[\s.]+", "-", model.lower())


def counted_as(row: Row, input: Mapping[str, Any]) -> str:
    """Return the name to count a row under. Tokenizers with the same tables are counted once, where that is exact."""
    entry = catalog.entries().get(row.tokenizer)
    if not (row.family and entry and entry.same_tables and catalog.entries()[entry.agrees_with].local_path()):
        return row.model
    is_plain = input["mode"] == "text" and not input["add_special"] and input["pair"] is None
    return entry.agrees_with if is_plain and not MAY_BE_ADDED_TOKEN.search(input["text"]) else row.model
