"""Measure on loopback how much a public server's callers slow each other down, and how much memory they take.

Arguments: any of `count`, `kept`, `long`, `template` and `loading`. By default, all.
"""

import io
import json
import sys
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from uuid import uuid4

import httpx

from devtools.running import Served, serving
from tests.registry.texts import ENDLESS_TEMPLATE
from tokenizers_registry import load
from tokenizers_registry.sources import catalog

from .timing import english, memory, milliseconds, report

CHAT = {"mode": "chat", "text": json.dumps([{"role": "user", "content": "Hi"}])}
SMALL_TOKENIZER = Path(__file__).parent.parent / "examples" / "tokenizers" / "tokenizer.json"


def visitor_of(app: Served) -> httpx.Client:
    return httpx.Client(base_url=app.url, headers={"X-Visitor": uuid4().hex}, timeout=300, verify=False)


def call(visitor: httpx.Client, name: str, **arguments: object) -> httpx.Response:
    return visitor.post(f"/loupe/call/{name}", json=arguments)


def uploaded(visitor: httpx.Client, name: str, content: bytes) -> str:
    """Upload a tokenizer, and return its name."""
    batch = uuid4().hex
    visitor.post("/loupe/upload", params={"batch": batch, "kind": "tokenizer", "name": name}, content=content)
    return str(call(visitor, "add_tokenizer", batch=batch).json()["name"])


def over_http(client: httpx.Client, route: str, *data: object) -> bytes:
    """Call a route as curl would. The answer is not parsed, because that would hold up our other threads."""
    event = client.post(f"/gradio_api/call/{route}", json={"data": data}).json()["event_id"]
    answer = client.get(f"/gradio_api/call/{route}/{event}").content
    assert b"event: complete" in answer[:1000], answer[:1000]
    return answer


def while_running(slow: Callable[[], object], quick: Callable[[], httpx.Response]) -> tuple[float, list[float]]:
    """Time `slow`, and each of the `quick` calls that are made while it runs."""
    with ThreadPoolExecutor(1) as thread:
        running, waits = thread.submit(milliseconds, slow), []
        while not running.done():
            waits.append(milliseconds(lambda: quick().raise_for_status()))
            time.sleep(0.02)
        return running.result(), waits


def count(app: Served, corpus: str) -> None:
    at_hand = [entry for entry in catalog.entries().values() if entry.local_path()]
    names = [entry.name for entry in sorted(at_hand, key=lambda entry: -(entry.vocab_size or 0))[:16]]
    texts, client = [corpus[at : at + 200] for at in range(0, 1600, 200)], visitor_of(app)
    first, *again = (milliseconds(partial(over_http, client, "count", text, names, False, False)) for text in texts)
    report(f"/count under the {len(names)} largest, again", again, [first])
    report("  the second call alone", again[:1], [first])


def kept(app: Served, corpus: str) -> None:
    client = visitor_of(app)
    over_http(client, "tokenize", "warm", "llama-3", False, False)
    time.sleep(2)  # The first panes' tokenizers load meanwhile.
    before = memory(app.pid)[0]
    for start in range(0, 10**6, 50_000):
        over_http(client, "tokenize", corpus[start : start + 100_000], "llama-3", False, False)
    print(f"20 calls of /tokenize on 100 KB add {(memory(app.pid)[0] - before) / 1e6:.0f} MB to {before / 1e6:.0f} MB")


def long(app: Served, corpus: str) -> None:
    heavy_user, other, text = visitor_of(app), visitor_of(app), corpus[: 10**6]
    keystroke = partial(call, other, "pane", tokenizer="llama-3", input={"text": corpus[:1000]})
    keystroke()
    for name in ("llama-3", "qwen3"):
        call(heavy_user, "pane", tokenizer=name, input={"text": "warm"})
        export = partial(call, heavy_user, "export_tokens", tokenizer=name, input={"text": text})
        slow_calls: dict[str, Callable[[], object]] = {
            "/tokenize": partial(over_http, heavy_user, "tokenize", text, name, False, False),
            "JSON export": partial(export, format="json"),
        }
        for what, slow in slow_calls.items():
            rounds = [while_running(slow, keystroke) for _ in range(3)]
            longest = (max(keystrokes) for _, keystrokes in rounds)
            report(f"Longest keystroke beside {what}, {name}", longest, (taken for taken, _ in rounds))
    whole = json.loads(
        call(heavy_user, "export_tokens", tokenizer="llama-3", input={"text": text}, format="json").content
    )
    assert whole["ids"] == load("llama-3").encode(text)


def template(app: Served, corpus: str) -> None:
    heavy_user, other = visitor_of(app), visitor_of(app)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.write(SMALL_TOKENIZER, "tokenizer.json")
        archive.writestr("chat_template.jinja", ENDLESS_TEMPLATE)
    endless = uploaded(heavy_user, "a.zip", packed.getvalue())

    def four_endless_chats() -> None:
        with ThreadPoolExecutor(4) as threads:
            replies = threads.map(lambda _: call(heavy_user, "pane", tokenizer=endless, input=CHAT), range(4))
            assert all("endless loop" in reply.text for reply in replies)

    def chats() -> httpx.Response:
        call(other, "pane", tokenizer="llama-3", input=CHAT).raise_for_status()
        return call(other, "pane", tokenizer="qwen3", input=CHAT)

    chats()
    taken, waits = while_running(four_endless_chats, chats)
    report("Longest Chat beside four endless templates", [max(waits)], [taken])


def loading(app: Served, corpus: str) -> None:
    """Time keystrokes while a tokenizer loads. `tokenizers` holds Python's global lock as it parses, so they wait."""
    heavy_user, other = visitor_of(app), visitor_of(app)
    keystroke = partial(call, other, "pane", tokenizer="llama-3", input={"text": corpus[:1000]})
    time.sleep(2)  # The first panes' tokenizers load meanwhile.
    content = (catalog.entries()["qwen3"].source().path / "tokenizer.json").read_bytes()
    slow_calls: dict[str, Callable[[], object]] = {
        "opening xlm-roberta": partial(call, heavy_user, "pane", tokenizer="xlm-roberta", input={"text": "Hi"}),
        f"an upload of {len(content) / 1e6:.0f} MB": partial(uploaded, heavy_user, "tokenizer.json", content),
    }
    for what, slow in slow_calls.items():
        taken, waits = while_running(slow, keystroke)
        report(f"Longest keystroke beside {what}", [max(waits)], [taken])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (count, kept, long, template, loading)}
    for asked in sys.argv[1:] or parts:
        with serving(environment={"TOKENLOUPE_PUBLIC": "1"}) as served:
            parts[asked](served, english())
