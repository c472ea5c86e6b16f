"""The routes for programs, as `gradio_client` sees them. They are the tools of the MCP server over HTTP too."""

from typing import Annotated, Any

import gradio as gr
from pydantic import Field

from tokenizers_registry.system import check_time_left
from tokenizers_registry.text import parse_ids, well_formed

from .. import ranking
from ..agents import described
from ..counting import check_finished, default_tokenizer, fit, longest_part, rows_with_notices
from ..prefix_cache import prefix_of
from ..ranking import measures
from .server import tickets
from .server.context import RequestContext
from .server.declaring import LaysOutChat, Limited, NamesTokenizer, Text, TokenizerName, call
from .server.gateway import Gateway
from .server.messages import message_for

MOST_TOKENIZERS = 16
IsChat = Annotated[bool, LaysOutChat(bool)]


@call()
def api_tokenize(
    context: RequestContext, text: Text, tokenizer: TokenizerName, chat: IsChat = False, finished: bool = False
) -> dict[str, Any]:
    check_finished(chat, finished)
    loaded = context.tokenizer(tokenizer)
    return (loaded.tokenize_chat(text, finished=finished) if chat else loaded.tokenize(text)).to_lazy_dict()


@call()
def api_decode(
    context: RequestContext, ids: Annotated[list[int] | str, Limited()], tokenizer: TokenizerName
) -> dict[str, str]:
    return {"text": context.tokenizer(tokenizer).decode(parse_ids(ids) if isinstance(ids, str) else ids)}


@call()
def api_leaderboard(
    context: RequestContext,
    corpora: list[str] | str | None,
    measure: str | None,
    search: str | None,
    baseline: str | None,
    weights: list[float] | str | None,
    kind: str | None,
    tokenizers: Annotated[list[str], Field(max_length=100)] | str | None = None,
) -> list[dict[str, Any]]:
    names = [corpora] if corpora and isinstance(corpora, str) else corpora or []
    shortlist = [tokenizers] if tokenizers and isinstance(tokenizers, str) else tokenizers or []
    shown = ranking.Filter(search or "", kind or "", tokenizers=shortlist)
    selection = ranking.select(names, context.workspace.results, weights)
    return ranking.long_rows(selection.view(measure or measures.DEFAULT, baseline, shown))


@call()
def api_count(
    context: RequestContext,
    text: Text,
    tokenizers: Annotated[list[str], Field(max_length=MOST_TOKENIZERS), NamesTokenizer()],
    chat: IsChat,
    finished: bool,
) -> list[dict[str, Any]]:
    counted = rows_with_notices(map(context.tokenizer, tokenizers), chat, finished, lambda each: each.text(text))
    return [_with_notices(row, notices) for row, notices in counted]


@call()
def api_cut(
    context: RequestContext,
    text: Text,
    n: int,
    tokenizer: TokenizerName,
    chat: IsChat,
    finished: bool,
    tail: bool = False,
) -> dict[str, Any]:
    check_finished(chat, finished)
    loaded = context.tokenizer(tokenizer)
    if chat:
        fitted = fit(loaded, text, n, finished)
        return _with_notices(fitted.to_dict(), [*fitted.notices, *([fitted.summary] if fitted.dropped else [])])
    notices = list(loaded.notices)
    return _with_notices(longest_part(loaded, well_formed(text, notices), n, tail)._asdict(), notices)


@call("slow")
def api_prefix(
    context: RequestContext, first: Text, second: Text, tokenizer: TokenizerName, chat: IsChat, finished: bool
) -> dict[str, Any]:
    loaded = context.tokenizer(tokenizer)
    # The turns of one conversation take quadratic time.
    prompts = [first, second] if second else [first]
    report = prefix_of(loaded, prompts, chat, finished, progress=lambda *_: check_time_left())
    return _with_notices(report, [*loaded.notices, *report.get("notices", ())])


def _with_notices(answer: dict[str, Any], notices: list[str]) -> dict[str, Any]:
    return answer | ({"notices": notices} if notices else {})


def add_to_page(gateway: Gateway) -> None:
    async def run(name: str, **arguments: object) -> Any:
        try:
            # No page has an empty id, so in public mode programs see no visitor's uploads or results.
            return await gateway.run(name, "", arguments, tickets.address.get())
        except Exception as error:
            raise gr.Error(message_for(error), print_exception=False) from None

    async def tokenize(
        text: str, tokenizer: str = "llama-3", chat: bool = False, finished: bool = False
    ) -> dict[str, Any]:
        return dict(await run("api_tokenize", text=text, tokenizer=tokenizer, chat=chat, finished=finished))

    async def decode(ids: list[int], tokenizer: str = "llama-3") -> dict[str, str]:
        return dict(await run("api_decode", ids=ids, tokenizer=tokenizer))

    async def leaderboard(
        corpora: list[str] | None = None,
        measure: str = measures.DEFAULT,
        search: str = "",
        baseline: str = "",
        weights: list[float] | None = None,
        kind: str = "",
        tokenizers: list[str] | None = None,
    ) -> list[dict[str, Any]]:
        options = {"measure": measure, "search": search, "baseline": baseline, "weights": weights, "kind": kind}
        return list(await run("api_leaderboard", corpora=corpora, tokenizers=tokenizers, **options))

    async def count(
        text: str, tokenizers: list[str] | None = None, chat: bool = False, finished: bool = False
    ) -> list[dict[str, Any]]:
        names = [tokenizers] if tokenizers and isinstance(tokenizers, str) else tokenizers or [default_tokenizer()]
        return list(await run("api_count", text=text, tokenizers=names, chat=chat, finished=finished))

    async def cut(
        text: str, n: int, tokenizer: str = "", chat: bool = False, finished: bool = False, tail: bool = False
    ) -> dict[str, Any]:
        name = tokenizer or default_tokenizer()
        return dict(await run("api_cut", text=text, n=n, tokenizer=name, chat=chat, finished=finished, tail=tail))

    async def prefix(
        first: str, second: str = "", tokenizer: str = "", chat: bool = False, finished: bool = False
    ) -> dict[str, Any]:
        name = tokenizer or default_tokenizer()
        return dict(await run("api_prefix", first=first, second=second, tokenizer=name, chat=chat, finished=finished))

    for function in (tokenize, decode, leaderboard, count, cut, prefix):
        # The gateway's lanes bound them. In Gradio's one queue, a slow call would hold up the quick ones behind it.
        gr.api(tickets.with_ticket(described(function)), api_name=function.__name__, concurrency_limit=None)
