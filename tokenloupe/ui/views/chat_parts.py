"""Describe a chat's parts and trained tokens for `static/playground/chat/parts-bar.js` to draw."""

from typing import Any

import numpy as np

from tokenizers_registry import Tokenization
from tokenizers_registry.text import integers, to_utf16


def chat_parts(result: Tokenization) -> dict[str, Any]:
    """Return a chat's `parts` and `trained` tokens, with spans in UTF-16 units. Both are None for a plain text."""
    if result.chat is None or result.parts is None or result.assistant_mask is None:
        return {"parts": None, "trained": None}
    _, starts, ends = result.sequences[0].spans
    firsts, stops = np.flatnonzero(np.diff([0, *result.assistant_mask, 0])).reshape(-1, 2).T
    trained = to_utf16(result.text, np.column_stack([starts[firsts], ends[stops - 1]]))
    spans = to_utf16(result.text, integers(result.part_spans)).tolist()
    request = result.chat.laid_out.request
    return {
        "shape": result.shape,
        "reply": 0 if request.finished else request.reply,
        "hasDetails": bool(request.tools) or any(message["role"] == "assistant" for message in request.messages[:-1]),
        "parts": [part._asdict() | {"span": span} for part, span in zip(result.parts, spans, strict=True)],
        "trained": {"tokens": sum(result.assistant_mask), "spans": trained.tolist()},
    }
