"""From a list of messages to the prompt that a model is given, as its publisher lays it out."""

from .base import ChatFormat, Message, Prompt, checked_messages, content_spans

__all__ = ["ChatFormat", "Message", "Prompt", "checked_messages", "content_spans"]
