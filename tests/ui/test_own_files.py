"""Uploading, choosing, keeping and deleting one's own tokenizers and corpora, in a browser."""

import io
import zipfile
from pathlib import Path

import psutil
import pytest
import tiktoken
from playwright.sync_api import expect
from tiktoken.load import load_tiktoken_bpe

from tests.needs import EXAMPLES
from tests.registry.publishers import publisher

from .pages import button, expect_count, file, in_one_process, pane, pick, set_text, unfold

pytestmark = [in_one_process, pytest.mark.usefixtures("uploads_removed")]
RANKS = EXAMPLES / "ranks.tiktoken"
DROP = """(target, [name, content]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([content], name));
    target.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def home_of(app):
    return Path(psutil.Process(app.pid).environ()["TOKENLOUPE_HOME"])


def own(page, name):
    return page.locator(f'[data-own="{name}"]:visible')


def expect_gone(page, name):
    expect(page.get_by_text(name).filter(visible=True)).to_have_text([])


def upload(page, chosen):
    page.get_by_label("Tokenizer files").locator("visible=true").set_input_files(chosen)


def test_options_are_fields_that_never_carry_over(visit, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    text, ranks = "it's the morning's train", load_tiktoken_bpe(str(RANKS))

    def count(pattern):
        return len(tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=ranks, special_tokens={}).encode(text))

    page = visit()
    set_text(page, text)
    unfold(page, "Your own tokenizer")
    upload(page, file("first.tiktoken", RANKS.read_bytes()))
    expect(page.get_by_role("alert")).to_contain_text("Set “Split pattern” to a regex")
    page.get_by_label("Split pattern").fill(apostrophes := r"'s| ?\w+|'")
    button(page, "Try again").click()
    expect_count(page, "upload:first.tiktoken", count(apostrophes))
    expect(own(page, "upload:first.tiktoken")).to_contain_text(f"Split pattern: {apostrophes}")

    upload(page, file("second.tiktoken", RANKS.read_bytes()))
    expect(page.get_by_label("Split pattern")).to_have_value("")
    button(page, "Dismiss").click()

    button(own(page, "upload:first.tiktoken"), "Options").click()
    expect(page.get_by_label("Split pattern")).to_have_value(apostrophes)
    page.get_by_label("Split pattern").fill("(")
    button(page, "Apply").click()
    expect(page.get_by_role("alert")).to_contain_text("regex")
    page.get_by_label("Split pattern").fill(".")
    button(page, "Apply").click()
    assert count(".") != count(apostrophes)
    expect_count(page, "upload:first.tiktoken", count("."))


def test_a_zip_is_kept_without_a_second_copy_and_then_removed_everywhere(visit, app):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for path in (EXAMPLES / "gpt2-pair").iterdir():
            archive.write(path, f"pair/{path.name}")
    others = set(home_of(app).rglob("merges.txt"))
    page = visit("?tab=leaderboard&c=sample/en")
    unfold(page, "Measure your own")
    unfold(page, "Upload a tokenizer")
    upload(page, file("pair.zip", packed.getvalue()))
    expect(page.locator("#measuring .tag", has_text="upload:pair.zip")).to_be_visible()
    button(page, "The selected corpora").click()
    button(page, "Measure").click()
    expect(page.locator('[data-tokenizer="upload:pair.zip"]')).to_be_visible()

    button(own(page, "upload:pair.zip"), "Keep").click()
    page.get_by_label("Name to keep it under").fill("llama-3")
    button(page, "Move to my registry").click()
    expect(page.get_by_role("alert")).to_contain_text("Choose another name")
    page.get_by_label("Name to keep it under").fill("kept-pair")
    button(page, "Move to my registry").dblclick()
    expect(page.locator('[data-tokenizer="kept-pair"]')).to_be_visible()
    expect_gone(page, "upload:pair.zip")
    assert [path.parent.parent.name for path in set(home_of(app).rglob("merges.txt")) - others] == ["kept-pair"]

    page.get_by_role("tab", name="Playground").click()
    button(page, "Add a tokenizer").click()
    pick(page.locator("[data-pane]").last.get_by_role("combobox"), "keptpa")
    expect(pane(page, "kept-pair").locator("[data-count]")).to_be_visible()
    expect(page.locator('#survey [data-bar="kept-pair"]')).to_be_visible()
    unfold(page, "Your own tokenizer")
    button(page, "Remove kept-pair").dblclick()
    button(page, "No").click()
    button(page, "Remove kept-pair").click()
    button(page, "Yes, remove").click()
    expect_gone(page, "kept-pair")
    expect(pane(page, "kept-pair")).to_have_count(0)
    page.get_by_role("tab", name="Leaderboard").click()
    expect(page.locator("#leaderboard tbody tr").first).to_be_visible()
    expect_gone(page, "kept-pair")
    assert set(home_of(app).rglob("merges.txt")) == others


def test_a_file_dropped_on_the_closed_fold_is_an_upload_in_every_browser_tab(visit):
    page = visit()
    set_text(page, "the cat")
    fold = page.locator("summary:visible", has_text="Your own tokenizer")
    fold.evaluate(DROP, ["dropped.json", (EXAMPLES / "words.json").read_text()])
    expect_count(page, "upload:dropped.json", 2)
    expect(page.locator("#text textarea")).to_have_value("the cat")

    other = page.context.new_page()
    other.goto(page.url)
    unfold(other, "Your own tokenizer")
    button(other, "Remove upload:dropped.json").click()
    button(other, "Yes, remove").click()
    expect(pane(page, "upload:dropped.json")).to_have_count(0)
    upload(other, file("second.json", (EXAMPLES / "words.json").read_bytes()))
    expect(page.locator('[data-own="upload:second.json"]')).to_be_attached()


def test_a_cancelled_upload_is_measured_later_and_deleted_for_good(visit, app):
    page = visit("?tab=leaderboard&c=sample/en")
    unfold(page, "Measure your own")
    fold = page.locator("#measuring")
    fold.get_by_label("Corpus files").set_input_files(file("later.csv", "id;q;a\n1;the cat;sat down\n2;a dog;ran\n"))
    fold.get_by_label("Column").fill("q")
    button(fold, "+ Another").click()
    page.keyboard.type("a")
    held = []
    page.route("**/add_corpus", lambda route: held.append(route), times=1)
    with page.expect_request("**/add_corpus"):
        button(page, "Measure").click()
    button(page, "Cancel").click()
    held[0].continue_()
    expect(page.get_by_text("Cancelled.")).to_be_visible()

    page.reload()
    unfold(page, "Measure your own")
    listed = fold.locator('[data-own^="upload:later.csv"]')
    expect(listed).to_contain_text("q + a")
    expect(listed).to_contain_text("4 documents")
    name = listed.get_attribute("data-own")
    listed.get_by_role("checkbox").check()
    button(page, "Measure").click()
    expect(page.get_by_text("On later.csv")).to_be_in_viewport()
    page.click(f'[data-tokenizer="llama-3"] [data-corpus="{name}"]')
    tokens = sum(len(publisher("llama-3").encode(text, True)) for text in ("the cat", "sat down", "a dog", "ran"))
    expect(page.locator("#evidence dt:text-is('Tokens') + dd")).to_have_text(str(tokens))

    button(fold, "Paste text").click()
    fold.get_by_label("Corpus text").fill("the ZZYZX cat\n")
    fold.locator("summary", has_text="Upload a tokenizer").click()
    upload(page, file("lossy.json", (EXAMPLES / "words.json").read_bytes()))
    expect(fold.locator(".tag", has_text="upload:lossy.json")).to_be_visible()
    button(page, "Measure").click()
    expect(page.locator("#corpora")).to_contain_text("pasted-")
    pasted = fold.locator('[data-own^="pasted-"]').last
    pasted_name = pasted.get_attribute("data-own")
    store = home_of(app) / "results.sqlite"
    assert b"ZZYZX" not in store.read_bytes()

    button(page, f"Delete {name}").dblclick()
    button(page, "Yes, delete").dblclick()
    expect_gone(page, "later.csv")
    button(page, f"Delete {pasted_name}").click()
    button(page, "Yes, delete").click()
    expect_gone(page, pasted_name)
    assert not list(home_of(app).rglob("later.csv"))


def test_a_picker_knows_models_by_their_usual_names(visit):
    page = visit()
    field = pane(page, "mistral-v3").get_by_role("combobox")
    for typed, first in [
        ("gemini-2.5-pro", "Uses the tokenizer gemma-3"),
        ("https://huggingface.co/org/name", "From the Hugging Face Hub"),
        ("smollm", "smollm"),
    ]:
        field.fill(typed)
        expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text(first)
    pick(field, "Llama-4-Scout-17B-16E")
    expect(pane(page, "mistral-v3")).to_have_count(0)
    expect(page.locator("[data-pane]").last).to_contain_text("llama-4")
