"""Send the browser all of the first screen's scripts early, and in one answer.

Left alone, it would learn of them only after Gradio has started, and then fetch some seventy files, six at a time.
"""

import json
import re
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Response
from starlette.datastructures import MutableHeaders, QueryParams
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import get_route_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .routes import PREFIX, STATIC

_IMPORT = re.compile(r'^(?:import|export) (?:[^";]* from )?"(\.[^"]+)";', re.MULTILINE)


@cache
def scripts_of(*parts: str) -> list[str]:
    """List the scripts that these parts of the page need at their start. What they load with `import()` is left out.

    >>> "lib/links.js" in scripts_of("shell"), "picture/save.js" in scripts_of("playground")
    (True, False)
    """
    found = [STATIC.resolve() / part / "index.js" for part in parts]
    for script in found:  # The list grows as it is read.
        found += [imported for imported in _imports_of(script) if imported not in found]
    return [script.relative_to(STATIC.resolve()).as_posix() for script in found]


def _imports_of(script: Path) -> list[Path]:
    names = dict.fromkeys(_IMPORT.findall(script.read_text(encoding="utf-8")))
    return [(script.parent / name).resolve() for name in names]


def scripts_at_start(tab: str | None = None) -> list[str]:
    """List the scripts of a page that opens on this tab. Gradio starts the Playground whichever tab is open."""
    other_tabs = {page.parent.name for page in STATIC.glob("*/index.html")} - {"shell", "playground"}
    return scripts_of("shell", tab, "playground") if tab in other_tabs else scripts_of("shell", "playground")


@cache
def _in_one_file(scripts: tuple[str, ...]) -> bytes:
    sources = {script: (STATIC / script).read_text(encoding="utf-8") for script in scripts}
    return f"globalThis.loupeSources = {json.dumps(sources)};\n".encode() + (STATIC / "first-scripts.js").read_bytes()


def router() -> APIRouter:
    routes = APIRouter(prefix=PREFIX, include_in_schema=False)

    @routes.get("/first-scripts.js")
    def first_scripts(tab: str | None = None) -> Response:
        code = _in_one_file(tuple(scripts_at_start(tab)))
        return Response(code, media_type="text/javascript", headers={"cache-control": "no-cache"})

    return routes


class Preloading:
    """Middleware that names those scripts in the page's own HTML. Gradio adds our head only once it has started."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "GET" or get_route_path(scope) != "/":
            await self._app(scope, receive, send)
        else:  # The page holds all of our styles and markup, and Gradio does not compress it.
            await GZipMiddleware(self._with_scripts, compresslevel=4)(scope, receive, send)

    async def _with_scripts(self, scope: Scope, receive: Receive, send: Send) -> None:
        tab = QueryParams(scope["query_string"]).get("tab", "")
        tag = f'<script src=".{PREFIX}/first-scripts.js?{QueryParams(tab=tab)}"></script>'
        held: list[Message] = []

        async def send_with_tag(message: Message) -> None:
            if message["type"] == "http.response.start":
                held.append(message)
                return
            if held:
                start = held.pop()
                if message["type"] == "http.response.body" and not message.get("more_body"):
                    message["body"] = message.get("body", b"").replace(b"<script", f"{tag}<script".encode(), 1)
                    MutableHeaders(scope=start)["content-length"] = str(len(message["body"]))
                await send(start)
            await send(message)

        await self._app(scope, receive, send_with_tag)
