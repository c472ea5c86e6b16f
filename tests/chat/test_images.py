"""Images and other attachments. The expected counts are the worked examples of the providers' guides."""

import json
import socket

import pytest

from tests import needs
from tests.terminal import run
from tokenizers_registry import load
from tokenizers_registry.chat import read_request
from tokenizers_registry.chat.image_rules import image_rule
from tokenizers_registry.chat.request import Media
from tokenloupe.counting import fit

from .samples import TOOL, calls, picture, says, shows

SQUARE = picture(1024, 1024)
QUESTION = says("user", "What is it?")


def model(name):
    needs.tokenizer("o200k_base")
    return load(name)


@pytest.mark.parametrize(
    ("chat", "name", "size", "detail", "tokens"),
    [
        ("openai", "gpt-4o", (1024, 1024), "high", 765),
        ("openai", "openai/gpt-4.1-2025-04-14", (2048, 4096), "auto", 1105),
        ("openai", "gpt-4o", (4096, 8192), "low", 85),
        ("openai", "gpt-4o", (100, 100), "auto", 85 + 170),
        ("openai", "gpt-4o-mini", (1024, 1024), "auto", 2833 + 4 * 5667),
        ("openai", "GPT-5", (1024, 1024), "auto", 70 + 4 * 140),
        ("openai", "gpt-6-astra", (1024, 1024), "high", 1229),
        ("openai", "gpt-6-astra", (2048, 2048), "high", 3000),
        ("openai", "gpt-6-astra", (4096, 512), "high", 2458),
        ("openai", "gpt-6-astra", (2048, 2048), "auto", 4916),
        ("openai", "gpt-5.4", (2048, 2048), "auto", 3000),
        ("openai", "gpt-5-nano", (1800, 2400), "auto", 1452 * 1.5),
        ("claude-4.5", "", (200, 200), "auto", 64),
        ("claude-4.5", "", (1000, 1000), "auto", 1296),
        ("claude-4.5", "", (1920, 1080), "auto", 1560),
        ("claude-4.5", "", (1080, 1920), "auto", 1560),
        ("claude-4.7", "", (1920, 1080), "auto", 2691),
        ("claude-sonnet-5", "", (3840, 2160), "auto", 4784),
        ("gemini", "gemini-3.5-flash", None, "auto", 1120),
        ("gemini", "Gemini 3", None, "low", 280),
        ("gemini", "gemini-2.5-pro", None, "low", 64),
    ],
)
def test_each_providers_rule(chat, name, size, detail, tokens):
    assert image_rule(chat, name).tokens(Media(0, "image", "", size, detail)) == tokens


def test_a_model_that_the_guide_lacks_has_no_rule_or_an_assumed_one():
    assert [image_rule("openai", name) for name in ("gpt-4", "gpt-35-turbo", "o3-mini", "o200k_base")] == [None] * 4
    assert "is assumed" in image_rule("openai", "gpt-6-luna").notice


@pytest.mark.parametrize("format", ["PNG", "JPEG", "GIF", "WEBP"])
def test_the_size_is_read_from_each_format(format):
    (media,) = read_request([shows(picture(300, 20, format))], False, []).media
    assert media.size == (300, 20)


@pytest.mark.parametrize(
    "body",
    [
        [shows(SQUARE)],
        [QUESTION | {"images": [SQUARE]}],
        [shows("<image 1024x1024, 2 kB, #0123abcd>")],
        {
            "input": [
                says(
                    "user",
                    [
                        {"type": "input_text", "text": "What is it?"},
                        {"type": "input_image", "image_url": f"data:image/png;base64,{SQUARE}"},
                    ],
                )
            ]
        },
        [
            says(
                "user",
                [
                    {"type": "image", "source": {"type": "base64", "data": SQUARE}},
                    {"type": "text", "text": "What is it?"},
                ],
            )
        ],
        {
            "contents": [
                {"parts": [{"inline_data": {"mime_type": "image/png", "data": SQUARE}}, {"text": "What is it?"}]}
            ]
        },
        [says("user", [{"text": "What is it?"}, {"image": {"format": "png", "source": {"bytes": SQUARE}}}])],
        [
            {
                "role": "user",
                "parts": [
                    {"type": "text", "content": "What is it?"},
                    {"type": "blob", "modality": "image", "content": SQUARE},
                ],
            }
        ],
    ],
    ids=["openai", "ollama", "placeholder", "responses", "anthropic", "gemini", "converse", "opentelemetry"],
)
def test_an_image_is_a_part_of_its_own_in_every_shape(body):
    gpt = model("gpt-4o")
    result = gpt.tokenize_chat(body)
    assert result.count == gpt.tokenize_chat([QUESTION]).count + 765 == sum(part.tokens for part in result.parts)
    assert ("image", 0, 765) in result.parts and not result.is_too_low


def test_an_image_in_a_tools_result_is_counted_and_leaves_the_tools_costs_alone():
    gpt, image = model("gpt-4o"), {"type": "image", "source": {"type": "base64", "data": SQUARE}}

    def answered(*content):
        result = says("user", [{"type": "tool_result", "content": list(content)}])
        return gpt.tokenize_chat({"messages": [QUESTION, calls({}), result], "tools": [TOOL]})

    assert ("image", 2, 765) in answered(image).parts
    assert (answered(image).count, answered(image).tool_costs) == (answered().count + 765, answered().tool_costs)
    assert answered({"type": "document", "source": {"type": "base64", "data": SQUARE}}).count == answered().count


def test_an_encoding_takes_the_rule_of_the_requests_model():
    assert ("image", 0, 630) in model("o200k_base").tokenize_chat({"model": "gpt-5", "messages": [shows(SQUARE)]}).parts


def test_geminis_resolution_is_that_of_the_part_or_else_of_the_request():
    needs.tokenizer("gemma-4")
    image = {"inlineData": {"mimeType": "image/png", "data": SQUARE}}
    parts = [image, image | {"mediaResolution": {"level": "MEDIA_RESOLUTION_ULTRA_HIGH"}}]
    body = {"contents": [{"parts": parts}], "generationConfig": {"mediaResolution": "MEDIA_RESOLUTION_LOW"}}
    assert ("image", 0, 280 + 2240) in load("gemini-3.5-flash").tokenize_chat(body).parts


@pytest.mark.parametrize(
    ("name", "message", "notice"),
    [
        ("gpt-4o", shows("http://127.0.0.1:7969/a.png"), "the image of message 1. A link"),
        ("gpt-4o", shows(SQUARE[:10]), "not a PNG, JPEG, GIF or WebP"),
        ("gpt-4o", shows("é"), "not a PNG, JPEG, GIF or WebP"),
        ("llama-3", shows(SQUARE), "No rule for images is known for llama-3"),
        (
            "gpt-4o",
            says("user", ["What is it?", {"type": "input_audio", "input_audio": {"data": "AA"}}]),
            "the audio of",
        ),
        ("gpt-4o", says("user", ["What is it?", {"type": "file", "file": {"file_id": "f"}}]), "the file of message 1"),
    ],
)
def test_what_cannot_be_counted_makes_the_rest_a_lower_bound(name, message, notice, monkeypatch):
    tokenizer = model(name)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("Nothing may be fetched."))
    result = tokenizer.tokenize_chat([message])
    assert result.count == tokenizer.tokenize_chat([QUESTION]).count
    assert result.is_too_low and result.to_dict()["at_least"] and notice in " ".join(result.notices)


def test_a_cut_request_keeps_its_images():
    gpt, chat = model("gpt-4o"), [shows(SQUARE), says("assistant", "Black."), shows(picture(10, 10), detail="low")]
    assert json.loads(fit(gpt, json.dumps(chat), 200).request) == chat[2:]


def test_images_are_priced_and_a_lower_bound_is_never_said_to_fit(tmp_path):
    plain = model("gpt-4o").tokenize_chat([QUESTION]).count

    def priced(message, *how):
        (tmp_path / "a.jsonl").write_text(json.dumps({"messages": [message]}))
        (row,) = run("cost", "-t", "gpt-4o", "--chat", "--json", *how, tmp_path / "a.jsonl").json
        return row["tokens"], row["fits"], row.get("at_least")

    for how in [], ["-c"]:
        assert priced(shows(SQUARE), *how) == (plain + 765, True, None)
        assert priced(shows("https://example.com/a.png"), *how) == (plain, None, True)
    redacted = says("user", [{"type": "redacted_thinking"}, {"type": "text", "text": "What is it?"}])
    assert priced(redacted, "-c") == (plain, None, True)


@pytest.mark.parametrize(
    ("name", "message", "status"),
    [("gpt-4o", shows("https://example.com/"), 1), ("gpt-4o", shows(SQUARE), 0), ("gemini-2.5-pro", QUESTION, 0)],
)
def test_a_budget_is_not_passed_by_a_request_with_something_of_unknown_size(name, message, status):
    model(name)
    budget = run("count", "-t", name, "--chat", "--budget", "1k", "--text", json.dumps([message]))
    assert budget.status == status
    assert ("may be over the budget" in budget.errors) == (message != shows(SQUARE))
