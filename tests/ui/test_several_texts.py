"""The Playground compares several texts, and links, reloads and Undo keep them all."""

import json
import tarfile
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests import needs
from tests.registry.publishers import publisher
from tokenloupe.corpora import open_corpus
from tokenloupe.ui.calls.texts import translations

from .pages import MARKUP, button, clipboard, expect_text, file, in_one_process, modes, pick
from .visitor import Visitor

pytestmark = in_one_process
BOTH = ["llama-3", "mistral-v3"]


def editors(page):
    return page.locator(".text-card textarea:visible")


def texts_of(page):
    return editors(page).evaluate_all("boxes => boxes.map(box => box.value)")


def expect_texts(page, texts, tokenizers=BOTH):
    """Waits for the publishers' counts, in a pane for each pair of a text and a tokenizer."""
    counts = [f"{len(publisher(name).encode(text, False)):,}" for text in texts for name in tokenizers]
    expect(page.locator("[data-pane] [data-count]")).to_have_text(counts)
    expect(page.locator(".comparison td b")).to_have_text(counts)
    assert texts_of(page) == texts


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+a")
    page.keyboard.press("Control+v")


def test_versions_formats_and_languages(visit):
    page = visit("?t=llama-3&t=mistral-v3#text=Please%20be%20very%20brief")
    expect_text(page, "llama-3", "Please be very brief")
    assert not page.evaluate("performance.getEntriesByType('resource').filter(it => it.name.includes('/texts/'))")
    button(page, "Add a version").click()
    expect(editors(page).nth(1)).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.type("Be brief")
    versions = ["Please be very brief", "Be brief"]
    expect_texts(page, versions)
    expect(page.locator("[data-pane] .change")).to_have_text(["−50% (2 fewer)"] * 2)
    page.get_by_role("button", name="Remove this pane").nth(3).click()
    expect_texts(page, versions, ["llama-3"])

    editors(page).nth(1).focus()
    paste(page, '[{"name": "Zoë", "age": 7}]')
    button(page, "Other formats").click()
    indented = json.dumps([{"name": "Zoë", "age": 7}], ensure_ascii=False, indent=2)
    formats = [
        indented,
        '[{"name":"Zoë","age":7}]',
        "- name: Zoë\n  age: 7",
        "[1]{name,age}:\n  Zoë,7",
        "name,age\nZoë,7",
    ]
    expect_texts(page, formats, ["llama-3"])
    button(page.locator(".text-card").nth(2), "Copy").click()
    assert clipboard(page) == formats[2]
    button(page, "Copy link").click()
    link = clipboard(page)

    button(page, "Other languages").click()
    expect(page.locator("[data-credit]")).to_contain_text("model-written")
    pick(page.get_by_role("combobox", name="Add a language"), "germ")
    expect(editors(page).last).to_have_value("Der Zug verlässt den Bahnhof um sieben Uhr morgens.")
    button(page, "Another sentence").click()
    expect(editors(page).last).to_have_value("Meine Schwester hat drei Äpfel und ein Brot gekauft.")
    english, *_, german = texts = texts_of(page)
    times = len(publisher("llama-3").encode(german, False)) / len(publisher("llama-3").encode(english, False))
    expect(page.locator("[data-pane] .change").last).to_have_text(f"{times:.1f}× English")

    page.reload()
    expect_texts(page, texts, ["llama-3"])
    for _ in range(5):
        button(page, "Undo").click()
    expect_texts(page, versions, ["llama-3"])
    page.evaluate("link => location.href = link", link)
    expect_texts(page, formats, ["llama-3"])
    expect(page.locator(".text-card h2")).to_have_text(["JSON", "Minified JSON", "YAML", "TOON", "CSV"])
    expect(page.locator(".comparison")).to_contain_text("CSV has no types")


def test_undo_brings_typing_back_and_stays_in_its_mode(visit):
    page = visit("?t=llama-3#text=")
    box = page.locator("#text textarea")
    expect_text(page, "llama-3", "")
    box.press_sequentially("typed")
    request = '{"messages": [{"role": "user", "content": "Hi"}]}'
    paste(page, request)
    button(page, "Open it in Chat").click()
    expect(page.locator(".flow.main")).to_contain_text("<|start_header_id|>user")
    button(page, "Undo").click()
    expect(button(page, "Undo")).to_be_disabled()
    expect(button(modes(page), "Chat")).to_have_attribute("aria-pressed", "true")
    button(modes(page), "Text").click()
    expect(box).to_have_value(request)
    button(page, "Undo").click()
    expect(box).to_have_value("typed")


@pytest.mark.wide
def test_several_texts_from_a_link_and_from_files(visit):
    page = visit("?t=llama-3&t=mistral-v3#" + "&".join(f"text={'a%26' * size}" for size in range(7)))
    expect_texts(page, ["a&" * size for size in range(6)])
    expect(page.get_by_role("alert")).to_contain_text("7 texts")
    expect(page.locator(".change")).to_have_count(0)
    expect(button(page, "Add a version")).to_be_disabled()
    page.get_by_role("button", name="Remove this text").first.click()
    expect_texts(page, ["a&" * size for size in range(1, 6)])

    long = "a long text " * 2000
    page.get_by_label("Text file").set_input_files([file("short.txt", "short"), file(MARKUP, long)])
    expect(page.locator(".text-card h2")).to_have_text(["short.txt", MARKUP])
    page.locator(".text-card .cm-content").press("Control+End")
    page.keyboard.type("end")
    expect_texts(page, ["short", long + "end"])
    button(page, "Back to one text").click()
    expect_text(page, "llama-3", long + "end")
    expect(page.locator(".comparison")).to_be_hidden()


@pytest.mark.wide
def test_both_counts_are_on_a_phones_first_screen(visit, public_app):
    page = visit(public_app.url, [public_app.url], viewport={"width": 360, "height": 600})
    expect(page.locator("[data-count]")).to_have_count(2)
    for count in page.locator("[data-count]").all():
        expect(count).to_be_in_viewport(ratio=1)


@pytest.mark.wide
def test_the_drafts_that_an_earlier_release_stored_open(visit, app):
    page = visit("?t=llama-3")
    options = {"pair": None, "add_special": False, "plain_special": False, "max_length": None}
    first = {"mode": "text", "text": "older", "chat": {"text": "[]"}, "ids": "", "idsFrom": "", "idsAreOlder": True}
    first |= {**options, "truncation": "longest_first"}
    key = f"tokenloupe drafts 1 {app.url}/"
    versions = [{"id": name, "isEdited": True, "item": f"{key} {name}"} for name in "ab"]
    stored = {key: {"at": 1, "versions": versions}, f"{key} a": first, f"{key} b": first | {"text": "newer"}}
    page.goto(f"{app.url}/loupe/static/icon.svg")
    script = "items => { sessionStorage.clear(); for (const key in items) sessionStorage[key] = items[key] }"
    page.evaluate(script, {name: json.dumps(value) for name, value in stored.items()})
    page.goto(f"{app.url}/?t=llama-3")
    expect(page.locator("#text textarea")).to_have_value("newer")
    page.reload()
    button(page, "Undo").click()
    expect(page.locator("#text textarea")).to_have_value("older")


@pytest.mark.wide
def test_flores_gives_the_same_line_in_every_language():
    with tarfile.open(needs.need_mirror() / "corpora" / "flores200_dataset.tar.gz") as archive:
        english, burmese = (
            archive.extractfile(f"./flores200_dataset/dev/{code}.dev").read().decode().split("\n")
            for code in ("eng_Latn", "mya_Mymr")
        )
    found = translations(SimpleNamespace(corpus=open_corpus), languages=["Burmese"])
    assert found["texts"]["Burmese"] == burmese[english.index(found["texts"]["English"])]
    assert "CC BY-SA" in found["credit"]


def test_what_cannot_be_compared_is_explained(app):
    visitor = Visitor(app.url)
    assert "line 1, column 8" in visitor.call("other_formats", text='{"a": 1]')["error"]
    assert "no sentences in" in visitor.call("translations", languages=["Klingon"])["error"]
