"""A pane: one tokenizer's view of the input."""

import json
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from tokenizers_registry import Token

from ... import export
from ...model_input import tokenized
from ..server.calls import call
from ..server.visit import Visit
from .frames import frame


class ModelInput(BaseModel):
    """What the Playground holds. `text` is the text, the JSON of a chat, or ids in any usual spelling."""

    text: str
    mode: Literal["text", "chat", "ids"] = "text"
    pair: str | None = None
    add_special: bool = False
    plain_special: bool = False
    max_length: Annotated[int, Field(lt=2**31)] | None = None
    truncation: str = "longest_first"

    @property
    def characters(self) -> int:
        return len(self.text) + len(self.pair or "")


@call()
def pane(visit: Visit, tokenizer: str, input: ModelInput, with_pieces: bool = False) -> bytes:
    loaded = visit.tokenizer(tokenizer)
    with loaded.failures_explained():
        return frame(tokenized(loaded, **dict(input)), input.text, with_pieces)


@call()
def export_tokens(visit: Visit, tokenizer: str, input: ModelInput, format: Literal["json", "csv"]) -> dict[str, str]:
    result = tokenized(visit.tokenizer(tokenizer), **dict(input))
    if format == "json":
        return {"content": json.dumps(result.to_dict(), ensure_ascii=False)}
    rows = [
        {**token._asdict(), "type_id": type_id} for token, type_id in zip(result.tokens, result.type_ids, strict=True)
    ]
    return {"content": export.as_csv(rows, [*Token._fields, "type_id"])}
