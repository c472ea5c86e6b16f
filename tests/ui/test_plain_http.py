"""The HTTP routes as `curl` calls them. `gradio_client` would hide faults, because it fills in the defaults."""

import json

import httpx
import pytest

from devtools.running import serving
from tests.chat.samples import CHAT

from .pages import in_one_process

pytestmark = in_one_process
REQUEST = json.dumps({"messages": CHAT[:4]})


@pytest.fixture(scope="module")
def call(bare_environment):
    """Posts a list of arguments in order, or a dict of them by name. Returns the last event's name and data."""
    with (
        serving(environment=bare_environment(TOKENLOUPE_TOKENIZER="llama-4")) as app,
        httpx.Client(base_url=f"{app.url}/gradio_api/call", timeout=120, trust_env=False) as http,
    ):

        def post(route, arguments):
            by_name = isinstance(arguments, dict)
            posted = http.post(
                f"/v2/{route}" if by_name else f"/{route}", json=arguments if by_name else {"data": arguments}
            )
            if posted.is_client_error:
                return "error", posted.json()
            event, data = http.get(f"/{route}/{posted.json()['event_id']}").text.strip().splitlines()[-2:]
            return event.removeprefix("event: "), json.loads(data.removeprefix("data: "))

        yield post
        assert "Traceback" not in app.log.read_text()


def answer(call, route, *arguments):
    event, data = call(route, list(arguments))
    assert event == "complete", data
    return data[0]


def test_the_arguments_of_the_first_release_still_work(call):
    assert answer(call, "tokenize", "hello world", "llama-3")["ids"] == [15339, 1917]
    assert answer(call, "decode", [15339, 1917], "llama-3") == {"text": "hello world"}
    rows = answer(call, "leaderboard", ["cc100/fr"], "char/token", "meta")
    assert {(row["corpus"], row["measure"]) for row in rows} == {("cc100/fr", "char/token")}


def test_every_route_has_the_same_default_tokenizer(call):
    tokenized = answer(call, "tokenize", "hello world")
    assert tokenized["tokenizer"] == answer(call, "count", "hello world")[0]["tokenizer"] == "llama-4"
    assert answer(call, "decode", tokenized["ids"]) == {"text": "hello world"}
    assert answer(call, "prefix", "hello", "hello world")["tokenizer"] == "llama-4"
    assert answer(call, "cut", "hello world", "8k", None) == {"text": "hello world", "tokens": 2}
    assert answer(call, "leaderboard")[0]["measure"] == "b_tokens/g_bytes"
    assert call("count", {"text": "hello world"})[1][0][0]["tokens"] == 2


def test_a_request_is_cut_with_room_for_its_reply(call):
    messages = [{"role": role, "content": "Hi"} for role in ("user", "assistant", "user")]
    request = json.dumps({"messages": messages, "max_tokens": 100})
    result = answer(call, "cut", request, None, "llama-3", True, False, False, 112)
    assert (result["tokens"], result["reply"], result["dropped"]) == (11, 100, [0, 1])


def test_a_request_without_chat_gets_a_notice(call):
    for result in (answer(call, "cut", REQUEST, 5), answer(call, "count", REQUEST)[0]):
        (notice,) = result["notices"]
        assert "as plain JSON" in notice and "pass chat=true" in notice


def test_cost_and_compare(call):
    (row,) = answer(call, "cost", "hello world", ["llama-3"], False, 0, "1M", {"llama-3": [0.25]})
    assert (row["tokens"], row["usd"]) == (2, 0.5)
    assert [row["change"] for row in answer(call, "compare", ["one two", "one"])] == [0, -0.5]
    assert answer(call, "compare", None, None, '{"a": [1]}')[1]["text"] == '{"a":[1]}'


def test_an_unknown_name_does_not_hide_the_other_counts(call):
    unknown, known = answer(call, "count", "hello world", ["lama-3", "llama-3"])
    assert (unknown["tokens"], known["tokens"]) == (None, 2)
    assert "Did you mean llama-3" in unknown["error"]


@pytest.mark.parametrize(
    ("route", "arguments", "cause"),
    [
        ("tokenize", [], "needs the argument text"),
        ("cut", ["a"], "There is no limit to cut to"),
        ("cut", ["a", "many"], "'many' is not a number of tokens"),
        ("tokenize", [7], "The argument text is not valid"),
        ("decode", [[1], "llama-3", True], "was given 3 arguments"),
        ("decode", [[10**9]], "out of range"),
        ("count", ["a", None, False, True], "pass chat=true"),
        ("leaderboard", [["cc100/xx"]], "cc100/xx"),
        ("count", {"text": "a", "model": "gpt-4o"}, "no argument 'model'"),
        ("cut", {"text": "a"}, "There is no limit to cut to"),
        ("encode", ["a"], "no route 'encode'"),
        ("encode", {"text": "a"}, "no route 'encode'"),
    ],
)
def test_every_error_has_a_message(call, route, arguments, cause):
    event, data = call(route, arguments)
    assert event == "error" and cause in data["error"]
