"""Put a public server under load on loopback, and compare it with the plain Gradio design.

50 clients type 1 KB texts for 60 seconds and one keeps pasting 1 MB. Our app also measures a corpus all the while.
Then it shows the memory: it opens each downloaded tokenizer, and fills the bar chart for a short and a long text.
With the argument `memory`, it does that alone. Set TOKENLOUPE_MEMORY to see it on a smaller machine.
"""

import asyncio
import json
import re
import sys
import time
import uuid
from collections.abc import Awaitable, Callable
from statistics import quantiles
from typing import Any

import httpx

from devtools.running import Served, serving
from tokenizers_registry import load
from tokenizers_registry.sources import catalog

from . import baselines
from .timing import english, memory

CLIENTS, SECONDS = 50, 60
Count = Callable[[httpx.AsyncClient, str], Awaitable[int]]


def client_of(app: Served) -> httpx.AsyncClient:
    return httpx.AsyncClient(base_url=app.url, headers={"X-Visitor": uuid.uuid4().hex}, timeout=120, verify=False)


async def call(client: httpx.AsyncClient, name: str, **arguments: object) -> Any:
    return (await client.post(f"/loupe/call/{name}", json=arguments)).json()


async def our_count(client: httpx.AsyncClient, text: str, name: str = "llama-3") -> int:
    frame = (await client.post("/loupe/call/pane", json={"tokenizer": name, "input": {"text": text}})).content
    return int(json.loads(frame[4 : 4 + int.from_bytes(frame[:4], "little")])["count"])


async def plain_count(client: httpx.AsyncClient, text: str) -> int:
    event = (await client.post("/gradio_api/call/tokenize", json={"data": [text]})).json()["event_id"]
    return int(re.findall(r'data-count=\\"(\d+)', (await client.get(f"/gradio_api/call/tokenize/{event}")).text)[0])


async def keep_measuring(app: Served, text: str, deadline: float) -> None:
    client, turn = client_of(app), 0
    while time.monotonic() < deadline:
        job = await call(
            client, "start_measuring", tokenizers=["mistral-v3"], corpora=[], text=text[(turn := turn + 1) :]
        )
        while not (state := await call(client, "job_state", **job, cancel=time.monotonic() > deadline))["done"]:
            await asyncio.sleep(0.25)
        assert state["cancelled"] or not state["problem"], state


async def under_load(title: str, app: Served, count: Count, corpus: str) -> float:
    texts = [corpus[start : start + 1000] for start in range(0, 10**6, 1000)] + [corpus[: 10**6]]
    expected = [load("llama-3").count(text) for text in texts]
    waits: dict[bool, list[float]] = {False: [], True: []}
    faults, sizes = [], []
    clients = [client_of(app) for _ in range(CLIENTS + 1)]
    deadline = time.monotonic() + SECONDS

    async def use(client: httpx.AsyncClient, number: int) -> None:
        is_pasting = number == CLIENTS
        while (start := time.monotonic()) < deadline:
            number = -1 if is_pasting else (number + CLIENTS) % 1000
            try:
                assert await count(client, texts[number]) == expected[number], "another text's reply"
                waits[is_pasting].append(time.monotonic() - start)
            except Exception as error:
                faults.append(error)

    async def watch() -> None:
        while time.monotonic() < deadline:
            sizes.append(memory(app.pid)[0] / 1e6)
            await asyncio.sleep(1)

    measuring = [keep_measuring(app, corpus[: 10**6], deadline)] if count is our_count else []
    await asyncio.gather(watch(), *measuring, *map(use, clients, range(CLIENTS + 1)))
    typing, third = quantiles(waits[False], n=20), len(sizes) // 3
    print(
        f"{title}: {len(waits[False]) / SECONDS:.0f} replies a second "
        f"(median {typing[9]:.2f} s, 95% {typing[18]:.2f} s), "
        f"{len(waits[True])} pastes, {len(faults)} failed or wrong {faults[:1]}; peak memory in each third "
        f"{max(sizes[:third]):.0f}, {max(sizes[third:-third]):.0f}, {max(sizes[-third:]):.0f} MB"
    )
    return len(waits[False])


async def surveyed(client: httpx.AsyncClient, text: str) -> int:
    """Fill the bar chart as the page does, and return the number of its bars."""
    counted: list[str] = []
    failed: list[str] = []
    while True:
        reply = await call(client, "survey", input={"text": text}, skip=counted + failed)
        counted += reply["counts"]
        failed += reply["problems"]
        if not reply["waiting"]:
            return len(counted)


async def show_memory(app: Served, corpus: str) -> None:
    client, sizes = client_of(app), [memory(app.pid)]
    names = [name for name, entry in catalog.entries().items() if entry.local_path() and not entry.unofficial]

    async def watch() -> None:
        while True:
            sizes.append(memory(app.pid))
            await asyncio.sleep(0.1)

    def report(what: str) -> None:
        total, server = max(map(sum, sizes)), max(sample[0] for sample in sizes)
        print(f"{what}: at most {total / 1e9:.2f} GB in all, {server / 1e9:.2f} GB in the server", flush=True)
        del sizes[:-1]

    async def open_each() -> None:
        for name in names:
            await our_count(client, "hello", name)
        report(f"{len(names)} tokenizers in a pane, in turn")

    watching = asyncio.create_task(watch())
    await open_each()
    for size in (1000, 1000, 10**6, 1000):
        start = time.monotonic()
        bars = await surveyed(client, corpus[:size])
        report(f"{bars} bars for {size:,} characters in {time.monotonic() - start:.0f} s")
    await open_each()
    job = await call(client, "start_measuring", tokenizers=names, corpora=[], text=corpus[:50_000])
    while not (state := await call(client, "job_state", **job))["done"]:
        await asyncio.sleep(0.5)
    assert not state["problem"], state
    assert not state["result"]["failures"], state
    report(f"measuring with all {len(names)}")
    watching.cancel()


async def main(only_memory: bool) -> None:
    corpus = english()
    if not only_memory:
        with serving(baselines.command("plain_page", "llama-3")) as plain:
            theirs = await under_load("plain Gradio", plain, plain_count, corpus)
    with serving(environment={"TOKENLOUPE_PUBLIC": "1"}) as app:
        if not only_memory:
            await our_count(client_of(app), "warm")
            print(f"{await under_load('tokenloupe', app, our_count, corpus) / theirs:.1f} times the throughput")
        await show_memory(app, corpus)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:] == ["memory"]))
