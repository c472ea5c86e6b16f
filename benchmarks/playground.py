"""Time a real paste until it is painted, beside the plain Gradio design. Also time the bar chart, and typing.

A long paste has two paints: the first screen of tokens, and then the count.

Arguments: the tokenizers to time.
"""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise, product

from playwright.sync_api import Browser, Page

from devtools.running import APP, chromium, serving
from tokenizers_registry import load

from . import baselines
from .timing import english, painted_at, report, until_painted

ROUNDS = {1000: 15, 100_000: 9, 1_000_000: 5}
HELD = (0, 80)
"""How long Ctrl-V stays down, in milliseconds: as a script presses it, and as a hand does.

After each key that goes down or up, Chromium holds back a server's reply until it has drawn another frame.
"""
_SHOWN = "document.querySelector('[data-count]')?.dataset.count == value"
_DRAWN = "document.querySelector('[data-segment]')?.parentElement.textContent.startsWith(value)"
_CHARTED = """document.querySelector('[data-chart]').ariaBusy == 'false'
    && document.querySelector(`[data-bar="${value[0]}"] .shown`)?.textContent == value[1]"""
_UNINSPECTED = """{ const send = fetch; window.fetch = (url, init) =>
    send(url, init?.body?.length > 250_000 ? { ...init, body: new Blob([init.body]) } : init) }"""
"""Playwright stops the page to copy a request's body, unless that is a blob. No visitor waits for this."""


def press(page: Page, key: str, count: int, held: int = 0) -> float:
    """Press a key, and return the milliseconds until the new count is painted."""
    page.evaluate(
        """() => { window.pressed = new Promise((resume) => addEventListener('keydown',
            (event) => event.key !== 'Control' && resume(event.timeStamp), true)) }"""
    )
    page.evaluate(f"value => {{ window.painted = ({painted_at(_SHOWN)})(value) }}", count)
    page.keyboard.press(key, delay=held)
    return float(page.evaluate("async () => await painted - await pressed"))


def paste(page: Page, name: str, text: str, held: int = 0) -> tuple[float, float]:
    """Paste a text over a short one. Return the milliseconds until the first screen, and until the count."""
    clear(page, name)
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.locator("#text textarea").press("Control+a")
    page.evaluate(f"value => {{ window.drawn = ({painted_at(_DRAWN)})(value) }}", text[:20])
    time.sleep(0.2)
    counted = press(page, "Control+v", load(name).count(text), held)
    if not page.locator("[data-segment]").count():  # The plain page draws everything at once.
        return counted, counted
    return page.evaluate("async () => await drawn - await pressed"), counted


def clear(page: Page, name: str) -> None:
    fill = """const box = document.querySelector('#text textarea');
        if (box.value !== 'a') { box.value = 'a'; box.dispatchEvent(new Event('input', {bubbles: true})) }"""
    until_painted(page, fill, _SHOWN, load(name).count("a"))


def settle(page: Page) -> None:
    """Wait until the bar chart is complete."""
    page.get_by_text("Fewest first").wait_for()


def time_typing(page: Page, name: str, corpus: str) -> None:
    """Time typing at the start of a text. That is the worst case, as it moves the edges of Meta's chunks."""
    times: dict[int, list[float]] = {1000: [], 1_000_000: []}
    for size, taken in times.items():
        settle(page)
        paste(page, name, text := corpus[:size])
        page.keyboard.press("Control+Home")
        keys = "7!" * 8  # Each is a token of its own.
        counts = [load(name).count(keys[:typed] + text) for typed in range(len(keys) + 1)]
        for key, (before, after) in zip(keys, pairwise(counts), strict=True):
            time.sleep(0.3)
            milliseconds = press(page, key, after)
            taken += [milliseconds] * (before != after)  # If the count did not change, there was no paint to time.
    report(f"{name}, a keystroke in 1 MB beside one in 1 KB", times[1_000_000], times[1000])


def time_chart(page: Page, name: str, corpus: str) -> None:
    paste(page, name, text := corpus[:200])
    charts, panes = [], []
    for key in "7!" * 5:
        settle(page)
        count = load(name).count(text := text + key)
        page.evaluate(f"value => {{ window.charted = ({painted_at(_CHARTED)})(value) }}", [name, count])
        panes.append(press(page, key, count))
        charts.append(page.evaluate("async () => await charted - await pressed"))
    report(f"{page.locator('[data-bar]').count()} bars after an edit, beside the pane", charts, panes)


def pastes(page: Page, name: str, corpus: str, size: int, share: float, held: int) -> list[tuple[float, float]]:
    times = []
    for turn in range(round(ROUNDS[size] * share)):
        times.append(paste(page, name, corpus[turn * 7919 :][: size - 1] + ".", held))
        time.sleep(0.3 + size / 500_000)
    return times


@contextmanager
def opened(browser: Browser, command: Sequence[str], name: str) -> Iterator[Page]:
    """Start a server and open its page. Yield it two seconds later, while its bar chart is still loading."""
    with serving(command) as app, browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        context.set_default_timeout(300_000)
        context.add_init_script(_UNINSPECTED)
        page = context.new_page()
        page.goto(f"{app.url}/?t={name}")
        page.wait_for_selector("#text textarea")
        time.sleep(2)
        yield page


def main(names: list[str]) -> None:
    corpus = english()
    with chromium() as browser:
        for name in names:
            share = 1 if name == names[0] else 0.6
            for held, size in product(HELD, ROUNDS):
                sides = []
                for command in (APP, baselines.command("plain_page", name)):
                    with opened(browser, command, name) as page:
                        sides.append(pastes(page, name, corpus, size, share, held))
                for paint, what in enumerate(["first screen", "count"]):
                    times = ([timing[paint] for timing in side] for side in sides)
                    report(f"{name}, {size:,}, held {held} ms: {what}", *times)
            with opened(browser, APP, name) as page:
                time_chart(page, name, corpus)
                time_typing(page, name, corpus)


if __name__ == "__main__":
    main(sys.argv[1:] or ["llama-3", "gpt2", "xlm-roberta"])
