"""Time laying out requests with their parts and mask, beside the publishers' code, which gives only the ids."""

import json
import time
from collections.abc import Callable
from typing import Any

from tokenizers_registry import load
from tokenloupe.corpora import open_corpus

from .timing import report


def requests() -> list[dict[str, Any]]:
    """Make requests that each have two turns from gsm8k. Every other one also has a tool from json/bfcl."""
    problems = [document.partition("\n") for document in open_corpus("math/gsm8k").documents()]
    turns = [
        [{"role": "user", "content": ask}, {"role": "assistant", "content": answer}] for ask, _, answer in problems
    ]
    schemas = [json.loads(document)[0] for document in open_corpus("json/bfcl").documents()]
    return [
        {"messages": first + second, "tools": [{"type": "function", "function": schema}] if index % 2 else None}
        for index, (first, second, schema) in enumerate(zip(turns[0::2], turns[1::2], schemas, strict=False))
    ]


def main() -> None:
    from transformers import PreTrainedTokenizerFast

    ours, all_requests = load("qwen3"), requests()
    theirs = PreTrainedTokenizerFast.from_pretrained(ours.files[0].parent)

    def run(lay_out: Callable[[dict[str, Any]], list[int]]) -> tuple[float, list[list[int]]]:
        lay_out(all_requests[0])
        start = time.perf_counter()
        ids = list(map(lay_out, all_requests))
        return 1000 * (time.perf_counter() - start), ids

    took, ids = run(lambda request: ours.tokenize_chat(request, finished=True).ids)
    baseline, expected = run(lambda chat: theirs.apply_chat_template(chat["messages"], chat["tools"])["input_ids"])
    assert ids == expected
    report(f"{len(ids)} finished conversations under qwen3", [took], [baseline])


if __name__ == "__main__":
    main()
