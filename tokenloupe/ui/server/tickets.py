"""Keep the HTTP API's large answers out of Gradio's hands.

Gradio walks through an answer several times and writes it out, all on the event loop. Then it keeps it, with the
question, for the next 10,000 sessions. So it is given only a ticket, which is exchanged for the answer on the way out.
"""

import functools
import re
import secrets
import time
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Any, NamedTuple

from gradio.context import LocalContext
from gradio.server_messages import ProcessCompletedMessage
from starlette.datastructures import QueryParams
from starlette.routing import get_route_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tokenizers_registry.system import usable_memory

from .streaming import json_pieces, streamed

KEPT_SECONDS, KEPT_SHARE = 600, 1 / 16
"""How long an answer that nobody fetches is kept, and what share of the memory all such answers may take."""
_BYTES_A_CHARACTER, _FIXED_BYTES = 25, 20_000
_EXPIRED = "The answer was not fetched in time, and is no longer kept. Call again."
_ANSWERING = re.compile(r"/gradio_api/(call|queue/data|run|api)\b.*")
_TICKET = re.compile(rb'"(ticket-[0-9a-f]{32})"')
address: ContextVar[str] = ContextVar("address", default="")
"""The network address of the program whose request is being answered."""


class _Held(NamedTuple):
    answer: object
    size: int
    since: float
    session: str
    messages: Any
    """Gradio's queue of the messages that it has still to send in that session."""


_held: dict[str, _Held] = {}
_listening: list[str] = []
"""The sessions that are fetching their answers now. Those answers do not expire."""


def with_ticket(route: Callable[..., Awaitable[object]]) -> Callable[..., Awaitable[str]]:
    """Wrap a route so that it holds its answer here, and returns a ticket to Gradio."""

    @functools.wraps(route)
    async def wrapped(*arguments: object) -> str:
        page: Any = LocalContext.blocks.get()
        request: Any = LocalContext.request.get()
        session = request.session_hash
        # A proxy adds the address that it saw after any that the client made up.
        forwarded = request.headers.get("x-forwarded-for", "").rpartition(",")[2].strip()
        address.set(forwarded or (request.client.host if request.client else ""))
        try:
            answer = await route(*arguments)
        finally:
            page.state_holder.session_data.pop(session, None)
            page.state_holder.time_last_used.pop(session, None)
        size = _FIXED_BYTES + _BYTES_A_CHARACTER * sum(
            len(value) for value in arguments if isinstance(value, str | list)
        )
        expire()
        ticket = f"ticket-{secrets.token_hex(16)}"
        messages = page._queue.pending_messages_per_session.get(session)
        _held[ticket] = _Held(answer, size, time.monotonic(), session, messages)
        return ticket

    return wrapped


def expire() -> None:
    """Drop the unfetched answers that are too old, and the oldest of the rest while they take too much memory."""
    unfetched = {ticket: held for ticket, held in _held.items() if held.session not in _listening}
    excess = sum(held.size for held in unfetched.values()) - KEPT_SHARE * usable_memory()
    for ticket, oldest in unfetched.items():
        if excess <= 0 and time.monotonic() - oldest.since < KEPT_SECONDS:
            return
        excess -= _held.pop(ticket).size
        _withdraw(ticket, oldest.messages)


def _withdraw(ticket: str, messages: Any) -> None:
    """Turn the message that bears the ticket into an error."""
    for message in messages._queue if messages else ():
        if isinstance(message, ProcessCompletedMessage) and message.output.get("data") == [ticket]:
            message.success, message.output = False, {"error": _EXPIRED}


class Exchange:
    """Middleware that puts each answer in place of its ticket. Gradio never splits a ticket across messages."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not _ANSWERING.fullmatch(get_route_path(scope)):
            return await self._app(scope, receive, send)

        async def exchanging(message: Message) -> None:
            if message["type"] == "http.response.start":
                message = {**message, "headers": [pair for pair in message["headers"] if pair[0] != b"content-length"]}
            elif (found := _TICKET.search(body := message.get("body", b""))) and found[1].decode() in _held:
                answer = _held.pop(found[1].decode()).answer
                await send({**message, "body": body[: found.start()], "more_body": True})
                async for chunk in streamed(json_pieces(answer)):
                    await send({**message, "body": chunk, "more_body": True})
                message = {**message, "body": body[found.end() :]}
            await send(message)

        _listening.append(session := QueryParams(scope["query_string"]).get("session_hash", ""))
        try:
            await self._app(scope, receive, exchanging)
        finally:
            _listening.remove(session)
