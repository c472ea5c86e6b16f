"""Clocks and texts that the benchmarks share."""

import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from statistics import median

import psutil
from playwright.sync_api import Page

from tokenloupe.corpora import open_corpus


def painted_at(done: str) -> str:
    """Write a JavaScript function of `value` that gives the time of the first frame after `done` is true."""
    return f"""async (value) => {{
      await new Promise((resume) => {{
        const check = () => ({done}) && (observer.disconnect(), resume());
        const observer = new MutationObserver(check);
        observer.observe(document.body, {{ subtree: true, childList: true, attributes: true, characterData: true }});
        check();
      }});
      await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
      return performance.now();
    }}"""


def until_painted(page: Page, act: str, done: str, value: object = None) -> float:
    """Run the JavaScript `act`, and return the milliseconds to the frame after `done`. Both may use `value`."""
    script = f"const start = performance.now(); {act}; return await ({painted_at(done)})(value) - start"
    return float(page.evaluate(f"async (value) => {{ {script} }}", value))


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def timed(command: Sequence[str], environment: Mapping[str, str] | None = None) -> tuple[float, bytes]:
    start = time.perf_counter()
    output = subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL)
    return 1000 * (time.perf_counter() - start), output


def memory(pid: int) -> list[int]:
    """Return the resident bytes of a process, followed by those of each of its descendants."""
    sizes = []
    with suppress(psutil.Error):
        for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
            with suppress(psutil.Error):
                sizes.append(process.memory_info().rss)
    return sizes


def english() -> str:
    """Return 1.1 MB of English text that does not repeat."""
    return "\n".join(open_corpus("cc100/en").documents())


def report(what: str, ours: Iterable[float], baseline: Iterable[float]) -> None:
    """Print the median of our times and of the baseline's, in milliseconds."""
    our_time, their_time = median(ours), median(baseline)
    speedup = their_time / our_time
    ratio = f"{speedup:.1f} times faster" if speedup > 1 else f"{1 / speedup:.2f} times as long"
    print(f"{what:46}{our_time:10,.0f} ms   baseline {their_time:10,.0f} ms   {ratio}", flush=True)
