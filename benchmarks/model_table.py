"""Time the table of models for a new server's first visitor, beside one process that loads its tokenizers in turn."""

import sys
import time

from playwright.sync_api import Browser

from devtools.running import chromium, serving

from .timing import report, timed

_ONE_BY_ONE = """
from tokenizers_registry import load
from tokenizers_registry.sources import catalog
for entry in catalog.entries().values():
    if entry.local_path():
        load(entry.name).count("Hello, wörld")
"""


def first_visit(browser: Browser) -> tuple[float, float]:
    """Return the milliseconds from opening the page until the short table is complete, and until the whole one is."""
    with serving() as app, browser.new_context() as context:
        context.set_default_timeout(300_000)
        page, start = context.new_page(), time.perf_counter()
        complete = page.locator("[data-chart][aria-busy=false]")
        page.goto(app.url)
        complete.wait_for()
        short = time.perf_counter() - start
        page.get_by_role("button", name="Show all").click()
        complete.wait_for()
        return 1000 * short, 1000 * (time.perf_counter() - start)


def main() -> None:
    with chromium() as browser:
        rounds = [(*first_visit(browser), timed([sys.executable, "-c", _ONE_BY_ONE])[0]) for _ in range(3)]
    short, whole, baseline = zip(*rounds, strict=True)
    report("The short table", short, baseline)
    report("The table with Show all", whole, baseline)


if __name__ == "__main__":
    main()
