"""Measure a public server's peak memory for every call, with the largest and most awkward input that it accepts.

    python -m benchmarks.public_memory [REGEX]

REGEX chooses cases by their names. Each line gives the peak of the server and its workers together, how much of that
the case added, and how the case ended. The server is told that it has 4 GB. If it takes more or hangs, it is killed,
and the status is then 1.
"""

import gzip
import json
import random
import re
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import count
from typing import Any
from uuid import uuid4

import httpx
import psutil

from devtools.running import Served, serving
from tokenloupe.corpora import corpus_entries
from tokenloupe.ui.server.limits import MB, OTHER_CHARACTERS, PUBLIC

from .serving import SMALL_TOKENIZER, visitor_of
from .timing import memory

CAP, SECONDS = 4096 * MB, 280
RESTART_ABOVE = 1300 * MB
"""A server that holds this much after a case is replaced, so that what it has kept does not hide the next peak."""
SIZE, CORPUS_SIZE = PUBLIC.characters - 1000, PUBLIC.corpus_bytes - 1000
Case = Callable[[httpx.Client], object]


class RefusedError(Exception):
    """The server answered with an error message, which is a proper end for a case."""


def ask(name: str, visitor: httpx.Client, /, **arguments: Any) -> Any:
    """Make one of the page's calls and return its answer. If it starts a job, wait for the job's result."""
    response = visitor.post(f"/loupe/call/{name}", json=arguments)
    if response.is_error:
        raise RefusedError(f"{response.status_code} {response.json()['error']}")
    if not name.startswith(("start_", "add_", "job_")):
        return response.content
    answer = response.json()
    while name.startswith("start_") and not (state := ask("job_state", visitor, job=answer["job"]))["done"]:
        time.sleep(0.5)
    if name.startswith("start_") and state["problem"]:
        raise RefusedError(state["problem"]["error"])
    return state["result"] if name.startswith("start_") else answer


def over_http(route: str, data: list[object], visitor: httpx.Client) -> None:
    """Call a route of the HTTP API as curl would."""
    event = visitor.post(f"/gradio_api/call/{route}", json={"data": data}).json()["event_id"]
    answer = visitor.get(f"/gradio_api/call/{route}/{event}").content
    if b"event: complete" not in answer:
        raise RefusedError(answer.rpartition(b"data: ")[2].decode())


def upload(kind: str, name: str, content: bytes, visitor: httpx.Client) -> str:
    """Upload a tokenizer or a corpus, and return the name that the server gives it."""
    batch = uuid4().hex
    visitor.post("/loupe/upload", params={"batch": batch, "kind": kind, "name": name}, content=content)
    return str(ask(f"add_{kind}", visitor, batch=batch)["name"])


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def repeated(items: list[Any], size: int = SIZE) -> list[Any]:
    """Repeat the items until their JSON has nearly `size` characters."""
    return items * (size // (len(compact(items)) - 1))


def nested(value: object, depth: int = 90) -> object:
    return nested([value], depth - 1) if depth else value


def letters(size: int) -> str:
    return "".join(random.Random(0).choices("abcdefghijklmnopqrstuvwxyz", k=size))


def chats() -> dict[str, str]:
    """Return requests of nearly the largest size, by the name of their shape."""
    user, reply = {"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}
    result = {"role": "tool", "content": "c", "tool_call_id": "1"}
    caller = {"role": "assistant", "tool_calls": [{"name": letters(SIZE // 2), "id": "1"}]}
    deep = nested(repeated([0]))
    mixed = [{"role": "developer", "content": "a"}, user, reply | {"reasoning": "c", "tool_calls": [{"name": "f"}]}]
    shapes = {
        "tiny turns": [*repeated([user, reply]), user],
        "bare turns": {"contents": [{"parts": "a"}, *repeated(["a"])]},
        "tiny parts": [{"role": "user", "content": repeated(["a"])}],
        "tiny tools": {"messages": [user], "tools": [{"name": f"{number:x}"} for number in range(SIZE // 16)]},
        "tiny calls": [user, {"role": "assistant", "tool_calls": repeated([{"name": "f"}])}, user],
        "one name, many results": [user, caller, *repeated([result], SIZE // 2)],
        "deep tool": {"messages": [user], "tools": [{"name": "f", "parameters": {"default": deep}}]},
        "deep metadata": {"messages": [user, reply, user], "metadata": deep},
        "many rewrites": [*mixed, {"role": "tool", "content": {"a": 1}}, user | {"content": "a " * (SIZE // 2)}],
    }
    return {shape: compact(request).replace(",", ",\n", 1) for shape, request in shapes.items()}


def chat_cases() -> Iterator[tuple[str, Case]]:
    requests = chats()
    # Each shape goes to the chat formats that have the most work with it.
    for shape, tokenizers in {
        "one name, many results": ["gpt-oss"],
        "deep tool": ["llama-3"],
        "many rewrites": ["deepseek-v4", "gemini-2.5-pro"],
        "tiny turns": ["llama-3", "qwen3", "mistral-v3"],
        "bare turns": ["llama-3"],
        "tiny parts": ["gpt-oss"],
        "tiny tools": ["llama-3"],
        "tiny calls": ["deepseek-v4"],
    }.items():
        for name in tokenizers:
            chat = {"mode": "chat", "text": requests[shape]}
            yield f"pane, {shape}, {name}", partial(ask, "pane", tokenizer=name, input=chat)
    for shape in ("tiny turns", "deep metadata"):
        chat = {"mode": "chat", "text": requests[shape]}
        yield f"fit_request, {shape}", partial(ask, "fit_request", tokenizer="deepseek-v4", input=chat, limit=6)
    turns = requests["tiny turns"]
    chat = {"mode": "chat", "text": turns}
    yield "request_details, tiny turns", partial(ask, "request_details", tokenizer="deepseek-v4", input=chat)
    yield "/cut, tiny turns", partial(over_http, "cut", [turns, 100, "deepseek-v4", True, False, False])
    yield "/prefix, tiny turns", partial(over_http, "prefix", [turns, "", "deepseek-v4", True, False])


def text_cases() -> Iterator[tuple[str, Case]]:
    word, rare, ligatures = letters(SIZE), "\U00020000" * SIZE, "\ufdfa" * SIZE  # NFKC makes 18 letters of the last.
    for shape, text, name in [
        ("one word", word, "qwen3"),
        ("four tokens a character", rare, "qwen3"),
        ("ligatures", ligatures, "xlm-roberta"),
    ]:
        yield f"pane, {shape}", partial(ask, "pane", tokenizer=name, input={"text": text}, with_pieces=True)
    longest = 58040  # In llama-3, this id stands for 128 spaces.
    yield (
        "pane, long ids",
        partial(ask, "pane", tokenizer="llama-3", input={"mode": "ids", "text": f"{longest} " * (SIZE // 6)}),
    )
    yield "/decode, long ids", partial(over_http, "decode", [[longest] * SIZE, "llama-3"])
    yield "/tokenize", partial(over_http, "tokenize", [rare, "llama-3", False, False])
    yield "/count", partial(over_http, "count", [word, ["llama-3", "qwen3"] * 8, False, False])
    yield "/cut, one word", partial(over_http, "cut", [word, 100_000, "llama-3", False, False, True])
    yield (
        "/prefix, one word",
        partial(over_http, "prefix", [word[: SIZE // 2], word[: SIZE // 2 - 1], "qwen3", False, False]),
    )
    yield "export_tokens", partial(ask, "export_tokens", tokenizer="llama-3", input={"text": word}, format="csv")
    texts = [rare[: SIZE // 100]] * 100
    yield "excerpts", partial(ask, "excerpts", tokenizer="qwen3", texts=texts, plain_special=False, with_pieces=True)
    around = {"before": word[:4999] + "1", "segment": "!", "after": word[:5000]}
    yield "inspect", partial(ask, "inspect", tokenizer="qwen3", ids=[0], **around)
    yield "survey", partial(ask, "survey", input={"text": word}, skip=[])


def listing_cases() -> Iterator[tuple[str, Case]]:
    for name in ("tokenizers", "corpora", "options", "versions", "trained", "measures"):
        yield f"list_{name}", partial(ask, f"list_{name}")
    names = {f"{number}": ["a" * (OTHER_CHARACTERS // 5000 - 10)] for number in range(5000)}
    yield "search_names", partial(ask, "search_names", typed="a " * 200, names=names)
    corpora = [corpus.name for corpus in corpus_entries().values()][:500]
    yield "board", partial(ask, "board", question={"corpora": corpora})
    export = {"order": ["qwen3"] * 40_000, "format": "json", "is_long": True}
    yield "export_board", partial(ask, "export_board", question={"corpora": corpora}, **export)
    yield "conversion", partial(ask, "conversion", corpora=corpora, weights="", tokenizer="")
    yield "evidence", partial(ask, "evidence", name="qwen3", corpus="cc100/en")
    yield "/leaderboard", partial(over_http, "leaderboard", [corpora * 30, "", "", "", None, "", None])
    yield "vocabulary_facts", partial(ask, "vocabulary_facts", tokenizer="gemma-4")
    query = {"by": "id", "search": ",".join(["0-262000"] * 20)}
    yield "vocabulary_page", partial(ask, "vocabulary_page", tokenizer="gemma-4", query=query, subset="unreachable")
    yield "vocabulary_overlap", partial(ask, "vocabulary_overlap", tokenizer="gemma-4", other="qwen3")
    yield "diff", partial(ask, "diff", first="gemma-4", second="qwen3")
    yield "tokenizer_findings", partial(ask, "tokenizer_findings", tokenizer="qwen3")


def with_corpus(
    name: str, content: Callable[[], str], use: Callable[[httpx.Client, str], object], visitor: httpx.Client
) -> None:
    data = content().encode()
    use(visitor, upload("corpus", name, gzip.compress(data, 1) if name.endswith(".gz") else data, visitor))


def check(visitor: httpx.Client, corpus: str) -> None:
    job = ask("start_check", visitor, tokenizer="llama-3", corpora=[corpus], limit=100)["job"]
    ask("found_records", visitor, job=job, kind="longest", page=0)
    ask("checked_file", visitor, job=job, which="rejects")
    ask("record_input", visitor, job=job, row=0, item=0, tokenizer="llama-3")


def train(algorithm: str, visitor: httpx.Client, corpus: str) -> None:
    name = ask("start_training", visitor, corpora=[corpus], algorithm=algorithm, vocab_size=PUBLIC.vocab_size)["name"]
    for call_name in ("trained_file", "trained_folder", "remove_tokenizer"):
        ask(call_name, visitor, name=name)


def corpus_cases() -> Iterator[tuple[str, Case]]:
    turn = [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}]
    word = "word.txt", lambda: letters(CORPUS_SIZE)
    lines = "lines.jsonl", lambda: '"a"\n' * (CORPUS_SIZE // 4)
    turns = "turns.jsonl", lambda: compact({"messages": repeated(turn, CORPUS_SIZE)})
    deep = "deep.jsonl", lambda: compact({"messages": turn, "metadata": nested(repeated([0], CORPUS_SIZE))})
    bomb = "bomb.txt.gz", lambda: "a" * 20 * CORPUS_SIZE
    uses: list[tuple[str, list[tuple[str, Callable[[], str]]], Callable[[httpx.Client, str], object]]] = [
        ("remove_corpus", [bomb, lines], lambda visitor, corpus: ask("remove_corpus", visitor, name=corpus)),
        ("start_check", [word, turns, deep], check),
        (
            "start_measuring",
            [word],
            lambda visitor, corpus: ask("start_measuring", visitor, tokenizers=["qwen3"], corpora=[corpus]),
        ),
        (
            "lossy_documents",
            [word],
            lambda visitor, corpus: ask("lossy_documents", visitor, tokenizer="qwen3", corpus=corpus),
        ),
        (
            "start_counting_unused",
            [word],
            lambda visitor, corpus: ask("start_counting_unused", visitor, tokenizer="qwen3", corpus=corpus),
        ),
        (
            "start_diff",
            [word],
            lambda visitor, corpus: ask("start_diff", visitor, first="qwen3", second="llama-3", corpus=corpus),
        ),
        (
            "start_extending",
            [word],
            lambda visitor, corpus: ask("start_extending", visitor, corpora=[corpus], base="qwen3", add=1000),
        ),
        ("start_training bpe", [word], partial(train, "bpe")),
        ("start_training unigram", [word], partial(train, "unigram")),
    ]
    for name, corpora, use in uses:
        for file, content in corpora:
            yield f"{name}, {file}", partial(with_corpus, file, content, use)


def with_tokenizer(changes: Callable[[], dict[str, Any]], input: dict[str, str], visitor: httpx.Client) -> None:
    content = json.loads(SMALL_TOKENIZER.read_text("utf-8")) | changes()
    name = upload("tokenizer", "tokenizer.json", compact(content).encode(), visitor)
    ask("pane", visitor, tokenizer=name, input=input)
    ask("options_in_use", visitor, tokenizer=name)
    ask("vocabulary_facts", visitor, tokenizer=name)


def tokenizer_cases() -> Iterator[tuple[str, Case]]:
    def words(vocabulary: dict[str, int]) -> dict[str, Any]:
        return {"added_tokens": [], "model": {"type": "WordLevel", "unk_token": "?", "vocab": {"?": 0} | vocabulary}}

    many = PUBLIC.tokenizer_bytes // 18
    growing = {"type": "Replace", "pattern": {"String": "a"}, "content": "b " * 1000}
    hello = {"text": "Hello"}
    shapes: dict[str, tuple[Callable[[], dict[str, Any]], dict[str, str]]] = {
        "one huge id": (lambda: words({"a": 2**31 - 2}), hello),
        "one huge entry": (lambda: words({letters(MB): 1}), {"mode": "ids", "text": "1 " * (SIZE // 2)}),
        "a normalizer that adds text": (lambda: {"normalizer": growing}, {"text": "a" * SIZE}),
        "millions of entries": (lambda: words(dict(zip(map("{:x}".format, range(many)), count(1)))), hello),
    }
    for shape, (changes, input) in shapes.items():
        yield f"add_tokenizer, {shape}", partial(with_tokenizer, changes, input)


def measure(app: Served, name: str, case: Case) -> bool:
    """Run one case and print its line. Return False if the server had to be killed."""
    deadline = time.monotonic() + SECONDS
    before = peak = sum(memory(app.pid))
    with visitor_of(app) as visitor, ThreadPoolExecutor(1) as thread:
        running = thread.submit(case, visitor)
        while wait([running], 0.2).not_done and peak <= CAP and time.monotonic() < deadline:
            peak = max(peak, sum(memory(app.pid)))
        if is_killed := peak > CAP or not running.done():
            server = psutil.Process(app.pid)
            for process in [*server.children(recursive=True), server]:
                process.kill()
    outcome = (
        f"KILLED: too {'large' if peak > CAP else 'slow'}"
        if is_killed
        else str(running.exception() or "answered").strip()
    )
    print(f"{name:48}{peak / MB:7,.0f} MB {(peak - before) / MB:+7,.0f} MB   {outcome[:90]}", flush=True)
    return not is_killed


def main(pattern: str = "") -> int:
    groups = (chat_cases, text_cases, tokenizer_cases, listing_cases, corpus_cases)
    waiting = [(name, case) for group in groups for name, case in group() if re.search(pattern, name)]
    survived = []
    while waiting:
        with serving(environment={"TOKENLOUPE_PUBLIC": "1", "TOKENLOUPE_MEMORY": "4GB"}) as app:
            while waiting:
                survived.append(measure(app, *waiting.pop(0)))
                if not survived[-1] or sum(memory(app.pid)) > RESTART_ABOVE:
                    break
    return int(not all(survived))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
