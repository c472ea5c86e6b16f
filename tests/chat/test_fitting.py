"""`cut --chat`."""

import json

import pytest

from tests import needs
from tests.terminal import run
from tokenizers_registry import UserError
from tokenloupe import cut
from tokenloupe.counting import fit

from .bodies import ANTHROPIC, GEMINI, OPENAI, RESPONSES
from .samples import ARGUMENTS, CHAT, TOOL, calls, peak_memory, says

MORE = [says("assistant", "It is 4 m."), says("user", "Thanks")]
MORE_FOR_GEMINI = [
    {"role": "model", "parts": [{"text": "It is 4 m."}]},
    {"role": "user", "parts": [{"text": "Thanks"}]},
]


@pytest.mark.parametrize(
    ("body", "key", "more", "starts"),
    [
        (OPENAI, "messages", MORE, [1, 3, 8]),
        (ANTHROPIC, "messages", MORE, [0, 2, 6]),
        (RESPONSES, "input", MORE, [0, 2, 10]),
        (GEMINI, "contents", MORE_FOR_GEMINI, [0, 2, 6]),
    ],
)
def test_as_few_whole_turns_go_as_makes_it_fit(body, key, more, starts):
    tokenizer, items = needs.tokenizer("gpt-oss"), body[key] + more
    choices = [body | {key: items[: starts[0]] + items[start:]} for start in starts]
    counts = [tokenizer.tokenize_chat(each).count for each in choices]
    for turns, tokens in enumerate(counts):
        fitted = fit(tokenizer, choices[0], tokens)
        assert (fitted.request, fitted.tokens, fitted.turns) == (choices[turns], tokens, turns)
        assert fitted.dropped == list(range(starts[0], starts[turns]))
        if turns:
            assert fit(tokenizer, choices[0], counts[turns - 1] - 1).request == choices[turns]
    with pytest.raises(UserError, match=rf"must stay takes {counts[-1]}: .* for the tools.* Shorten the tools"):
        fit(tokenizer, choices[0], counts[-1] - 1)


def shortest(messages):
    """What is left of the messages when all has gone that can."""
    tokenizer = needs.tokenizer("llama-3")
    while True:
        try:
            messages = fit(tokenizer, messages, tokenizer.tokenize_chat(messages).count - 1).request
        except UserError as error:
            assert "cannot fit" in str(error)
            return messages


def test_a_call_is_never_parted_from_its_result():
    interrupted = [CHAT[3], calls(ARGUMENTS), says("user", "Hurry"), says("tool", "4", tool_call_id="abc123XYZ")]
    assert shortest([*CHAT[1:3], *interrupted]) == interrupted
    with_text = says(
        "user", [{"type": "tool_result", "tool_use_id": "a", "content": "4"}, {"type": "text", "text": "Hurry"}]
    )
    turn = [CHAT[3], says("assistant", [{"type": "tool_use", "id": "a", "name": "b", "input": {}}]), with_text]
    assert shortest([*CHAT[1:3], *turn]) == turn


def test_instructions_stay_wherever_they_stand_and_a_greeting_may_go():
    later = says("system", "Now in French.")
    assert shortest([CHAT[0], CHAT[2], *CHAT[1:3], later, CHAT[3]]) == [CHAT[0], later, CHAT[3]]


def test_the_command_prints_the_request_and_says_what_it_dropped():
    request = {"model": "any", "messages": CHAT[:4], "tools": [TOOL], "temperature": 0.5}
    text, tokens = json.dumps(request, indent=4), needs.tokenizer("mistral-v3").tokenize_chat(request).count

    def ran(limit, *more):
        return run("cut", "-t", "mistral-v3", "--chat", "-n", limit, *more, input=text.encode())

    assert ran(tokens) == (0, text, "")
    shorter = ran(tokens - 1)
    assert shorter.json == request | {"messages": [CHAT[0], CHAT[3]]} == ran(tokens - 1, "--json").json["request"]
    assert shorter.errors.startswith(f"Dropped the oldest turn (messages 2 to 3): {tokens} tokens became")
    assert ran(20)[:2] == (1, "") and "for the tools" in ran(20).errors
    with pytest.warns(UserWarning, match="Dropped the oldest turn"):
        assert cut(request, tokens - 1, "mistral-v3", chat=True) == shorter.json
    example = needs.ROOT / "examples" / "request.json"
    assert run("cut", "-t", "llama-3", "--chat", "-n", 999, example).output == example.read_bytes().decode()
    assert "add --chat" in run("cut", "-t", "mistral-v3", "-n", 5, text).errors


def peak_of_fitting(turns):
    tokenizer, chat = needs.tokenizer("deepseek-v4"), [says("user", "a"), says("assistant", "b")] * turns
    tokenizer.tokenize_chat(chat)  # The first long chat imports its format and builds tables.
    return peak_memory(lambda: fit(tokenizer, chat[:-1], 10))


def test_memory_grows_in_proportion_to_the_turns():
    assert peak_of_fitting(1200) < 5 * peak_of_fitting(300)


def test_indentation_is_kept_unless_it_would_swamp_the_request():
    tokenizer, deep = needs.tokenizer("llama-3"), json.loads("[" * 90 + "0," * 20_000 + "0" + "]" * 90)
    for metadata, indent in ([0], 2), (deep, None):
        body = {"messages": [says("user", "Hi"), *MORE], "metadata": metadata}
        shortened = json.dumps(body | {"messages": MORE[1:]}, indent=indent) + "\n"
        assert fit(tokenizer, json.dumps(body).replace(",", ",\n", 1), 12).request == shortened
