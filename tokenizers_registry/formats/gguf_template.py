"""The chat template of a GGUF file that asks for a BOS in front of every input."""

from typing import Any

from ..chat import Template
from ..chat.base import Prompt
from ..chat.request import Request


class TemplateAfterBos(Template):
    """Puts the BOS in front of a prompt whose template leaves it out, as llama.cpp does."""

    def __init__(self, sources: dict[str, str], special_tokens: dict[str, str]) -> None:
        super().__init__(sources, special_tokens)
        self.bos = special_tokens["bos_token"]

    def _render(self, renderer: Any, request: Request, size: int) -> Prompt:
        prompt = super()._render(renderer, request, size)
        if prompt.text.startswith(self.bos):
            return prompt
        shift = len(self.bos)
        generated = prompt.generated and [(start + shift, end + shift) for start, end in prompt.generated]
        return prompt._replace(text=self.bos + prompt.text, generated=generated)
