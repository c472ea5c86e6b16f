"""Make one function serve every interface.

A command is written once, with a `Caller` as its first parameter:

    @command(for_python=lambda kept: kept.text)
    def cut(caller: Caller, text: str, n: int) -> Kept: ...

    cut("Some text", 5)                             # Python gets `for_python` of the result, and warnings.
    kept, notices = cut.run(caller, "Some text", 5)  # The command line, the page, HTTP and MCP show these themselves.
"""

import functools
import inspect
import traceback
import warnings
from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import Concatenate, Generic, NamedTuple, ParamSpec, Protocol, TypeVar, cast

from .caller import Caller

P = ParamSpec("P")
Result = TypeVar("Result")
Value = TypeVar("Value", covariant=True)


class Answer(NamedTuple, Generic[Result]):
    """A command's result, with the notices of what it assumed or left out."""

    result: Result
    notices: list[str]


class Command(Protocol[P, Result, Value]):
    def __call__(self, *arguments: P.args, **options: P.kwargs) -> Value: ...

    def run(self, caller: Caller, /, *arguments: P.args, **options: P.kwargs) -> Answer[Result]: ...


def command(
    for_python: Callable[[Result], Value],
) -> Callable[[Callable[Concatenate[Caller, P], Result]], Command[P, Result, Value]]:
    """Declare a command. `for_python` turns its result into the value that the Python API returns."""

    def declare(work: Callable[Concatenate[Caller, P], Result]) -> Command[P, Result, Value]:
        def run(caller: Caller, /, *arguments: P.args, **options: P.kwargs) -> Answer[Result]:
            return Answer(work(caller, *arguments, **options), caller.notices)

        @functools.wraps(work)
        def from_python(*arguments: P.args, **options: P.kwargs) -> Value:
            result, notices = run(Caller(), *arguments, **options)
            warn_of(notices)
            return for_python(result)

        signature = inspect.signature(work)
        _, *parameters = signature.parameters.values()
        public = signature.replace(parameters=parameters, return_annotation=signature.empty)
        vars(from_python).update(run=run, __signature__=public)
        return cast(Command[P, Result, Value], from_python)

    return declare


def unchanged(result: Result) -> Result:
    """The `for_python` of a command whose result is plain data already."""
    return result


def warn_of(notices: Iterable[str]) -> None:
    """Issue each notice as a warning that points at the user's own line of code."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(inspect.currentframe()))
    own = takewhile(lambda name: name.startswith(("tokenloupe.", "contextlib")), modules)
    level = len(list(own)) + 1
    for notice in dict.fromkeys(notices):
        warnings.warn(notice, stacklevel=level)
