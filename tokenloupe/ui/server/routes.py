"""Define the page's own routes. They skip Gradio's queue, which costs more than tokenizing a page of text."""

import importlib.util
import json
from collections.abc import Callable, Coroutine, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Header, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, StreamingResponse
from fastapi.routing import APIRoute
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException as Refusal
from starlette.requests import ClientDisconnect

from . import manual, staging
from .declaring import CALLS
from .gateway import Gateway
from .messages import OUT_OF_STEP, failure_of, invalid_argument, status_for
from .streaming import is_lazy, json_pieces, streamed

PREFIX = "/loupe"
STATIC = Path(__file__).parent.parent / "static"


def error_response(status: int, message: str) -> Response:
    return _json({"error": message}, status)


def _json(value: object, status: int = 200) -> Response:
    # FastAPI's own responses fail on a lone surrogate, which a browser may send and an answer may quote.
    return Response(json.dumps(value, separators=(",", ":")), status, media_type="application/json")


class _ExplainedRoute(APIRoute):
    """A route that answers every failure with a status and `{"error": message}`.

    Exception handlers could do the same, but they would replace those of an app that this one is mounted in.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def explained(request: Request) -> Response:
            try:
                return await handle(request)
            except ClientDisconnect:
                return error_response(400, "The request was cut short.")
            except Refusal as error:
                return error_response(error.status_code, error.detail)
            except RequestValidationError as error:
                return error_response(422, invalid_argument(error.errors()))
            except Exception as error:
                return _json(failure_of(error), status_for(error))

        return explained


async def _visitor(x_visitor: Annotated[str, Header()] = "") -> str:
    if not 32 <= len(x_visitor) <= 64:
        raise HTTPException(400, "This route is only for the app's page. For programs, see the API link in its footer.")
    return x_visitor


Visitor = Annotated[str, Depends(_visitor)]


def router(gateway: Gateway) -> APIRouter:
    routes = APIRouter(prefix=PREFIX, route_class=_ExplainedRoute, include_in_schema=False)
    files = StaticFiles(directory=STATIC)
    routes.include_router(manual.router())

    for name in CALLS:
        routes.post(f"/call/{name}")(_endpoint(gateway, name))

    @routes.post("/call/{name}")
    async def unknown_call() -> Response:
        return error_response(404, OUT_OF_STEP)

    @routes.post("/upload")
    async def upload(
        request: Request,
        visitor: Visitor,
        batch: str,
        kind: Literal["tokenizer", "corpus"],
        name: str,
        content_length: Annotated[int, Header(ge=0)] = 0,
    ) -> Response:
        await staging.receive(gateway.context(visitor), batch, kind, name, content_length, request.stream())
        return _json({})

    # This is an ordinary route, because a Starlette `Mount` finds no file when a proxy strips the prefix.
    @routes.get("/static/{path:path}")
    async def static(request: Request, path: str) -> Response:
        response = await files.get_response(path, request.scope)
        response.headers["cache-control"] = "no-cache"  # An old script must never run against a newer server.
        return response

    @routes.get("/plotly.js")
    def plotly() -> Response:
        spec = importlib.util.find_spec("plotly")
        assert spec and spec.origin
        script = Path(spec.origin).parent / "package_data" / "plotly.min.js"
        return FileResponse(script, media_type="text/javascript", headers={"cache-control": "max-age=86400"})

    return routes


def _endpoint(gateway: Gateway, name: str) -> Callable[..., Coroutine[Any, Any, Response]]:
    async def endpoint(visitor: Visitor, arguments: Any) -> Response:
        answer = await gateway.run(CALLS[name], visitor, arguments)
        if isinstance(answer, Iterator):
            return StreamingResponse(streamed(answer), media_type="application/octet-stream")
        if is_lazy(answer):
            return StreamingResponse(streamed(json_pieces(answer)), media_type="application/json")
        return Response(answer, media_type="application/octet-stream") if isinstance(answer, bytes) else _json(answer)

    endpoint.__annotations__["arguments"] = CALLS[name].parameters  # FastAPI reads the body as this model.
    return endpoint
