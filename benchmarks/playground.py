"""From a real paste to its paint, with one pane, beside the plain Gradio design; and a keystroke in long text.

A long paste has two paints: the first screen of tokens, and then the count.

Arguments: the tokenizers to time.
"""

import sys
import time
from itertools import pairwise

from playwright.sync_api import Page

from devtools.running import chromium, serving
from tokenizers_registry import load

from . import baselines
from .timing import english, painted_at, report, until_painted

ROUNDS = {1000: 15, 100_000: 9, 1_000_000: 5}
_SHOWN = "document.querySelector('[data-count]')?.dataset.count == value"
_DRAWN = "document.querySelector('[data-segment]')?.parentElement.textContent.startsWith(value)"


def press(page: Page, key: str, count: int) -> float:
    """Milliseconds from a real key press to the paint of the new count."""
    page.evaluate(
        """() => { window.pressed = new Promise((resume) => addEventListener('keydown',
            (event) => event.key !== 'Control' && resume(event.timeStamp), true)) }"""
    )
    page.evaluate(f"value => {{ window.painted = ({painted_at(_SHOWN)})(value) }}", count)
    page.keyboard.press(key)
    return float(page.evaluate("async () => await painted - await pressed"))


def paste(page: Page, name: str, text: str) -> tuple[float, float]:
    """In place of a short text. Milliseconds to the first screen, and to the count."""
    clear(page, name)
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.locator("#text textarea").press("Control+a")
    page.evaluate(f"value => {{ window.drawn = ({painted_at(_DRAWN)})(value) }}", text[:20])
    time.sleep(0.2)
    counted = press(page, "Control+v", load(name).count(text))
    if not page.locator("[data-segment]").count():  # The plain page draws everything at once.
        return counted, counted
    return page.evaluate("async () => await drawn - await pressed"), counted


def clear(page: Page, name: str) -> None:
    """Leaves the page at rest. The bar chart counts for seconds after a change, which would slow whatever is timed."""
    page.bring_to_front()
    fill = """const box = document.querySelector('#text textarea');
        if (box.value !== 'a') { box.value = 'a'; box.dispatchEvent(new Event('input', {bubbles: true})) }"""
    until_painted(page, fill, _SHOWN, load(name).count("a"))
    if page.locator("[data-pane]").count():
        page.get_by_text("Fewest first").wait_for()


def time_typing(page: Page, name: str, corpus: str) -> None:
    """At the start of the text, where an edit moves all of it under the places where Meta's tokenizers split it."""
    times: dict[int, list[float]] = {1000: [], 1_000_000: []}
    for size, taken in times.items():
        paste(page, name, text := corpus[:size])
        page.keyboard.press("Control+Home")
        keys = "7!" * 8  # Each is a token of its own.
        counts = [load(name).count(keys[:typed] + text) for typed in range(len(keys) + 1)]
        for key, (before, after) in zip(keys, pairwise(counts), strict=True):
            time.sleep(0.3)
            milliseconds = press(page, key, after)
            taken += [milliseconds] * (before != after)  # A count that stays shows nothing.
    report(f"{name}, a keystroke in 1 MB beside one in 1 KB", times[1_000_000], times[1000])
    clear(page, name)


def time_pasting(pages: tuple[Page, Page], name: str, corpus: str, share: float) -> None:
    for size, rounds in ROUNDS.items():
        times: tuple[list[tuple[float, float]], list[tuple[float, float]]] = [], []
        for turn in range(round(rounds * share)):
            text = corpus[turn * 7919 :][: size - 1] + "."
            for side, page in enumerate(pages):
                times[side].append(paste(page, name, text))
                clear(page, name)  # So that neither works on while the other is timed.
                time.sleep(size / 500_000)
        for paint, what in enumerate(["first screen", "count"]):
            report(f"{name}, paste of {size:,}: {what}", *([each[paint] for each in side] for side in times))


def main(names: list[str]) -> None:
    corpus = english()
    with chromium() as browser, serving() as app:
        for name in names:
            with (
                serving(baselines.command("plain_page", name)) as plain,
                browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context,
            ):
                context.set_default_timeout(300_000)
                pages = context.new_page(), context.new_page()
                pages[0].goto(f"{app.url}/?t={name}")
                pages[0].get_by_text("Fewest first").wait_for()
                pages[1].goto(plain.url)
                pages[1].wait_for_selector("#text textarea")
                time_pasting(pages, name, corpus, 1 if name == names[0] else 0.6)
                time_typing(pages[0], name, corpus)


if __name__ == "__main__":
    main(sys.argv[1:] or ["llama-3", "gpt2", "xlm-roberta"])
