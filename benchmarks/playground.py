"""Input to paint with one pane, beside the plain Gradio design. Arguments: the tokenizers to time."""

import sys
import time

from playwright.sync_api import Page

from devtools.running import chromium, serving
from tokenizers_registry import load

from . import baselines
from .timing import english, report, until_painted

ROUNDS = {1000: 15, 100_000: 5, 1_000_000: 3}
_SET = """const box = document.querySelector('#text textarea');
    box.value = value.text; box.dispatchEvent(new Event('input', {bubbles: true}))"""
_SHOWN = "document.querySelector('[data-count]')?.dataset.count == value.count"


def set_text(page: Page, name: str, text: str) -> float:
    page.bring_to_front()
    return until_painted(page, _SET, _SHOWN, {"text": text, "count": load(name).count(text)})


def press(page: Page, key: str, count: int) -> float:
    """From a real key press to the paint of the new count."""
    page.evaluate("addEventListener('keydown', (event) => (window.pressedAt = event.timeStamp), true)")
    page.keyboard.press(key)
    until_painted(page, "", _SHOWN, {"count": count})
    return float(page.evaluate("performance.now() - pressedAt"))


def paste_and_type(page: Page, name: str, text: str) -> tuple[float, float]:
    set_text(page, name, "x")
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.focus("#text textarea")
    page.keyboard.press("Control+a")
    pasting = press(page, "Control+v", load(name).count(text))
    time.sleep(2)
    return pasting, press(page, "7", load(name).count(text + "7"))


def main(names: list[str]) -> None:
    corpus = english()
    with chromium() as browser, serving() as app:
        for name in names:
            with serving(baselines.command("plain_page", name)) as plain:
                context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
                pages = context.new_page(), context.new_page()
                pages[0].goto(f"{app.url}/?t={name}")
                pages[0].get_by_text("Fewest first").wait_for(timeout=300_000)
                pages[1].goto(plain.url)
                pages[1].wait_for_selector("#text textarea")
                for size, rounds in ROUNDS.items():
                    times: tuple[list[float], list[float]] = [], []
                    for turn in range(rounds + (size < 10**6)):
                        for page, taken in zip(pages, times, strict=True):
                            set_text(page, name, "x")
                            time.sleep(0.3)
                            taken.append(set_text(page, name, corpus[turn * 7919 :][:size]))
                            set_text(page, name, "y z")  # So that neither works on while the other is timed.
                    report(f"{name}, {size:,} characters", *(taken[-rounds:] for taken in times))
                if name == names[0]:
                    ours, theirs = (paste_and_type(page, name, corpus[:999_999] + ".") for page in pages)
                    report(f"{name}, a real paste of 1 MB", ours[:1], theirs[:1])
                    report(f"{name}, a keystroke in 1 MB", ours[1:], theirs[1:])
                context.close()


if __name__ == "__main__":
    main(sys.argv[1:] or ["llama-3", "gpt2", "xlm-roberta"])
