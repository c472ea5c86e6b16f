"""Chat formats that publishers give as code or as a rule, not as a template. The catalog's `chat` names one."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path

from ...engines import Engine
from ...errors import UserError
from ...sources.tokenizer_file import TokenizerFile
from ..base import ChatFormat, LaidOut, Prompt, Render, prompts_or_errors
from ..request import Request

SECONDS = 60
_Code = Callable[[Engine, Request], Prompt]
_FOR_TOOLS = {
    "llama3": ("llama3.1", "Llama 3 has no layout for tools, so this is Llama 3.1's, with its dated system header."),
    "llama4": ("llama4-hub", "Meta's code has no layout for tools, so this is that of transformers' template."),
}
"""These formats have no layout for tools. Each maps to the format that is used instead, and the notice that says so."""


def named(name: str, file: TokenizerFile) -> ChatFormat | None:
    """Return the named chat format for the tokenizer in `file`, or None if the name is empty."""
    return _Named(name, file.path) if name else None


class _Named(ChatFormat):
    """A publisher's chat format. Its code is imported on first use, so that plain text does not wait for it."""

    def __init__(self, name: str, path: Path, notices: Sequence[str] = ()) -> None:
        self._name, self._path, self._notices = name, path, notices

    @cached_property
    def _code(self) -> _Code:
        from . import claude, deepseek, gemini, gemma, llama, llama_hub, mistral, openai

        if self._name == "harmony":
            from .harmony import Harmony

            return Harmony(self._path)
        if self._name in claude.TOOL_PROMPTS:
            return partial(claude.estimate, name=self._name)
        if self._name.startswith("mistral-"):
            return mistral.Mistral(self._path, self._name.removeprefix("mistral-"))
        by_name: dict[str, _Code] = {
            "openai": openai.estimate,
            "llama3": llama.llama3,
            "llama4": llama.llama4,
            "llama3.1": llama_hub.llama31,
            "llama3.2": llama_hub.llama32,
            "llama4-hub": llama_hub.llama4,
            "deepseek-v4": deepseek.deepseek4,
            "gemini": gemini.estimate,
            "gemma-2": partial(gemma.gemma3, has_system=False),
            "gemma-3": gemma.gemma3,
            "gemma-4": gemma.gemma4,
            "gemma-4-e": partial(gemma.gemma4, empty_thought=False),
        }
        return by_name[self._name]

    def __call__(self, engine: Engine, request: Request) -> LaidOut:
        from ..laying_out import lay_out

        # The format is chosen once, so that the tools' part is not measured against another layout.
        with _limited(partial(self._serving(request)._render, engine)) as render:
            return lay_out(render, request)

    def _serving(self, request: Request) -> "_Named":
        if request.tools and self._name in _FOR_TOOLS:
            name, notice = _FOR_TOOLS[self._name]
            return _Named(name, self._path, [notice])
        return self

    def _render(self, engine: Engine, request: Request) -> Prompt:
        if request.continues and not self._name.startswith(("mistral-", "claude-")):
            prompt = _left_open(self._code(engine, request._replace(finished=True)))
        else:
            prompt = self._code(engine, request)
        return prompt._replace(notices=[*self._notices, *prompt.notices])

    def render_each(self, engine: Engine, requests: Sequence[Request]) -> list[Prompt | UserError]:
        with _limited(lambda request: self._serving(request)._render(engine, request)) as render:
            return prompts_or_errors(render, requests)


def _left_open(prompt: Prompt) -> Prompt:
    """Remove the token, such as `<|eot_id|>`, that ends a finished prompt, so that the model continues its message."""
    if prompt.is_estimate:
        return prompt
    end, spans = prompt.text.rindex("<"), prompt.spans
    return prompt._replace(text=prompt.text[:end], spans=spans and spans.part(slice(spans.starts.searchsorted(end))))


@contextmanager
def _limited(render: Render) -> Iterator[Render]:
    deadline = time.monotonic() + SECONDS

    def render_in_time(request: Request) -> Prompt:
        if time.monotonic() > deadline:
            raise TimeoutError  # After a UserError, `lay_out` would just try the request's next form.
        return render(request)

    try:
        yield render_in_time
    except TimeoutError:
        raise UserError(f"Laying out this request was stopped after {SECONDS} seconds. Shorten it.") from None
