"""The HTTP routes for programs. Each runs a command, and answers with what that command's `--json` prints."""

import inspect
import json
import re
from collections.abc import Callable
from typing import Any, get_type_hints

import gradio as gr
import pydantic
from starlette.exceptions import HTTPException

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted

from .. import ranking
from ..agents import tools
from ..agents.answers import for_programs, reworded
from ..agents.arguments import Names, TokenCount, Tokenizers, checked, model_of
from ..agents.descriptions import docstring
from ..agents.tools import with_notices
from ..api import counting, tokens
from ..api.caller import Caller
from ..api.leaderboard import leaderboard as leaderboard_command
from ..api.marks import IsChat, Text, TokenizerName
from ..ranking import measures, printed
from .server import tickets
from .server.declaring import Call
from .server.gateway import Gateway
from .server.messages import message_for


def tokenize(
    caller: Caller, text: Text, tokenizer: TokenizerName = "", chat: IsChat = False, finished: bool = False
) -> dict[str, Any]:
    result, notices = tokens.tokenize.run(caller, text, tokenizer or None, chat=chat, finished=finished)
    return with_notices(result.to_lazy_dict(), dict.fromkeys([*result.notices, *notices]))


def leaderboard(
    caller: Caller,
    corpora: Names | None = None,
    measure: list[str] | str = measures.DEFAULT,
    search: str = "",
    baseline: str = "",
    weights: list[float] | str | None = None,
    kind: str = "",
    tokenizers: Names | None = None,
    intervals: bool = False,
    latex: bool = False,
) -> list[dict[str, Any]]:
    options: dict[str, Any] = {"tokenizers": tokenizers, "baseline": baseline, "weights": weights, "kind": kind}
    view, notices = leaderboard_command.run(caller, corpora, measure, search, intervals=intervals, **options)
    rows = ranking.long_rows(view)
    if latex and rows:
        rows[0]["latex"] = printed.as_latex(view.for_people)
    return tools.noted_in_first_row(rows, notices)


def count(
    caller: Caller, text: Text, tokenizers: Tokenizers = None, chat: IsChat = False, finished: bool = False
) -> list[dict[str, Any]]:
    result, _ = counting.count.run(caller, text, tokenizers or None, chat=chat, finished=finished)
    return [with_notices(counted.to_dict(), result.notices_of(counted)) for counted in result.counts]


def cut(
    caller: Caller,
    text: Text,
    n: TokenCount | None = None,
    tokenizer: TokenizerName = "",
    chat: IsChat = False,
    finished: bool = False,
    tail: bool = False,
    context: TokenCount | None = None,
) -> dict[str, Any]:
    result, notices = counting.cut.run(
        caller, text, n, tokenizer or None, tail=tail, chat=chat, finished=finished, context=context
    )
    return with_notices(result.to_dict(), notices)


ROUTES: list[tools.Tool] = [tokenize, tools.decode, leaderboard, count, cut, tools.prefix, tools.cost, tools.compare]
_SLOW = {"prefix", "cost", "compare"}
_CALL_PATH = re.compile(r"/gradio_api/call(?P<by_name>/v2)?/(?P<name>[^/]+)/?")


async def run_for_program(gateway: Gateway, function: tools.Tool, arguments: pydantic.BaseModel) -> Any:
    """Run a route or an MCP tool within the server's limits. In public mode, it sees no visitor's uploads."""
    call = Call(
        lambda context, /, **given: function(context.caller(), **given),
        "slow" if function.__name__ in _SLOW or getattr(arguments, "intervals", False) else "quick",
        type(arguments),
    )
    return await gateway.run(call, "", arguments, tickets.address.get())


def worded(error: Exception) -> str:
    """Word an error or a notice for a program on another machine."""
    return message_for(for_programs(error))


def add_to_page(gateway: Gateway) -> None:
    for route in ROUTES:
        # The gateway's lanes bound the calls. In Gradio's one queue, a slow call would hold up the quick ones.
        gr.api(tickets.with_ticket(_for_gradio(gateway, route)), api_name=route.__name__, concurrency_limit=None)


def completed(function: Callable[..., Any], values: list[Any]) -> list[Any]:
    """Add a null for each trailing argument that a program left out. Gradio wants a value for every one."""
    names = inspect.signature(function).parameters
    if len(values) > len(names):
        message = f"{function.__name__} was given {len(values)} arguments, but takes at most these: {', '.join(names)}."
        raise gr.Error(message, print_exception=False)
    return [*values, *[None] * (len(names) - len(values))]


def check_call(path: str, body: bytes) -> None:
    """Refuse an unknown route, and wrong arguments that are sent by name. Gradio would fail on these in silence."""
    if not (call := _CALL_PATH.fullmatch(path)):
        return
    routes = {route.__name__: route for route in ROUTES}
    if call["name"] not in routes:
        raise HTTPException(404, f"There is no route {quoted(call['name'])}. Use one of: {', '.join(routes)}.")
    if call["by_name"] and isinstance(arguments := json.loads(body or b"{}"), dict):
        try:
            checked(model_of(routes[call["name"]], tools.FILE_ARGUMENTS), arguments)
        except UserError as error:
            raise HTTPException(400, worded(error)) from None


def _for_gradio(gateway: Gateway, route: tools.Tool) -> Callable[..., Any]:
    """Wrap a route in a function with the name, docstring and plain types from which Gradio documents it."""
    model = model_of(route, tools.FILE_ARGUMENTS)

    async def answer(*values: object) -> Any:
        try:
            arguments = checked(model, dict(zip(model.model_fields, values, strict=True)))
            return reworded(await run_for_program(gateway, route, arguments), worded)
        except Exception as error:
            raise gr.Error(worded(error), print_exception=False) from None

    signature = inspect.signature(route)
    types = {name: hint for name, hint in get_type_hints(route).items() if name in {*model.model_fields, "return"}}
    parameters = [signature.parameters[name].replace(annotation=types[name]) for name in model.model_fields]
    answer.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    answer.__name__, answer.__annotations__ = route.__name__, types
    answer.__doc__ = docstring(route.__name__, model.model_fields)
    return answer
