"""Time start-up to the first screen beside a bare Gradio app, and `encode` beside Meta's package."""

import sys
import time
from collections.abc import Sequence

from playwright.sync_api import Browser

from devtools.running import APP, chromium, serving

from . import baselines
from .timing import report, timed


def first_screen(browser: Browser, command: Sequence[str], selector: str) -> tuple[float, float]:
    """Return the milliseconds to the first screen from launch, and for a later visitor with an empty cache."""
    start = time.perf_counter()
    with serving(command) as app:
        times = []
        for _ in range(2):
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(app.url, wait_until="commit")
                page.wait_for_function("selector => document.querySelector(selector)", arg=selector)
                times.append(1000 * (time.perf_counter() - start))
            time.sleep(1)
            start = time.perf_counter()
    return times[0], times[1]


def main() -> None:
    both_panes = "[data-pane]:has([data-segment]) + [data-pane] [data-segment]"
    with chromium() as browser:
        apps = [(APP, both_panes), (baselines.command("bare_page"), "#text textarea")]
        rounds = [[first_screen(browser, *app) for app in apps] for _ in range(5)]
    for index, what in enumerate(["first screen, from the start of the process", "first screen, of a running app"]):
        report(what, (ours[index] for ours, _ in rounds), (bare[index] for _, bare in rounds))

    encode = [sys.executable, "-m", "tokenloupe", "encode", "-t", "llama-3", "hi"]
    meta = [sys.executable, "-c", "from llama_models.llama3.tokenizer import Tokenizer; Tokenizer.get_instance()"]
    report(
        "tokenloupe encode -t llama-3 hi", *zip(*[(timed(encode)[0], timed(meta)[0]) for _ in range(9)], strict=True)
    )


if __name__ == "__main__":
    main()
