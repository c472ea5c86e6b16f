"""Refuse unwanted requests before any route sees them.

These are requests from other sites' pages or from visitors who have not logged in, requests that are too large, and
requests to the parts of Gradio that serve files, take uploads or fetch URLs.
"""

import json
import re
from collections.abc import Callable
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.routing import get_route_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tokenizers_registry.system import megabytes

from .gateway import Gateway
from .routes import PREFIX, STATIC, error_response

_GRADIOS = re.compile(r"/(gradio_api|monitoring|pwa_icon)(/.*)?", re.DOTALL)
_OPEN = re.compile(
    r"/gradio_api/(info/?|startup-events|app_id/?|login_check/?|openapi\.json|cancel|reset/?"
    r"|(queue|heartbeat|call|run|api)/[\w/-]*)"
)
MCP_PATHS = re.compile(r"/gradio_api/mcp(/|/http/?|/schema|/sse|/messages/?)?")
_CALL, _UPLOAD = f"{PREFIX}/call/", f"{PREFIX}/upload"
_OURS = (_CALL, _UPLOAD, f"{PREFIX}/plotly.js", *(f"{PREFIX}/static/{path.name}" for path in STATIC.iterdir()))


class Guard:
    """Middleware that checks requests to this app and to Gradio. It ignores routes added through `app_kwargs`."""

    def __init__(
        self,
        app: ASGIApp,
        gateway: Gateway,
        is_foreign: Callable[[Request], bool],
        check_call: Callable[[str, bytes], None],
    ) -> None:
        self._app, self._gateway, self._is_foreign, self._check_call = app, gateway, is_foreign, check_call

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope.get("root_path") == PREFIX and scope["path"].startswith(_OURS):
            # A proxy serves the app under "/loupe", and has stripped that prefix. Our own routes also begin with
            # "/loupe", which the router would now strip by mistake, so put the proxy's prefix back.
            scope = {**scope, "path": PREFIX + scope["path"]}
        path = get_route_path(scope)
        if scope["type"] == "websocket":
            return await (
                send({"type": "websocket.close"}) if _GRADIOS.fullmatch(path) else self._app(scope, receive, send)
            )
        request = Request(scope, receive)
        try:
            await self._check_access(request, path)
            if request.method == "POST" and (path.startswith((_CALL, "/login")) or _GRADIOS.fullmatch(path)):
                body = await self._limited_body(request)
                # MCP has keys of its own called "url", and its arguments never pass through Gradio (see mcp.py).
                if _GRADIOS.fullmatch(path) and not MCP_PATHS.fullmatch(path):
                    _refuse_files(body)
                    self._check_call(path, body)
                receive = _replaying(body, receive)
        except HTTPException as refusal:
            return await error_response(refusal.status_code, refusal.detail)(scope, receive, send)
        except ClientDisconnect:
            return None
        return await self._app(scope, receive, send)

    async def _check_access(self, request: Request, path: str) -> None:
        is_gradios, is_ours = _GRADIOS.fullmatch(path), path.startswith((_CALL, _UPLOAD))
        if (
            is_gradios and not (_OPEN.fullmatch(path) or MCP_PATHS.fullmatch(path))
        ) or "deep_link" in request.query_params:
            raise HTTPException(404, "Not found.")
        # A public app may be embedded in any site, because a page reaches only the workspace whose key it holds.
        if (is_gradios or is_ours) and not self._gateway.limits.public and self._is_foreign(request):
            raise HTTPException(403, "This app answers only its own page, and the sites that its owner trusts.")
        if is_ours and not await request.app.is_authenticated(request):
            raise HTTPException(401, "You are not logged in. Reload the page to log in.")

    async def _limited_body(self, request: Request) -> bytes:
        limits = self._gateway.limits
        stated = request.headers.get("content-length", "")
        body = bytearray()
        if not stated.isdecimal() or int(stated) <= limits.request_bytes:
            async for chunk in request.stream():
                body += chunk
                if len(body) > limits.request_bytes:
                    break
            else:
                return bytes(body)
        raise HTTPException(
            413,
            f"The request is over {megabytes(limits.request_bytes)}; "
            f"the limit for a text is {limits.characters:,} characters. Shorten it.",
        )


def _replaying(body: bytes, receive: Receive) -> Receive:
    """Return a `receive` function that first delivers the body which the guard has already read."""
    messages = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return messages.pop() if messages else await receive()

    return replay


def _refuse_files(body: bytes) -> None:
    """Refuse a body in which anything looks like a file. Gradio would read or download it before our code runs."""

    def checked(value: dict[str, Any]) -> dict[str, Any]:
        if value.keys() & {"path", "url", "meta"}:
            raise HTTPException(400, "Files, paths and URLs are not accepted. Send the text itself.")
        return value

    try:
        json.loads(body or b"{}", object_hook=checked)
    except (ValueError, RecursionError):
        raise HTTPException(400, "The request is not JSON.") from None
