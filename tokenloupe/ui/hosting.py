"""Configure Gradio to serve this app, whether the app is launched or mounted."""

import asyncio
import os
import signal
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext, suppress
from functools import partial
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from fastapi import FastAPI, Request
from gradio import blocks, http_server, route_utils
from gradio.exceptions import ServerFailedToStartError
from huggingface_hub import is_offline_mode
from starlette.middleware import Middleware

from tokenizers_registry import UserError
from tokenizers_registry.system import remove_own_scratch

from ..agents import check_installed
from ..survey import first_models
from . import http_api, mcp
from .calls.library import fetch_catalog
from .calls.model_table import prepare_table
from .server import first_scripts, tickets
from .server.context import RequestContext
from .server.gateway import Gateway
from .server.guard import Guard
from .server.routes import router

_PRIVATE: dict[str, Any] = {
    "footer_links": ["api"],
    "run_history": False,  # With a history, the browser would store what is typed.
    "enable_monitoring": False,
    "ssr_mode": False,
    "mcp_server": False,
    "pwa": False,
}
_LOOPBACK = {"localhost", "127.0.0.1", "::1", "0.0.0.0"}


def gradio_options(gateway: Gateway, options: dict[str, Any]) -> dict[str, Any]:
    """Add this app's routes, guard and defaults to the caller's options for `launch` or `mount_gradio_app`."""
    options = _PRIVATE | options
    if not (options.get("auth") or options.get("auth_dependency")):
        options["auth"] = _login_from_environment()
    gateway.has_login = bool(options.get("auth"))
    if options["mcp_server"]:
        check_installed()
    hosts = options.get("app_kwargs") or {}
    guard = Middleware(Guard, gateway, _foreign_page_test(options), http_api.check_call)
    ours = [guard, Middleware(mcp.BasicLogin), Middleware(tickets.Exchange), Middleware(first_scripts.Preloading)]
    options["app_kwargs"] = hosts | {
        "routes": [*router(gateway).routes, *first_scripts.router().routes, *(hosts.get("routes") or [])],
        "middleware": [*(hosts.get("middleware") or []), *ours],
        "lifespan": _lifespan(gateway, hosts.get("lifespan") or (lambda _: nullcontext())),
    }
    return options


class _PatientServer(http_server.Server):
    """A server that waits for its start as long as its thread lives. Gradio's five seconds fail on a busy machine."""

    def run_in_thread(self) -> None:
        with suppress(ServerFailedToStartError):
            super().run_in_thread()
        while not self.started:
            if not self.thread.is_alive():
                raise ServerFailedToStartError
            time.sleep(0.01)


@contextmanager
def reliable_start() -> Iterator[None]:
    """Make a `launch` inside this block wait for a slow server, and contact that server without a proxy."""
    direct = SimpleNamespace(get=partial(blocks.httpx.get, trust_env=False), URL=blocks.httpx.URL)
    with patch.object(http_server, "Server", _PatientServer), patch.object(blocks, "httpx", direct):
        yield


def clean_up_on_sigterm(gateway: Gateway) -> None:
    """Stop the jobs and delete temporary files on SIGTERM, the signal that stops containers and services.

    Gradio's server runs in a thread, so it never receives the signal itself.
    """
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        return

    def stop(number: int, frame: object) -> None:
        gateway.close()
        remove_own_scratch()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        os._exit(128 + number)  # A container's first process ignores a signal that it does not handle.

    signal.signal(signal.SIGTERM, stop)


def _login_from_environment() -> tuple[str, str] | None:
    if not (login := os.environ.get("TOKENLOUPE_AUTH", "").strip()):
        return None
    user, _, password = login.partition(":")
    if not (user and password):
        raise UserError("TOKENLOUPE_AUTH must be user:password, with neither left empty.")
    return user, password


def _foreign_page_test(options: dict[str, Any]) -> Callable[[Request], bool]:
    """Return a function that tells whether an untrusted site's page sent a request. Programs send no `Origin`."""
    trusted = route_utils.resolve_trusted_origins(options.get("trusted_origins"))
    root = urlsplit(options.get("root_path") or os.environ.get("GRADIO_ROOT_PATH", ""))

    def is_foreign(request: Request) -> bool:
        origin = request.headers.get("origin", "").lower()
        if not origin or not route_utils.is_cross_origin_browser_request(request):
            return False
        if origin == f"{root.scheme}://{root.netloc}" or any(pattern.fullmatch(origin) for pattern in trusted):
            return False
        # As in Gradio, a page served on this machine may embed a local app. A page opened from a file has the
        # origin "null", and may do so only if `strict_cors` is off.
        is_local = route_utils.get_hostname(origin) in _LOOPBACK or (
            origin == "null" and not options.get("strict_cors", True)
        )
        return not (is_local and request.url.hostname in _LOOPBACK)

    return is_foreign


def _lifespan(gateway: Gateway, hosts_lifespan: Callable[[FastAPI], Any]) -> Callable[[FastAPI], Any]:
    def prepare() -> None:
        gateway.workspaces.sweep()
        context = gateway.context("")
        load_first_models(context)
        prepare_table(context)
        # A Space's disk is empty at each start, and no visitor should have to fill it.
        if os.environ.get("SPACE_ID") and not is_offline_mode():
            fetch_catalog(context)
            load_first_models(context)
            prepare_table(context, everything=True)

    def load_first_models(context: RequestContext) -> None:
        for name in first_models(context.limits.access):
            with suppress(UserError):  # The tokenizer's pane will show the error.
                context.prepared(name)

    async def expire() -> None:
        while True:
            await asyncio.sleep(60)
            gateway.expire()
            tickets.expire()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[Any]:
        mcp.offer_our_tools(app, gateway)
        # Load the first tokenizers a moment later, so that loading does not delay the server's start.
        asyncio.get_running_loop().call_later(0.1, threading.Thread(target=prepare, daemon=True).start)
        expiring = asyncio.create_task(expire())
        try:
            async with hosts_lifespan(app) as state:
                yield state
        finally:
            expiring.cancel()
            gateway.close()

    return lifespan
