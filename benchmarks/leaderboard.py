"""Time how long the Leaderboard takes to show a new search, measure or corpus, beside an empty Gradio event."""

import time

from devtools.running import chromium, serving

from . import baselines
from .timing import report, until_painted

ROUNDS = 11
_PART = "const part = (name) => document.querySelector(`.leaderboard [data-part=${name}]`);"
_REMEMBER = "window.before = document.querySelector('#leaderboard table');"
_CHANGED = "document.querySelector('#leaderboard table') !== window.before"
_SEARCH = "part('search').value = ['a', ''][value % 2]; part('search').dispatchEvent(new Event('input'))"
_MEASURE = "part('measure').selectedIndex = value % 2 + 2; part('measure').dispatchEvent(new Event('change'))"


def _preset(title: str) -> str:
    return f"[...part('presets').children].find((each) => each.textContent === {title}).click()"


CHANGES = {
    "corpora": _preset("['Code', 'Default'][value % 2]"),
    "measure": _MEASURE,
    "search": _SEARCH,
    "corpora, to all 204 languages": _preset("'All FLORES'"),
    "measure, 204 languages": _MEASURE,
    "search, 204 languages": _SEARCH,
}


def main() -> None:
    with chromium() as browser, serving() as app, serving(baselines.command("bare_page")) as bare:
        ours, empty = browser.new_page(), browser.new_page()
        ours.goto(f"{app.url}/?tab=leaderboard")
        ours.wait_for_selector(".js-plotly-plot")
        empty.goto(bare.url)
        empty.wait_for_selector("#empty")
        clicks = 0
        for what, act in CHANGES.items():
            times, baseline = [], []
            for turn in range(ROUNDS + 1):
                times.append(until_painted(ours, _PART + _REMEMBER + act, _CHANGED, turn))
                clicks += 1
                shown = "document.querySelector('#clicks').innerText.trim() == value"
                baseline.append(until_painted(empty, "document.querySelector('#empty').click()", shown, clicks))
                time.sleep(0.3)
            report(what, times[1:], baseline[1:])


if __name__ == "__main__":
    main()
