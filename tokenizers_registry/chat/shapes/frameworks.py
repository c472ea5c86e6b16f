"""Recognise the objects of LangChain and the AI SDK, and refuse them: each sends a provider something else."""

from ...errors import UserError
from ..plain_data import Body, objects_in
from .base import Converted

_LANGCHAIN_TYPES = ("system", "human", "ai", "tool", "function", "chat", "AIMessageChunk")
_MODEL_MESSAGE_PARTS = ("tool-call", "tool-result", "tool-approval-request", "tool-approval-response", "reasoning")
_SENT_BY_THE_SDK = "Give the body that the SDK sends to the provider, which a result holds as `request.body`."


def recognises(body: Body) -> bool:
    return bool(_refusal(body))


def convert(body: Body, notices: list[str]) -> Converted:
    raise UserError(_refusal(body))


def _refusal(body: Body) -> str:
    for message in objects_in(body.get("messages")):
        is_serialized = "lc" in message and "kwargs" in message
        if is_serialized or (message.get("type") in _LANGCHAIN_TYPES and "role" not in message):
            return (
                "These are LangChain's own messages, and not a request to a model. "
                "Give the result of `langchain_core.messages.convert_to_openai_messages(messages)`."
            )
        if any("type" in part for part in objects_in(message.get("parts"))):
            return f"These are the AI SDK's UIMessages, and not a request to a model. {_SENT_BY_THE_SDK}"
        if any(part.get("type") in _MODEL_MESSAGE_PARTS for part in objects_in(message.get("content"))):
            return f"These are the AI SDK's ModelMessages, and not a request to a model. {_SENT_BY_THE_SDK}"
    return ""
