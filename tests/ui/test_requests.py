"""The Playground's Chat mode: editing a request, and seeing where its tokens go."""

import json
import re
from urllib.parse import quote, unquote

import pytest
from playwright.sync_api import expect

from tests import needs
from tests.chat.samples import ARGUMENTS, TOOL, agent, picture, says, shows
from tests.registry.publishers import mistral_tokenizer
from tokenizers_registry import load

from .pages import MARKUP, button, clipboard, expect_count, file, in_one_process, modes, pane

pytestmark = in_one_process
# Parsing this in a browser and writing it again would turn 1.0 into 1.
REQUEST = {"messages": agent(ARGUMENTS | {"depth": 1.0})[:-1], "tools": [TOOL], "temperature": 0.0}


def mistrals_count(request):
    from mistral_common.protocol.instruct.request import ChatCompletionRequest

    theirs = mistral_tokenizer(needs.tokenizer("mistral-v3").source.path)
    return len(theirs.encode_chat_completion(ChatCompletionRequest.from_openai(**request)).tokens)


def lit(scope):
    return scope.locator('.main [data-chosen="true"]')


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+v")


def view(page, name):
    return button(page.get_by_role("group", name="Edit the request as"), name)


@pytest.fixture
def page(visit):
    page = visit("?tab=playground&t=mistral-v3&t=llama-3")
    page.locator("[data-count]").first.wait_for()
    button(modes(page), "Chat").click()
    return page


def test_a_request_in_the_wrong_place_is_shown_the_way_on(page):
    button(modes(page), "Text").click()
    page.get_by_label("Text to tokenize").fill(json.dumps(REQUEST))
    expect(page.get_by_text("counted as plain JSON")).to_be_visible()


def test_a_pasted_request_is_edited_as_messages_and_nothing_else_changes(page):
    text = json.dumps(REQUEST, indent=1, ensure_ascii=False)
    button(page, "Paste a request").click()
    paste(page, text)
    expect_count(page, "mistral-v3", mistrals_count(REQUEST))

    view(page, "Messages").click()
    page.get_by_label("Message 4", exact=True).fill(MARKUP)
    edited = text.replace("Tide in Brest?", MARKUP)
    expect_count(page, "mistral-v3", mistrals_count(json.loads(edited)))
    button(page, "1 tool: get_tide").click()
    expect(page.get_by_label("The request as JSON")).to_have_value(edited)

    page.get_by_label("The request as JSON").press_sequentially("oops")
    expect(pane(page, "mistral-v3").get_by_role("alert")).to_contain_text("must be JSON")
    view(page, "Messages").click()
    expect(page.get_by_text("can be edited as messages")).to_be_visible()
    expect(view(page, "JSON")).to_have_attribute("aria-pressed", "true")
    button(page, "Undo").click()
    expect(page.get_by_label("Message 4", exact=True)).to_have_value("Tide in Brest?")


def test_what_is_pasted_into_a_message_is_its_text_until_the_user_says_otherwise(page):
    page.get_by_label("Message 2", exact=True).clear()
    paste(page, data := '[{"name":"Ann","role":"admin"}]')
    messages = [says("system", "You answer in one sentence."), says("user", data)]
    expect_count(page, "mistral-v3", mistrals_count({"messages": messages}))

    page.get_by_label("Message 2", exact=True).clear()
    paste(page, broken := '{"messages": [{"role": "user", "content": "Hi"},]}')
    button(page, "Use it as the request").click()
    expect(page.get_by_label("The request as JSON")).to_have_value(broken)
    expect(pane(page, "mistral-v3").get_by_role("alert")).to_contain_text("line 1")


def test_every_providers_body_has_the_same_count_and_tool_costs(page):
    mistral = pane(page, "mistral-v3")
    button(page, "Tools").click()
    view(page, "JSON").click()
    request = json.loads(page.get_by_label("The request as JSON").input_value())
    count, tools = mistrals_count(request), request["tools"]
    without = {tool["function"]["name"]: [each for each in tools if each is not tool] for tool in tools}
    costs = sorted((count - mistrals_count(request | {"tools": rest}), name) for name, rest in without.items())
    for shape in ("Anthropic", "Responses", "Gemini"):
        button(page, shape).click()
        expect(mistral.get_by_text("Read as a request")).to_contain_text(shape)
        expect(mistral.locator("[aria-busy=false] .tool-costs .bar")).to_have_text(
            [f"{name}{tokens}" for tokens, name in reversed(costs)]
        )
        if shape != "Gemini":  # Its calls have no ids.
            expect_count(page, "mistral-v3", count)


def test_a_request_is_made_to_fit_and_undo_brings_it_back(page):
    mistral = pane(page, "mistral-v3")
    button(page, "Too long").click()
    view(page, "JSON").click()
    messages = json.loads(page.get_by_label("The request as JSON").input_value())["messages"]
    # Mistral moves the system prompt to the last user's message, so each prompt rewrites the one before.
    expect(mistral.locator(".cache")).to_contain_text("falls short in 2 of 2 turns")
    expect(pane(page, "llama-3").locator(".cache")).to_contain_text("nothing is lost")

    size = mistrals_count({"messages": messages[:1] + messages[3:]})
    page.get_by_label("Context size").fill(str(size))
    expect(mistral.locator("[data-context]")).to_contain_text(f" of {size}")
    button(mistral, "Make it fit").click()
    expect(mistral.locator(".gauge")).to_contain_text(f"{size} of {size}100%, 0 left")
    button(mistral, "Undo").click()
    expect_count(page, "mistral-v3", mistrals_count({"messages": messages}))
    expect(mistral.get_by_text("Dropped")).to_be_hidden()


def test_a_record_opens_at_its_cut_and_the_gauge_counts_all_of_it(visit):
    record = [says("user", "Hi"), says("assistant", "one two three")]
    input = {"mode": "chat", "text": json.dumps(record), "finished": True, "trained": True, "max_length": 12}
    page = visit(f"?t=llama-3#input={quote(json.dumps(input | {'context': '12'}))}")
    expect(page.locator(".verdict")).to_have_text("cut to fit, from 15")
    expect(page.locator(".gauge")).to_contain_text("3 over")
    expect(page.get_by_text("The cut takes 3 of the 4 trained tokens")).to_be_visible()
    expect(lit(page).first).to_have_text("one")


def test_the_bar_fills_the_context_and_a_click_lights_a_part(page):
    page.locator('[data-part="file"]').set_input_files(file("request.json", json.dumps(REQUEST)))
    mistral, count = pane(page, "mistral-v3"), mistrals_count(REQUEST)
    page.get_by_label("Context size").fill("8,192")
    expect(mistral.locator("[data-context]")).to_have_text(f"{count} of 8,192")
    assert sum(map(int, mistral.locator('.totals :not([data-kind="trained"]) > b').all_text_contents())) == count
    page.get_by_label("Context size").fill("100")
    expect(mistral).to_contain_text(f"{count - 100} over")
    page.get_by_label("Context size").fill("lots")
    expect(page.get_by_text("Type a number of tokens")).to_be_visible()
    expect(mistral.locator("[data-context]")).to_have_count(0)

    mistral.get_by_role("button", name="message 4, user").click()
    assert "".join(lit(mistral).all_text_contents()) == "Tide in Brest?"
    mistral.locator('.totals [data-kind="user"]').click()
    assert "".join(lit(mistral).all_text_contents()) == " user 깰Tide in Brest?"
    mistral.locator('.totals [data-kind="user"]').click()
    expect(mistral.locator("[data-chosen]")).to_have_count(0)
    button(modes(page), "Text").click()
    expect(mistral.locator(".parts")).to_be_hidden()


def test_a_finished_conversation_shows_what_is_trained_and_survives_a_link_and_a_reload(page, visit):
    view(page, "JSON").click()
    page.get_by_label("The request as JSON").fill(json.dumps([says("user", "😀 Hi")], ensure_ascii=False))
    view(page, "Messages").click()
    button(page, "Add a message").click()
    page.keyboard.type("Hello")
    expect(pane(page, "mistral-v3").get_by_role("alert")).to_contain_text("as finished")
    page.get_by_label("Finished conversation").check()
    page.get_by_label("Show what the assistant is trained on").check()
    page.get_by_label("Context size").fill("2k")
    button(page, "Copy link").click()
    linked = visit(clipboard(page))
    page.reload()
    for each in (page, linked):
        expect(lit(pane(each, "llama-3"))).to_have_text(["Hello", "<|eot_id|>"])
        expect(lit(pane(each, "mistral-v3"))).to_have_text([" Hello", "</s>"])
        expect(pane(each, "llama-3").locator("[data-context]")).to_contain_text(" of 2,000")
        expect(each.get_by_label("Finished conversation")).to_be_checked()


def test_images_are_counted_and_cut_without_their_data_in_the_editor_or_the_link(page, visit):
    pytest.importorskip("ctok")
    formats = [
        ("PNG", {}),
        ("JPEG", {}),
        ("GIF", {}),
        ("WEBP", {}),
        ("WEBP", {"lossless": True}),
        ("WEBP", {"xmp": b"a"}),
    ]
    images = [shows(picture(1000 + number, 600, format, **how)) for number, (format, how) in enumerate(formats)]
    as_text = says("assistant", picture(8, 8))
    request = {"model": "claude-haiku-4-5", "max_tokens": 1024, "messages": [*images[:-1], as_text, images[-1]]}
    count = load("claude-haiku-4-5").tokenize_chat(request).count
    button(page, "Paste a request").click()
    paste(page, json.dumps(request))
    editor = page.get_by_label("The request as JSON")
    expect(pane(page, "llama-3").locator(".figures")).to_contain_text("at least")
    assert re.findall(r"base64,<image (\d+)x600", editor.input_value()) == [str(1000 + number) for number in range(6)]
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.press("ControlOrMeta+c")
    assert clipboard(page) == json.dumps(request)

    button(page, "Open a pane for claude-haiku-4-5").click()
    expect_count(page, "claude-3", count)
    claude = pane(page, "claude-3")
    expect(claude.locator('.totals [data-kind="image"]')).to_have_text(f"images {6 * 36 * 22:,}")
    expect(claude.locator("[data-context]")).to_contain_text("+ 1,024 for the reply, of 200,000")
    expect(page.get_by_text("This request is for")).to_be_hidden()
    page.reload()
    page.get_by_label("Context size").fill("2000")
    expect(pane(page, "llama-3").locator(".gauge")).to_contain_text("not certain to fit")
    button(claude, "Make it fit").click()
    button(claude.locator(".fitted"), "Copy").click()
    assert json.loads(clipboard(page)) == request | {"messages": images[-1:]}
    with page.expect_download() as download:
        button(claude, "Download").click()
    assert download.value.path().read_text() == clipboard(page)

    button(page, "Copy link").click()
    link = clipboard(page)
    assert images[-1]["content"][1]["image_url"]["url"][-40:] not in unquote(link)
    linked = visit(link[link.index("?") :])
    expect_count(linked, "claude-3", load("claude-haiku-4-5").tokenize_chat(images[-1:]).count)
    expect(linked.get_by_text("only placeholders")).to_be_visible()
