"""The options that say how a corpus is read. The command line, the Python API and the page all take them from here."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import Field, asdict, dataclass, field, fields
from typing import Any, Literal, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def _option(help: str, metavar: str = "") -> Any:
    return field(default=None, metadata={"help": help, "metavar": metavar})


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """What the user said about how to read a corpus. None leaves it to the reader."""

    column: str | Sequence[str] | None = _option(
        "The column that holds the text, or a path such as body.text. It may be given several times.", "NAME"
    )
    split: str | None = _option("Whether each line of a text file is a document, or each whole file.", "lines|files")
    encoding: str | None = _option("The files' encoding, if it is not UTF-8.", "E")
    delimiter: str | None = _option("What separates a table's cells: a character, or tab.", "CHAR")
    header: bool | None = _option("Whether a table's first row names its columns. If not, they are 1, 2 and so on.")
    quotes: bool | None = _option("Whether quotes enclose a table's cells, or are plain characters.")
    skip_bad: bool | None = _option("Leave out records that cannot be read, and count them.")
    chat: bool | Literal["auto"] | None = None
    """Whether a document is a whole conversation. With "auto", it is in the files that hold conversations."""

    @property
    def columns(self) -> list[str]:
        names = [self.column] if isinstance(self.column, str) else self.column or []
        return list(dict.fromkeys(filter(None, names)))

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


OPTIONS = [option for option in fields(ReadOptions) if option.metadata]


def spelt_out(function: F, annotation: Callable[[Field[Any]], object]) -> F:
    """Replace `**reading` in a function's signature with the single options, so that Typer and `help` list them."""
    signature, keyword = inspect.signature(function), inspect.Parameter.KEYWORD_ONLY
    own = [parameter for parameter in signature.parameters.values() if parameter.kind is not parameter.VAR_KEYWORD]
    added = [inspect.Parameter(option.name, keyword, default=None, annotation=annotation(option)) for option in OPTIONS]
    function.__signature__ = signature.replace(parameters=own + added)  # type: ignore[attr-defined]
    return function


def with_read_options(function: F) -> F:
    """Decorate a function of the Python API so that its signature and docstring list the reading options."""
    lines = "".join(f"\n            `{option.name}`: {option.metadata['help']}" for option in OPTIONS)
    function.__doc__ = (function.__doc__ or "").replace("a file is read.", f"a file is read.{lines}")
    return spelt_out(function, lambda option: option.type)
