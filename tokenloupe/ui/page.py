"""Build the app's page, and launch or mount it. Each of its five tabs is a piece of HTML with a script of its own."""

import gc
import inspect
import sys
from typing import Any

import gradio as gr
from fastapi import FastAPI

from ..survey import first_models
from . import calls, hosting, http_api, mode  # noqa: F401 (importing `calls` registers them)
from .head import head, starter
from .server import limits
from .server.gateway import Gateway
from .server.lanes import MOST_CALLS
from .server.routes import STATIC

TABS = ["playground", "leaderboard", "data", "vocabulary", "train"]


class Page(gr.Blocks):
    """A Gradio `Blocks` whose `launch` always adds this app's routes and privacy settings."""

    _config: Any

    def __init__(self, public: bool | None) -> None:
        self.public = public
        """The mode that the owner chose, or None to choose it from how the app is hosted."""
        self.gateway = Gateway(limits.PUBLIC if public else limits.LOCAL)
        super().__init__(title="tokenloupe", analytics_enabled=False, fill_width=True)

    def launch(self, *arguments: Any, **options: Any) -> Any:
        """Start the server, with Gradio's own options. Public mode comes on if strangers may reach it."""
        options = inspect.signature(super().launch).bind(*arguments, **options).arguments
        # Turn `_frontend` off, or Gradio would fetch its own page through any proxy, and give up after three seconds.
        defaults: dict[str, Any] = {"theme": _theme(), "favicon_path": STATIC / "icon.svg", "_frontend": False}
        defaults["max_threads"] = self.max_threads
        options = hosting.gradio_options(self.gateway, defaults | options)
        if message := mode.why_launch_is_public(options, self.public):
            self.turn_public(message)
        hosting.clean_up_on_sigterm(self.gateway)
        gc.freeze()  # Without this, every full garbage collection walks all of Gradio, and delays a keystroke.
        # A keystroke waits for Python's lock about twenty times. Behind a busy thread, each wait lasts this interval.
        sys.setswitchinterval(0.001)
        with hosting.reliable_start():
            return super().launch(**options)

    def turn_public(self, message: str) -> None:
        """Switch to public mode and print the message that says why, unless the app is public already."""
        if not self.gateway.limits.public:
            self.gateway.set_limits(limits.PUBLIC)
            print(f"* {message}", flush=True)

    async def preprocess_data(self, block_fn: Any, inputs: list[Any], *others: Any, **options: Any) -> Any:
        return await super().preprocess_data(block_fn, http_api.completed(block_fn.fn, inputs), *others, **options)

    def get_config_file(self) -> Any:
        # The head needs the theme's hash, which is not yet known when `launch(head=…)` is called.
        config = super().get_config_file()
        self._first_models = first_models(self.gateway.limits.access)
        config["head"] = head(self.gateway, config["theme_hash"], self._first_models) + (config["head"] or "")
        # Told that it is on a Space, Gradio's page would fetch a banner from the Hub and its fonts from Google.
        config["space_id"] = None
        return config

    @property
    def config(self) -> Any:
        """What Gradio makes each visitor's page from. It is made anew once a better known model has been downloaded."""
        if self._config and self._first_models != first_models(self.gateway.limits.access):
            self._config = self.get_config_file()
        return self._config

    @config.setter
    def config(self, config: Any) -> None:
        self._config = config


def build(public: bool | None = None) -> Page:
    """Return the app as a Gradio `Blocks`, ready to launch.

    `public` turns public mode on or off. By default `TOKENLOUPE_PUBLIC` decides, and if that is not set, public mode
    is on when other machines can reach the app without a login.
    """
    page = Page(mode.public_from_environment() if public is None else public)
    with page:
        _part("shell")
        with gr.Tabs(elem_id="tabs"):
            for name in TABS:
                with gr.Tab(name.title(), id=name, elem_id=f"{name}-tab"):
                    _part(name)
                    if name == "playground":  # This editor is never shown. long-editor.js borrows CodeMirror from it.
                        gr.Code(elem_id="long-text", interactive=True, wrap_lines=True, show_line_numbers=False)
        http_api.add_to_page(page.gateway)
    page.max_threads = MOST_CALLS  # One program's waiting calls could fill Gradio's default of 40.
    page.queue(max_size=256)
    page._queue.sleep_when_free = 0.01  # With Gradio's default of 0.001, an idle app uses a tenth of a core.
    # Gradio would otherwise import pandas during a call, to compute usage figures that this app never shows.
    page._queue.ANAYLTICS_CACHE_FREQUENCY = sys.maxsize
    return page


def mount(app: FastAPI, path: str, *, public: bool | None = None, **options: Any) -> FastAPI:
    """Serve the whole app under `path` of a FastAPI app, and return that app.

    Public mode is on unless there is a login, or `public=False` or `TOKENLOUPE_PUBLIC=0` turns it off.
    The other options are those of `gradio.mount_gradio_app`, such as `auth`.
    """
    page = build(public)
    options = hosting.gradio_options(page.gateway, {"theme": _theme(), "show_error": False} | options)
    if message := mode.why_mount_is_public(options, page.public):
        page.turn_public(message)
    gr.mount_gradio_app(app, page, path, **options)
    return app


def _part(name: str) -> None:
    # The markup is fixed. Users' text reaches the page only as `textContent`, never through Gradio's templates.
    gr.HTML(
        html_template=(STATIC / name / "index.html").read_text(encoding="utf-8"),
        js_on_load=starter(name),
        apply_default_css=False,
        elem_classes="loupe",
    )


def _theme() -> gr.themes.Base:
    # These fonts are the system's or are served by Gradio, so the page contacts no other host.
    return gr.themes.Base(
        primary_hue="indigo",
        neutral_hue="slate",
        font=["system-ui", "sans-serif"],
        font_mono=[gr.themes.LocalFont("IBM Plex Mono"), "ui-monospace", "monospace"],
    )
