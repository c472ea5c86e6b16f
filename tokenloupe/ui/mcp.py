"""Serve the MCP tools over HTTP, at the address of Gradio's MCP server. This needs the `mcp` extra."""

import base64
import inspect
import re
import secrets
from functools import partial
from typing import Any

from gradio.route_utils import compare_passwords_securely
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.routing import Route, get_route_path
from starlette.types import ASGIApp, Receive, Scope, Send

from . import http_api
from .server.gateway import Gateway
from .server.guard import MCP_PATHS

_SCHEMA_PATH = "/gradio_api/mcp/schema"


def offer_our_tools(app: Any, gateway: Gateway) -> None:
    """If Gradio's app has an MCP server, give it our tools in place of those that Gradio makes from the routes.

    Gradio's tools send a request to whichever address the visitor's headers name, and answer with Python's `repr`.
    """
    if (server := app.get_blocks().mcp_server_obj) is None:
        return
    from ..agents.server import offer_tools

    tools = offer_tools(
        server.mcp_server, partial(http_api.run_for_program, gateway), http_api.worded, with_files=False
    )
    # Hugging Face's own MCP server learns of a Space's tools from this list.
    meta = {"file_data_present": False, "mcp_type": "tool"}
    listed = [tool.model_dump(exclude_none=True) | {"meta": meta | {"endpoint_name": tool.name}} for tool in tools]
    app.router.routes.insert(0, Route(_SCHEMA_PATH, lambda _: JSONResponse(listed)))


class BasicLogin:
    """Lets an MCP client log in with an `Authorization: Basic` header. It cannot fill in Gradio's form."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_mcp = scope["type"] == "http" and MCP_PATHS.fullmatch(get_route_path(scope))
        user = await _user(scope["app"].auth, Headers(scope=scope).get("authorization", "")) if is_mcp else None
        if user is None:
            return await self._app(scope, receive, send)
        gradio, token = scope["app"], secrets.token_urlsafe(16)
        cookie = (b"cookie", f"access-token-{gradio.cookie_id}={token}".encode())
        headers = [header for header in scope["headers"] if header[0] != b"cookie"]
        gradio.tokens[token] = user
        try:
            await self._app({**scope, "headers": [*headers, cookie]}, receive, send)
        finally:
            gradio.tokens.pop(token, None)


async def _user(auth: Any, header: str) -> str | None:
    """Return the user whose password the header holds. Gradio's `auth` is a dict of passwords, a function or None."""
    match = re.fullmatch(r"basic +(\S+)", header, re.IGNORECASE)
    if not (auth and match):
        return None
    try:
        user, _, password = base64.b64decode(match[1]).decode().partition(":")
    except ValueError:
        return None
    is_right = (
        auth(user, password) if callable(auth) else user in auth and compare_passwords_securely(password, auth[user])
    )
    return user if (await is_right if inspect.isawaitable(is_right) else is_right) else None
