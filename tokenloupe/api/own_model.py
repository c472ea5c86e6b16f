"""Choose the tokenizer for a request by the model that it names, and say when another one is used."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tokenizers_registry import Spec, Tokenizer, UserError
from tokenizers_registry.chat import model_of
from tokenizers_registry.errors import quoted
from tokenizers_registry.notices import Argument, Notice
from tokenizers_registry.sources import Access, entry_for, match_model

from .. import whole_text
from .arguments import Specs, default_tokenizer, specs_of
from .caller import Caller


def catalog_name(model: str) -> str | None:
    """Return a name under which the catalog knows a request's model, or None.

    A request may come from anyone, so its `model` is never taken as a path or fetched from the Hub.

    >>> [catalog_name(model) for model in ("gpt-4", "Qwen/Qwen3-8B", "../gpt-4")]
    ['gpt-4', 'Qwen3-8B', None]
    """
    names = (model, model.rpartition("/")[2]) if match_model(model) else ()
    return next((name for name in names if entry_for(name, Access(paths=False, owner=False))), None)


def models_of(requests: Iterable[Any]) -> list[str]:
    """Return the distinct models that some requests name. A `Path` stands for the request in that file."""
    return list(dict.fromkeys(filter(None, map(_model_of, requests))))


def _model_of(request: Any) -> str:
    if not isinstance(request, Path):
        return model_of(request)
    try:
        return model_of(whole_text.read(request, str(request))) if request.is_file() else ""
    except (OSError, UserError):  # The command says what is wrong with the file when it reads it.
        return ""


def tokenizers_for(
    caller: Caller, specs: Specs | None, requests: Iterable[Any]
) -> tuple[list[str], list[Tokenizer | UserError], list[str]]:
    """Load the named tokenizers, or else those of the requests' own models, or else the default one.

    Returns their names, each tokenizer or the error that loading it gave, and the notices about this choice.
    """
    known = {model: catalog_name(model) for model in models_of(requests)}
    is_named = specs is not None or bool(os.environ.get("TOKENLOUPE_TOKENIZER"))
    own: list[Spec] = [] if is_named else list(dict.fromkeys(filter(None, known.values())))
    chosen = specs_of(specs) if specs is not None else own or [default_tokenizer()]
    loaded = caller.tokenizers_or_errors(chosen)
    usable = [tokenizer for tokenizer in loaded if isinstance(tokenizer, Tokenizer)]
    notices: list[str] = []
    for model, name in known.items():
        if usable and not own and name and not any(serves(tokenizer, name) for tokenizer in usable):
            used = usable[0].asked_for if len(usable) == 1 else "other tokenizers"
            notices.append(f"The request is for {model}, but it is laid out for {used} here.")
        elif usable and not name and not is_named:
            cause = f"The request's model, {quoted(model)}, is not known, so {usable[0].asked_for} is used."
            notices.append(Notice(cause, Argument("Name its tokenizer or its Hub id with {}.", "tokenizer")))
    if own[1:]:
        notices.append("The requests are for different models, and all of them are counted under each.")
    return list(map(str, chosen)), loaded, notices


def tokenizer_for(caller: Caller, spec: Spec | None, requests: Iterable[Any]) -> Tokenizer:
    """Load one tokenizer as `tokenizers_for` does. Without `spec`, the first request that names a model decides."""
    first = [{"model": model} for model in models_of(requests)[:1]]
    _, (loaded,), notices = tokenizers_for(caller, None if spec is None else [spec], first)
    if isinstance(loaded, UserError):
        raise loaded
    caller.notify(*notices)
    return loaded


def serves(tokenizer: Tokenizer, model: str) -> bool:
    """Tell whether a tokenizer has a model's vocabulary and its chat format."""
    if not (match := match_model(model)) or tokenizer.name != match.entry.name:
        return False
    chat = match.entry.model_chats.get(match.model) or match.entry.options.get("chat")
    return bool(tokenizer.source.options.get("chat") == chat)
