"""Describe and check the arguments that a program sends to an MCP tool or an HTTP route."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from typing import Annotated, Any

import pydantic

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted

from ..api.arguments import token_count
from ..api.marks import NamesTokenizer
from ..pricing import CURRENT_MODELS
from .descriptions import about

MOST_TOKENIZERS = 16
_ONE_OR_MORE = pydantic.BeforeValidator(lambda value: [value] * bool(value) if isinstance(value, str) else value)

Names = Annotated[list[str], _ONE_OR_MORE]
TokenizerNames = Annotated[list[str], pydantic.Field(max_length=MOST_TOKENIZERS), _ONE_OR_MORE]
Tokenizers = Annotated[TokenizerNames | None, NamesTokenizer()]
Models = Annotated[TokenizerNames | None, NamesTokenizer(default=CURRENT_MODELS)]
Size = Annotated[int, pydantic.Field(ge=0)]
TokenCount = Annotated[Size, pydantic.BeforeValidator(token_count, json_schema_input_type=int | str)]


@cache
def model_of(function: Callable[..., Any], without: tuple[str, ...] = ()) -> type[pydantic.BaseModel]:
    """Build the pydantic model of a tool's or a route's arguments. Its first parameter, the caller, is left out."""
    name = function.__name__
    _, *parameters = inspect.signature(function).parameters.values()
    fields: dict[str, Any] = {
        parameter.name: (
            parameter.annotation,
            pydantic.Field(
                ... if parameter.default is parameter.empty else parameter.default,
                description=about(name, parameter.name),
            ),
        )
        for parameter in parameters
        if parameter.name not in without
    }
    return pydantic.create_model(name, **fields)


def checked(model: type[pydantic.BaseModel], arguments: Mapping[str, Any]) -> pydantic.BaseModel:
    """Check arguments against their model. A null stands for the default, and an unknown argument is refused."""
    name, known = model.__name__, model.model_fields
    if unknown := sorted(arguments.keys() - known.keys()):
        raise UserError(f"{name} has no argument {quoted(unknown[0])}. It takes: {', '.join(known)}.")
    try:
        return model.model_validate({key: value for key, value in arguments.items() if value is not None})
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
        argument = str(problem["loc"][0])
        if problem["type"] == "missing":
            raise UserError(f"{name} needs the argument {argument}.", about(name, argument)) from None
        reason = problem["msg"].removeprefix("Value error, ").rstrip(".")
        raise UserError(f"The argument {argument} is not valid. {reason}.", about(name, argument)) from None
