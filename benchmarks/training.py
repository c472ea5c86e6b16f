"""Time ranking a trained tokenizer against the downloaded catalog, beside one `measure` run of them all.

`python -m benchmarks.training [HOW_MANY]`
"""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from tokenizers_registry.sources import catalog
from tokenizers_registry.system import scratch_folder
from tokenloupe import measuring
from tokenloupe.corpora import open_corpus
from tokenloupe.measuring.results import Results
from tokenloupe.parallel import LocalPool

from .timing import english, memory, report


def watched(work: Callable[[], list[int]]) -> tuple[list[int], float, int]:
    """Run `work`, and return its token counts, its milliseconds and the peak memory of its workers."""
    start, peak = time.perf_counter(), 0
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(work)
        while not running.done():
            peak = max(peak, sum(memory(os.getpid())[1:]))
            time.sleep(0.05)
    return running.result(), 1000 * (time.perf_counter() - start), peak


def main(most: int = 1000) -> None:
    at_hand = [entry for entry in catalog.entries().values() if entry.local_path() and not entry.unofficial]
    sources = [entry.source() for entry in at_hand[:most]]
    with scratch_folder() as scratch:
        (path := scratch / "held-out.txt").write_text(english()[:100_000], encoding="utf-8")
        corpus = open_corpus(str(path))

        def one_at_a_time() -> list[int]:
            with closing(LocalPool(2)) as pool:
                counts = measuring.count_each(sources, corpus, pool, lambda *_: None)
            return [count.tally.counts["tokens"] for count in counts]

        ours, our_time, our_peak = watched(one_at_a_time)
        theirs, their_time, their_peak = watched(
            lambda: [result.tokens for result in measuring.measure(sources, [corpus], results=Results(scratch))]
        )
    assert ours == theirs
    report(f"rank against {len(sources)} tokenizers", [our_time], [their_time])
    print(f"peak memory: {our_peak >> 20:,} MB, baseline {their_peak >> 20:,} MB, ratio {our_peak / their_peak:.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
