"""Render a Jinja chat template with transformers. A template is untrusted code, so it runs in a worker with limits."""

import importlib.util
import json
import os
import re
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

from ..engines import Engine
from ..errors import UserError, as_user_error
from ..sources.source import MORE_TEMPLATES
from ..sources.tokenizer_file import TokenizerFile
from ..system import Worker, WorkerForEachCaller
from .base import ChatFormat, LaidOut, Prompt, prompts_or_errors
from .request import MAX_ADDED_CHARACTERS, REASONING_KEYS, Message, ObjectText, Request, longest_layout

SECONDS = 4
CHARACTERS_PER_SECOND = 200_000
MEMORY = 2 * 2**30
_MARKS_THE_ASSISTANT = re.compile(r"\{%-?\s*generation\s*-?%\}")
_RENDERING = "transformers.utils.chat_template_utils"
_STOPPED = "The chat template was stopped after {seconds} seconds. Look for an endless loop in it."
_workers = WorkerForEachCaller(lambda: Worker(_STOPPED, memory=MEMORY, environment={"TRANSFORMERS_VERBOSITY": "error"}))


class Verbatim(Message):
    """A message that a template receives exactly as it is, as it does from a trainer."""


class Template(ChatFormat):
    def __init__(
        self, source: str | dict[str, str], special_tokens: dict[str, str], sanitizes: bool = False, opening: str = ""
    ) -> None:
        """Take one template as `source`, or several by name. The one named `tool_use` serves requests with tools.

        `sanitizes` says that the config asks transformers to treat special tokens in a message as ordinary text.
        `opening` is put in front of a prompt that does not start with it, as llama.cpp does with the BOS.
        """
        self.sources = {"default": source} if isinstance(source, str) else source
        self.special_tokens = special_tokens
        self._sanitizes, self._opening = sanitizes, opening

    @classmethod
    def beside(cls, file: TokenizerFile) -> "Template | None":
        """Return the template that is stored beside a tokenizer file or in its config, or None if there is none."""
        config = file.config()
        source: Any
        if own_file := file.partner("chat_template.jinja", shapes_tokens=False):
            source = own_file.text
        else:
            source = config.get("chat_template") or file.config("chat_template.json", False).get("chat_template")
        if isinstance(source, list):
            source = {str(entry.get("name")): entry.get("template") for entry in source if isinstance(entry, dict)}
        named = source if isinstance(source, dict) else {"default": source}
        # The registry, an upload and an unpacked zip keep all their files in one folder.
        for_tools = (file.partner(f"{folder}tool_use.jinja", False) for folder in (f"{MORE_TEMPLATES}/", ""))
        if own_file and (found := next(filter(None, for_tools), None)):
            named = named | {"tool_use": found.text}
        sources = {name: named[name] for name in ("default", "tool_use") if isinstance(named.get(name), str)}
        if not sources:
            return None
        settings = file.config("special_tokens_map.json", shapes_tokens=False)
        settings = settings | {key: value for key, value in config.items() if value}
        tokens = {key: spelling_of(value) for key, value in settings.items() if key.endswith("_token")}
        spelled = {key: spelling for key, spelling in tokens.items() if spelling}
        return cls(sources, spelled, bool(config.get("sanitize_control_tokens")))

    def _check_sanitizing(self, engine: Engine, request: Request) -> None:
        if self._sanitizes and engine.special_ids.intersection(engine.encode(request.json, False).tolist()):
            raise UserError(
                "The request contains the text of a special token. The config's sanitize_control_tokens would treat "
                "that as ordinary text, but the setting is not supported. Remove the text or the setting."
            )

    def __call__(self, engine: Engine, request: Request) -> LaidOut:
        self._check_sanitizing(engine, request)
        size = len(request.json)
        seconds = SECONDS + size / CHARACTERS_PER_SECOND
        return _workers.current.call_prepared(_renderer, self._lay_out, request, size, seconds=seconds)

    def render_each(self, engine: Engine, requests: Sequence[Request]) -> list[Prompt | UserError]:
        size = max((len(request.json) for request in requests), default=0)
        seconds = SECONDS + len(requests) * size / CHARACTERS_PER_SECOND
        results = _workers.current.call_prepared(_renderer, self._render_each, requests, size, seconds=seconds)
        for index, request in enumerate(requests):
            try:
                self._check_sanitizing(engine, request)
            except UserError as error:
                results[index] = error
        return results

    def _lay_out(self, renderer: Any, request: Request, size: int) -> LaidOut:
        """Lay a request out. It runs in the worker, so that all its renderings share one deadline."""
        from .laying_out import lay_out

        return lay_out(partial(self._render, renderer, size=size), request)

    def _render_each(self, renderer: Any, requests: Sequence[Request], size: int) -> list[Prompt | UserError]:
        return prompts_or_errors(partial(self._render, renderer, size=size), requests)

    def _render(self, renderer: Any, request: Request, size: int) -> Prompt:
        """Render the template once. `size` is the length of the user's whole request."""
        tools = request.tools if request.tools or request.empty_tools else None
        source = self.sources.get("tool_use" if tools is not None and "tool_use" in self.sources else "default")
        if source is None:
            raise UserError('The chat template is only for requests with tools. Add "tools".')
        is_marked = bool(_MARKS_THE_ASSISTANT.search(source))
        arguments = self.special_tokens | request.switches
        arguments |= {
            "conversations": [list(map(_for_template, request.messages))],
            "tools": tools,
            "chat_template": source,
            "add_generation_prompt": not (request.finished or request.continues),
            "return_assistant_tokens_mask": is_marked,
        }
        with as_user_error("The chat template failed: {reason}. Change the request, or fix the template."):
            (text,), generated = renderer(**arguments)
            text.encode()
        if len(text) > longest_layout(size):
            raise UserError(f"The chat template adds more than {MAX_ADDED_CHARACTERS:,} characters. Fix the template.")
        notices = [
            f"The chat template uses {name}, which the files do not name, so it is not counted. "
            "Add the model's tokenizer_config.json."
            for name in ("bos_token", "eos_token")
            if name in source and name not in arguments
        ]
        missing = "" if text.startswith(self._opening) else self._opening
        turns = [(start + len(missing), end + len(missing)) for start, end in generated[0]] if is_marked else None
        return Prompt(missing + text, generated=turns, notices=notices)


def spelling_of(token: Any) -> str | None:
    """Return the text of a token in a config, which gives it either as a string or as `{"content": …}`."""
    spelling = token.get("content") if isinstance(token, dict) else token
    return spelling if isinstance(spelling, str) else None


def _for_template(message: Message) -> Message:
    """Prepare a message for templates: copy its reasoning to every key that they use, and restore an object result."""
    if isinstance(message, Verbatim):
        return dict(message)
    if isinstance(content := message.get("content"), ObjectText):
        return message | {"content": json.loads(content)}
    reasoning = message.get("reasoning_content")
    return message | dict.fromkeys(REASONING_KEYS, reasoning) if reasoning else message


def _renderer() -> Any:
    """Import transformers' own renderer. This runs in the worker, which needs nothing else from transformers."""
    os.environ.pop("HF_TOKEN", None)
    # The `__init__` of these two packages takes a second, so the module is first tried without them.
    for name in ("transformers", "transformers.utils"):
        if spec := importlib.util.find_spec(name):
            sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        return importlib.import_module(_RENDERING).render_jinja_template
    except (ImportError, AttributeError):
        for name in [name for name in sys.modules if name.partition(".")[0] == "transformers"]:
            del sys.modules[name]
        return importlib.import_module(_RENDERING).render_jinja_template
