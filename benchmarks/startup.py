"""Time the cold paths: the first screen beside a bare Gradio app, and short commands beside one-line scripts."""

import os
import sys
import time
from collections.abc import Sequence

from playwright.sync_api import Browser, BrowserContext

from devtools.running import APP, chromium, serving
from tokenizers_registry.sources import catalog

from . import baselines
from .timing import report, timed

LATENCY = 100
"""The milliseconds that are added to each request of a distant visitor."""
_VISITS = [
    "first screen, from the start of the process",
    "first screen, for a new visitor",
    f"the same with {LATENCY} ms of latency",
    "the same when that visitor returns",
]


def visit(context: BrowserContext, url: str, selector: str, latency: int = 0) -> float:
    """Open a page, and return the milliseconds until it has an element that matches the selector."""
    with context.new_page() as page:
        if latency:
            network = context.new_cdp_session(page)
            network.send("Network.enable")
            unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
            network.send("Network.emulateNetworkConditions", {"latency": latency, **unlimited})
        page.goto(url, wait_until="commit")
        found = page.wait_for_function("it => document.querySelector(it) && performance.now()", arg=selector)
        return float(found.json_value())


def first_screens(browser: Browser, command: Sequence[str], selector: str) -> list[float]:
    """Start a server, and return the milliseconds of each of `_VISITS`."""
    start = time.perf_counter()
    with serving(command) as app:
        with browser.new_context() as context:
            visit(context, app.url, selector)
            times = [1000 * (time.perf_counter() - start)]
        time.sleep(5)  # A new server loads the table's tokenizers, which a later visitor does not wait for.
        for latencies in [0], [LATENCY, LATENCY]:
            with browser.new_context() as context:
                for latency in latencies:
                    time.sleep(1)
                    times.append(visit(context, app.url, selector, latency))
    return times


def time_pages() -> None:
    both_panes = "[data-pane]:has([data-segment]) + [data-pane] [data-segment]"
    with chromium() as browser:
        apps = [(APP, both_panes), (baselines.command("bare_page"), "#text textarea")]
        rounds = [[first_screens(browser, *app) for app in apps] for _ in range(5)]
    for index, what in enumerate(_VISITS):
        report(what, (ours[index] for ours, _ in rounds), (bare[index] for _, bare in rounds))


def time_commands() -> None:
    o200k, qwen3 = (catalog.entries()[name].source().path for name in ("o200k_base", "qwen3"))
    scripts = {
        "count --text hi": "import tiktoken; print(len(tiktoken.get_encoding('o200k_base').encode('hi')))",
        "count -t qwen3 --text hi": "from tokenizers import Tokenizer; "
        f"print(len(Tokenizer.from_file({str(qwen3 / 'tokenizer.json')!r}).encode('hi').ids))",
        "count -t llama-3 --text hi": "from llama_models.llama3.tokenizer import Tokenizer; "
        "print(len(Tokenizer.get_instance().encode('hi', bos=False, eos=False)))",
    }
    # tokenloupe keeps OpenAI's file under the name that tiktoken gives it in its own cache.
    environment = os.environ | {"TIKTOKEN_CACHE_DIR": str(o200k.parent)}
    for arguments, script in scripts.items():
        commands = [sys.executable, "-m", "tokenloupe", *arguments.split()], [sys.executable, "-c", script]
        rounds = [[timed(command, environment) for command in commands] for _ in range(15)]
        assert all(ours[1] == theirs[1] for ours, theirs in rounds)
        report(arguments, *([taken for taken, _ in runs] for runs in zip(*rounds, strict=True)))


if __name__ == "__main__":
    for part in sys.argv[1:] or ["pages", "commands"]:
        {"pages": time_pages, "commands": time_commands}[part]()
