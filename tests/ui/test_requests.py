"""The Playground's Chat mode: editing a request, and seeing where its tokens go."""

import json

import pytest
from playwright.sync_api import expect

from tests import needs
from tests.chat.samples import ARGUMENTS, TOOL, agent, says
from tests.registry.publishers import mistral_tokenizer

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


def view(page, name):
    return button(page.get_by_role("group", name="Edit the request as"), name)


@pytest.fixture
def page(visit):
    page = visit("?tab=playground&t=mistral-v3&t=llama-3")
    page.locator("[data-count]").first.wait_for()
    button(modes(page), "Chat").click()
    return page


def test_a_request_in_the_wrong_place_is_shown_the_way_on(page):
    button(page, "Example with tools").click()
    refused = pane(page, "llama-3").get_by_role("alert")
    expect(refused.get_by_role("button")).to_have_text(["Use qwen3", "Use gpt-oss"])
    # Both need a download, which this server cannot make.
    page.route("**/call/pane", lambda route: route.abort())
    button(refused, "Use qwen3").click()
    expect(pane(page, "qwen3").get_by_role("alert").get_by_role("button")).to_have_text(["Retry"])

    page.unroute("**/call/pane")
    button(modes(page), "Text").click()
    page.get_by_label("Text to tokenize").fill(json.dumps(REQUEST))
    expect(page.get_by_text("counted as plain JSON")).to_be_visible()


def test_a_pasted_request_is_edited_as_messages_and_nothing_else_changes(page):
    text = json.dumps(REQUEST, indent=1, ensure_ascii=False)
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.get_by_label("Message 1", exact=True).press("ControlOrMeta+v")
    expect_count(page, "mistral-v3", mistrals_count(REQUEST))
    expect(pane(page, "llama-3").get_by_role("alert")).to_contain_text("no published layout for tools")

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
    expect(page.get_by_label("Message 2", exact=True)).to_have_value("Why is the sky blue?")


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
