"""Time a key press until the new count shows, in the Playground's Chat mode with 100 tools and 200 turns.

Each key comes while the tools' costs for the one before are being worked out. The first baseline is the same page with
that work switched off, and the second is the library's count alone.

Arguments: the tokenizers to time.
"""

import json
import sys
import time
from typing import Any

from playwright.sync_api import Page

from devtools.running import chromium, serving
from tokenizers_registry import load

from .playground import press
from .requests import agents_request, milliseconds
from .timing import report

_KEYS = "7!" * 4  # Each is a token of its own.
_PAUSE_SECONDS = 0.4
"""The pause between keys, which is just long enough for the page to ask for the tools' costs."""
_COSTS_SHOWN = ".request-details > [aria-busy=false] .tool-costs .bar"


def type_keys(page: Page, name: str, request: dict[str, Any]) -> list[float]:
    """Type keys at the end of the last message on the page, and make the same edit to `request`."""
    counts = []
    for key in _KEYS:
        request["messages"][-1]["content"] += key
        counts.append(load(name).tokenize_chat(request).count)
    times = []
    for key, count in zip(_KEYS, counts, strict=True):
        page.wait_for_timeout(1000 * _PAUSE_SECONDS)
        times.append(press(page, key, count))
    return times


def time_typing(page: Page, name: str) -> None:
    request = agents_request()
    request["messages"][-1]["content"] += " x"
    text = json.dumps(request)
    page.route("**/call/survey", lambda _: None)  # The bar chart waits for the costs, so it plays no part.
    page.locator("[data-count]").wait_for()
    page.get_by_role("button", name="Chat", exact=True).click()
    file: Any = {"name": "request.json", "mimeType": "application/json", "buffer": text.encode()}
    page.locator('.playground [data-part="file"]').set_input_files(file)
    page.locator(_COSTS_SHOWN).first.wait_for()
    page.locator(".message textarea").last.press("Control+End")

    with_costs = type_keys(page, name, request)
    start = time.perf_counter()
    page.locator(_COSTS_SHOWN).first.wait_for()
    costs = 1000 * (time.perf_counter() - start)
    page.route("**/call/request_details", lambda _: None)
    report(f"{name}: a keystroke, or with no costs", with_costs, type_keys(page, name, request))
    report(f"{name}: a keystroke, or the count alone", with_costs, milliseconds(lambda: load(name).tokenize_chat(text)))
    report(f"{name}: then the costs, or a keystroke", [costs], with_costs)


def main(names: list[str]) -> None:
    with chromium() as browser, serving() as app:
        for name in names:
            with browser.new_context() as context:
                context.set_default_timeout(120_000)
                (page := context.new_page()).goto(f"{app.url}/?t={name}")
                time_typing(page, name)


if __name__ == "__main__":
    main(sys.argv[1:] or ["qwen3", "llama-3"])
