"""When a caller passes a keyword of transformers or tiktoken, raise an error that says what to use here."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from .errors import UserError, nearest

P = ParamSpec("P")
T = TypeVar("T")

_INSTEAD = {
    "add_special_tokens": "Use add_special, which is off by default.",
    "add_bos": "Use add_special.",
    "text_pair": "Use pair.",
    "split_special_tokens": "Use plain_special.",
    "allowed_special": "Every special token is allowed. To keep them ordinary text, use plain_special=True.",
    "disallowed_special": "Nothing is disallowed. To keep special tokens ordinary text, use plain_special=True.",
    "skip_special_tokens": "Use skip_special, with decode.",
    "clean_up_tokenization_spaces": "Nothing is ever cleaned up, so leave it out.",
    "add_generation_prompt": "It is added unless you pass finished=True to tokenize_chat.",
    "tools": 'Pass tokenize_chat a request: {"messages": …, "tools": …}.',
    "return_offsets_mapping": "Use tokenize, whose tokens have a start and an end.",
    "return_assistant_tokens_mask": "Use assistant_mask on the result of tokenize_chat.",
    "return_tensors": "Ids come as lists: pass them to torch.tensor or numpy.array.",
    "padding": "Nothing is padded, so leave it out.",
}


class UnknownOptionError(UserError, TypeError):
    """A method got a keyword that it does not take."""


def names_its_options(method: Callable[P, T]) -> Callable[P, T]:
    """Decorate a method so that an unknown keyword raises an error which suggests the right one."""
    known = list(inspect.signature(method).parameters)[1:]

    @wraps(method)
    def checked(*arguments: P.args, **options: P.kwargs) -> T:
        for name in options:
            if name not in known:
                instead = _INSTEAD.get(name) or nearest(name, known).strip() or f"It takes {', '.join(known)}."
                raise UnknownOptionError(f"{method.__name__} has no option {name}. {instead}")
        return method(*arguments, **options)

    return checked
