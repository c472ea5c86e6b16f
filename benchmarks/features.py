"""Time every feature through each interface that offers it, on a small and a large input.

The command line is timed as a whole process. Python, HTTP and MCP are timed after one call that loads the tokenizers.
Within a feature, each call gets new text, but every feature starts again from the same lines. The baseline only encodes
the command's input with tiktoken: as a whole process for the command line, and as a later call for the others.

Arguments: the features to time.
"""

import json
import os
import shlex
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from anyio.from_thread import start_blocking_portal
from gradio_client import Client
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

import tokenloupe
from devtools.running import serving
from tokenizers_registry.sources import catalog
from tokenloupe.corpora import open_corpus

from .timing import milliseconds, timed

LINES = {"small": 4, "large": 3000}
ROUNDS = 3
_TIKTOKEN = "import tiktoken; tiktoken.get_encoding('o200k_base').encode_ordinary(open('a.txt').read())"
Call = Callable[[str, dict[str, Any]], object]


class Feature(NamedTuple):
    line: str
    """The command line. Its first word also names the function, the route and the tool."""
    arguments: dict[str, Any]
    """The arguments of the other interfaces. The name of one of `write_inputs`' texts stands for that text."""
    is_served: bool = True
    least_lines: int = 0


FEATURES = {
    "count": Feature("count a.txt", {"text": "a.txt"}),
    "count, Claude": Feature("count -t claude-opus-5 a.txt", {"text": "a.txt", "tokenizers": ["claude-opus-5"]}),
    "count --chat": Feature(
        "count -t qwen3 --chat chat.json", {"text": "chat.json", "tokenizers": ["qwen3"], "chat": True}
    ),
    "cost": Feature("cost a.txt", {"text": "a.txt"}),
    "cost -c": Feature("cost -c lines.txt", {"corpora": "lines.txt"}, False),
    "compare": Feature("compare a.txt b.txt", {"texts": ["a.txt", "b.txt"]}),
    "compare --formats": Feature("compare --formats table.json", {"formats": "table.json"}),
    "cut": Feature("cut -n 40 a.txt", {"text": "a.txt", "n": 40}),
    "cut --chat": Feature(
        "cut -t qwen3 -n 2000 --chat chat.json", {"text": "chat.json", "n": 2000, "tokenizer": "qwen3", "chat": True}
    ),
    "encode": Feature("encode --file a.txt", {"text": "a.txt"}),
    "prefix": Feature("prefix a.txt b.txt", {"first": "a.txt", "second": "b.txt"}),
    "leaderboard": Feature("leaderboard -c flores/fin_Latn", {"corpora": ["flores/fin_Latn"]}),
    "measure": Feature("measure -t qwen3 -c lines.txt", {"tokenizers": "qwen3", "corpora": "lines.txt"}, False),
    "lengths": Feature("lengths -t qwen3 -c chats.jsonl", {"tokenizers": "qwen3", "corpora": "chats.jsonl"}, False),
    "check -c": Feature("check -t qwen3 -c chats.jsonl", {"tokenizer": "qwen3", "corpora": "chats.jsonl"}, False),
    "check -t": Feature("check -t qwen3", {"tokenizer": "qwen3"}, False),
    "diff": Feature(
        "diff -t qwen3 -t qwen3 -c lines.txt", {"first": "qwen3", "second": "qwen3", "corpora": "lines.txt"}, False
    ),
    "vocab": Feature("vocab -t qwen3 --search token", {"tokenizer": "qwen3", "search": "token"}, False),
    "train": Feature(
        "train -c lines.txt --vocab-size 300 -o new --force",
        {"corpora": "lines.txt", "vocab_size": 300, "output": "new", "force": True},
        False,
    ),
    "extend": Feature(
        "extend -t qwen3 -c lines.txt --add 9 -o extended --force",
        {"tokenizer": "qwen3", "corpora": "lines.txt", "add": 9, "output": "extended", "force": True},
        False,
        least_lines=200,
    ),
}


def write_inputs(lines: list[str]) -> dict[str, str]:
    """Write the lines in every shape that a feature takes. Return the contents of the files that stand for texts."""
    turns = [{"role": ("user", "assistant")[at % 2], "content": line} for at, line in enumerate(lines)]
    texts = {
        "a.txt": "\n".join(lines),
        "b.txt": "\n".join([*lines[:-1], "The end."]),
        "chat.json": json.dumps(turns[:-1]),
        "table.json": json.dumps([{"id": at, "body": line} for at, line in enumerate(lines)]),
    }
    chats = "\n".join(json.dumps({"messages": turns[at : at + 2]}) for at in range(0, len(turns), 2))
    for name, content in {**texts, "lines.txt": texts["a.txt"], "chats.jsonl": chats}.items():
        Path(name).write_text(content, encoding="utf-8")
    return texts


def with_texts(value: Any, texts: dict[str, str]) -> Any:
    if isinstance(value, list):
        return [with_texts(item, texts) for item in value]
    return texts.get(value, value)


@contextmanager
def interfaces() -> Iterator[dict[str, Call]]:
    """Start the servers, and yield a function for each interface that calls a command by its name."""
    server = StdioServerParameters(command=sys.executable, args=["-m", "tokenloupe", "mcp"], env=dict(os.environ))
    with (
        serving() as app,
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(stdio_client(server)) as streams,
        portal.wrap_async_context_manager(ClientSession(*streams)) as session,
    ):
        portal.call(session.initialize)
        client, served_as = Client(app.url, verbose=False), {"encode": "tokenize"}
        time.sleep(5)  # The app loads its first tokenizers.

        def over_mcp(name: str, arguments: dict[str, Any]) -> None:
            answer = portal.call(session.call_tool, served_as.get(name, name), arguments)
            assert not answer.isError, answer

        yield {
            "Python": lambda name, arguments: getattr(tokenloupe, name)(**arguments),
            "HTTP": lambda name, arguments: client.predict(**arguments, api_name=f"/{served_as.get(name, name)}"),
            "MCP": over_mcp,
        }


def time_round(feature: Feature, calls: dict[str, Call], take_lines: Callable[[], list[str]]) -> dict[str, float]:
    """Return the milliseconds that each interface takes, and those of the two baselines."""
    import tiktoken

    text, words = write_inputs(take_lines())["a.txt"], shlex.split(feature.line)
    # Status 1 is a verdict, and not a failure.
    command = ["sh", "-c", f"{shlex.join([sys.executable, '-m', 'tokenloupe', *words])}; test $? -lt 2"]
    times = {"command": timed(command)[0], "cold baseline": timed([sys.executable, "-c", _TIKTOKEN])[0]}
    times["warm baseline"] = milliseconds(partial(tiktoken.get_encoding("o200k_base").encode_ordinary, text))
    for interface, call in calls.items():
        if feature.is_served or interface == "Python":
            texts = write_inputs(take_lines())
            arguments = {key: with_texts(value, texts) for key, value in feature.arguments.items()}
            times[interface] = milliseconds(partial(call, words[0], arguments))
    return times


def main(names: list[str]) -> None:
    warnings.simplefilter("ignore")
    os.environ["TIKTOKEN_CACHE_DIR"] = str(catalog.entries()["o200k_base"].source().path.parent)
    lines = [line for name in ("de", "es", "fr", "it", "nl", "pl", "tr") for line in _documents(name)]
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch), interfaces() as calls:
        for name in names:
            unseen = iter(lines)

            def take(count: int, unseen: Iterator[str] = unseen, least: int = FEATURES[name].least_lines) -> list[str]:
                return list(islice(unseen, max(count, least)))

            time_round(FEATURES[name], calls, partial(take, LINES["small"]))
            for size, count in LINES.items():
                rounds = [time_round(FEATURES[name], calls, partial(take, count)) for _ in range(ROUNDS)]
                times = {key: median(taken[key] for taken in rounds) for key in rounds[0]}
                cold, warm = times.pop("cold baseline"), times.pop("warm baseline")
                cells = (
                    f"{key} {ms:,.0f} ms ({ms / (cold if key == 'command' else warm):,.1f}×)"
                    for key, ms in times.items()
                )
                print(f"{name:18}{size:6}", *cells, sep="  ", flush=True)


def _documents(language: str) -> Iterator[str]:
    return (line for line in open_corpus(f"cc100/{language}").documents() if len(line) < 1000)


if __name__ == "__main__":
    main(sys.argv[1:] or list(FEATURES))
