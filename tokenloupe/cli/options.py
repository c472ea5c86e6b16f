"""The options that several commands share."""

from functools import partial
from typing import Annotated

import typer

from tokenizers_registry.sources import known

from ..api.arguments import token_count


def _tokenizer_names(incomplete: str) -> list[str]:
    return [name for name in known() if name.startswith(incomplete.lower())]


def _corpus_names(incomplete: str) -> list[str]:
    from ..corpora import corpus_entries

    return [entry.name for name, entry in corpus_entries().items() if name.startswith(incomplete.lower())]


def _token_count(size: str) -> int:
    try:
        count = token_count(size)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    if count < 0:
        raise typer.BadParameter("A number of tokens cannot be negative. Give 0 or more.")
    return count


tokens_option = partial(typer.Option, metavar="N", parser=_token_count)
"""Declares an option that takes a number of tokens, which may be written like 8k."""
_SPEC_HELP = "A model's name, a tokenizer from `list`, a file or folder, or a Hub id."
spec_option = partial(typer.Option, "-t", "--tokenizer", metavar="SPEC", autocompletion=_tokenizer_names)
_SPEC = spec_option(help=_SPEC_HELP)
_OPTIONAL_SPEC = spec_option(help=f"{_SPEC_HELP} The default is TOKENLOUPE_TOKENIZER, or else o200k_base.")
_CORPUS_HELP = "A built-in corpus such as cc100/en, or a file or folder. It may be repeated."
_CORPUS = typer.Option("-c", "--corpus", metavar="CORPUS", help=_CORPUS_HELP, autocompletion=_corpus_names)

Spec = Annotated[str, _SPEC]
Specs = Annotated[list[str], _SPEC]
OptionalSpec = Annotated[str | None, _OPTIONAL_SPEC]
OptionalSpecs = Annotated[list[str] | None, _OPTIONAL_SPEC]
Corpora = Annotated[list[str], _CORPUS]
OptionalCorpora = Annotated[list[str] | None, _CORPUS]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
PlainSpecial = Annotated[
    bool, typer.Option("--plain-special", help="Treat text that spells a special token as ordinary text.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="An option for a tokenizer file, such as pattern=cl100k_base."),
]
