"""Render Mistral's prompts with the `mistral-common` library."""

import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any

from ...engines import Engine
from ...errors import UserError, as_user_error
from ...sources.tokenizer_file import TokenizerFile
from ..base import Prompt
from ..request import Request, function_of

_SWITCHES = ("continue_final_message", "reasoning_effort")


class Mistral:
    def __init__(self, path: Path, version: str) -> None:
        self._path, self._version = path, version

    @cached_property
    def _tokenizer(self) -> Any:
        from mistral_common.protocol.instruct.validator import ValidationMode
        from mistral_common.tokens.tokenizers.mistral import MistralTokenizer

        file = TokenizerFile(self._path)
        with tempfile.TemporaryDirectory() as folder:
            # The library tells a tokenizer's kind and version by the file's name.
            copy = Path(folder, "tekken.json" if self._version == "tekken" else f"tokenizer.model.{self._version}")
            copy.write_bytes(file.text.encode() if file.is_json else file.data)
            # This mode takes finished conversations and open ones alike.
            with as_user_error(f"Mistral's chat code cannot read {file.name}: {{reason}}. Copy the file again."):
                return MistralTokenizer.from_file(copy, mode=ValidationMode.agnostic)

    def __call__(self, engine: Engine, request: Request) -> Prompt:
        from mistral_common.protocol.instruct.request import ChatCompletionRequest

        request.check_roles("Mistral", ("system", "user", "assistant", "tool"))
        switches = {key: request.switches[key] for key in _SWITCHES if key in request.switches}
        is_open = not (request.finished or request.continues)
        if is_open and request.messages[-1]["role"] == "assistant":
            raise UserError(
                "Mistral's chat code refuses these messages: no reply can follow the assistant's own. "
                "Lay the conversation out as finished, or end it with the user."
            )
        messages: list[Any] = [{"tool_call_id": None} | message for message in request.messages]
        tools = [{"type": "function", "function": function_of(tool)} for tool in request.tools]
        tokenizer = self._tokenizer
        with as_user_error("Mistral's chat code refuses these messages: {reason}. Change the request to suit."):
            theirs: Any = ChatCompletionRequest.from_openai(messages, tools or None, **switches)
            ids = tokenizer.encode_chat_completion(theirs).tokens
        return Prompt.of_ids(engine, ids, request.text_only)
