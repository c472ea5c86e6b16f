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


def test_a_context_leaves_room_for_the_reply_and_n_does_not():
    request = {"messages": CHAT[:4], "max_tokens": 100}
    text, tokens = json.dumps(request), needs.tokenizer("llama-3").tokenize_chat(request).count

    def ran(*limits):
        return run("cut", "-t", "llama-3", "--chat", "--json", *limits, text)

    assert ran("-n", tokens).json["dropped"] == ran("--context", tokens + 100).json["dropped"] == []
    assert (
        ran("--context", tokens + 99).json["dropped"]
        == ran("--context", "1k", "-n", tokens - 1).json["dropped"]
        == [1, 2]
    )
    assert ran("--context", tokens + 99, "--finished").json["dropped"] == []
    assert (
        ran("--context", 100).status == 1
        and "with the 100 that it allows for the reply" in ran("--context", 100).errors
    )
    assert ran().status == run("cut", "--context", 5, "Hi").status == 2


def test_a_count_that_is_too_low_is_not_said_to_fit():
    request = {"messages": CHAT[:4], "previous_response_id": "a"}
    result = run("cut", "-t", "llama-3", "--chat", "--json", "--context", "8k", json.dumps(request))
    assert result.json["at_least"] and "may still be too long" in result.errors


def rounds_in(shape, number):
    id, result = f"call_{number}", f"{number} metres"
    if shape == "openai":
        call = {"id": id, "type": "function", "function": {"name": "get_tide", "arguments": "{}"}}
        return [says("assistant", None, tool_calls=[call]), says("tool", result, tool_call_id=id)]
    if shape == "anthropic":
        call = {"type": "tool_use", "id": id, "name": "get_tide", "input": {}}
        return [
            says("assistant", [call]),
            says("user", [{"type": "tool_result", "tool_use_id": id, "content": result}]),
        ]
    return [
        {"type": "reasoning", "summary": [], "encrypted_content": "x"},
        {"type": "function_call", "call_id": id, "name": "get_tide", "arguments": "{}"},
        {"type": "function_call_output", "call_id": id, "output": result},
    ]


@pytest.mark.parametrize("shape", ["openai", "anthropic", "responses"])
def test_an_agents_loop_loses_its_oldest_calls_with_their_results(shape):
    tokenizer, rounds = needs.tokenizer("llama-3"), [rounds_in(shape, number) for number in range(4)]
    choices = [[CHAT[3], *(item for later in rounds[start:] for item in later)] for start in range(4)]
    for start, choice in enumerate(choices):
        fitted = fit(tokenizer, CHAT[1:3] + choices[0], tokenizer.tokenize_chat(choice).count)
        assert (fitted.request, fitted.turns, fitted.rounds) == (choice, 1, start)
    assert "the oldest turn and the 3 oldest rounds of tool calls" in fitted.summary
    assert shortest(choices[0]) == choices[-1]


def test_the_users_latest_words_stay_even_beside_a_result():
    first, second, third = (rounds_in("anthropic", number) for number in range(3))
    first[1]["content"].append({"type": "text", "text": "Use feet."})
    assert shortest([CHAT[3], *first, *second, *third]) == [CHAT[3], *first, *third]
