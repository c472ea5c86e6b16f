"""Time counting a request of 100 tools and 200 turns beside the publisher's code, then its tool costs and cuts."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from tokenizers_registry import Tokenizer, load
from tokenloupe.corpora import open_corpus
from tokenloupe.counting import fit
from tokenloupe.prefix_cache import prefix_by_turn

from .timing import report

_JSON_TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": "string"}


def agents_request(tools: int = 100, turns: int = 200) -> dict[str, Any]:
    """Make a request with tools from json/bfcl and turns from gsm8k. Every fourth turn calls a tool."""
    functions = {}
    for document in open_corpus("json/bfcl").documents():
        for python, name in _JSON_TYPES.items():
            document = document.replace(f'"type": "{python}"', f'"type": "{name}"')
        function = json.loads(document)[0]
        function["name"] = function["name"].replace(".", "_")
        functions[function["name"]] = function
    names = list(functions)[:tools]
    messages: list[dict[str, Any]] = [{"role": "system", "content": "Show your work."}]
    for number, document in zip(range(turns), open_corpus("math/gsm8k").documents(), strict=False):
        ask, _, answer = document.partition("\n")
        messages.append({"role": "user", "content": ask})
        if number % 4 == 1:
            call = {"name": names[number % tools], "arguments": json.dumps({"n": number})}
            id = f"call_{number}"
            messages.append({"role": "assistant", "tool_calls": [{"id": id, "type": "function", "function": call}]})
            messages.append({"role": "tool", "tool_call_id": id, "content": json.dumps({"result": number})})
        messages.append({"role": "assistant", "content": answer})
    return {"messages": messages[:-1], "tools": [{"type": "function", "function": functions[name]} for name in names]}


def milliseconds(work: Callable[[], object], times: int = 3) -> list[float]:
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        taken.append(1000 * (time.perf_counter() - start))
    return taken


def after_the_count(tokenizer: Tokenizer, text: str, tools: int) -> None:
    """Time the tool costs, `cut` and `prefix`, beside counting again for every tool, halving or turn."""
    name, result = tokenizer.asked_for, tokenizer.tokenize_chat(text)
    count = milliseconds(partial(tokenizer.tokenize_chat, text))
    costs = milliseconds(lambda: result.tool_costs, 1)
    report(f"{name}: tools' costs, or a count for each", costs, [tools * taken for taken in count])
    report(
        f"{name}: cut to half, or one count", milliseconds(lambda: fit(tokenizer, text, result.count // 2), 1), count
    )
    report(f"{name}: prefix of 8 turns, or one count", milliseconds(lambda: prefix_by_turn(result, 8), 1), count)


def main(names: list[str]) -> None:
    from transformers import PreTrainedTokenizerFast

    request, ours = agents_request(), load("qwen3")
    text, theirs = json.dumps(request), PreTrainedTokenizerFast.from_pretrained(ours.files[0].parent)
    expected = partial(theirs.apply_chat_template, request["messages"], request["tools"], add_generation_prompt=True)
    result = ours.tokenize_chat(text)
    assert result.ids == expected()["input_ids"]
    baseline = milliseconds(expected)
    print(f"{result.count:,} tokens under qwen3. The baseline of every count is transformers' for that.")
    for tokenizer in map(load, names):
        tokenizer.tokenize_chat(text)
        report(
            f"{tokenizer.asked_for}: count and parts", milliseconds(partial(tokenizer.tokenize_chat, text)), baseline
        )
        after_the_count(tokenizer, text, len(request["tools"]))


if __name__ == "__main__":
    main(sys.argv[1:] or ["qwen3", "Llama 3.1", "gpt-oss", "mistral-tekken"])
