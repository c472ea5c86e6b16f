"""Turn a chat request into the prompt that a model is given, laid out as the model's publisher does it."""

from .base import Attachment, Chat, ChatFormat, LaidOut, LeftOut, Prompt
from .batch import ChatBatches
from .finishing import control_token_notices, with_media
from .parts import Part, assistant_mask, parts_of
from .plain_data import as_plain_data, can_indent, objects_in, parsed
from .publishers import named
from .reading import is_request, model_of, read_request
from .request import INSTRUCTING_ROLES, Message, Request, answered_calls, calls_of, function_of, texts_of
from .shapes import as_chat_completions
from .template import Template
from .tool_costs import ToolCost, costs_of_tools
