"""The Vocabulary tab's checks and under-trained tokens, and that its results go with what they were made from."""

import pytest
from playwright.sync_api import expect

from tests.servers import publish
from tests.shipping.models import Models
from tests.shipping.test_untrained import INPUT, PLANTED, pushed_one_way, with_weights

from .pages import button, file, in_one_process, pick, unfold
from .visitor import Visitor

pytestmark = [in_one_process, pytest.mark.usefixtures("uploads_removed")]


def test_findings_and_under_trained_tokens_of_a_hub_model(visit, hub, public_app, tmp_path):
    folder = Models(tmp_path).save(eos_token="<|last|>", pad_token="<|last|>", stops=[])
    with_weights(folder, {INPUT: pushed_one_way(PLANTED)})
    publish(hub, "org/tuned", {path.name: path.read_bytes() for path in folder.iterdir()})
    page = visit("?tab=vocabulary&t=org/tuned")
    expect(page.locator(".check-result")).to_have_text("1 error, and 1 warning.")
    expect(page.locator("#findings").get_by_text("ends the assistant's turn with <|close|>")).to_be_visible()
    expect(page.locator("#suspects")).to_contain_text("MB of embeddings from org/tuned")
    button(page, "Rank under-trained tokens").click()
    expect(page.locator(".suspects li")).to_have_count(3)
    page.reload()
    expect(page.locator(".suspects li")).to_have_count(3)
    pick(page.get_by_role("combobox", name="Tokenizer", exact=True), "mistrl-v1")
    button(page, "Use mistral-v1").click()
    expect(page.locator(".check-result")).to_contain_text("No fault was found in what could be checked")
    expect(page.locator(".suspects")).to_have_count(0)
    expect(page.locator(".vocabulary .headline")).to_contain_text("mistral-v1 has 32,000 entries. Of those, ")
    expect(page.locator(".unchecked ul")).to_be_hidden()
    expect(page.locator(".unchecked ul")).not_to_contain_text("stop_token")

    stranger = Visitor(public_app.url)
    assert stranger.call("vocabulary_facts", tokenizer="org/tuned")["weights"] == ""
    assert "reads no model's weights" in stranger.post("start_ranking_untrained", tokenizer="org/tuned").text


def test_a_run_waits_for_a_pick_and_never_falls_back_on_the_choice_before(visit):
    page = visit("?tab=vocabulary&t=mistral-v1")
    field, held = page.get_by_role("combobox", name="Corpus", exact=True), []
    field.fill("sample/de")
    button(page, "Count unused entries").click()
    expect(page.get_by_text("“sample/de” was typed but not chosen")).to_be_visible()

    page.route("**/search_names*", lambda route: held.append(route))
    with page.expect_request("**/search_names*"):
        pick(field, "SAMPLE/ZH")
    button(page, "Count unused entries").click()
    held[0].continue_()
    expect(page.locator("#suspects")).to_contain_text("never used in sample/zh")


def test_results_outlast_a_reload_but_not_their_upload(visit):
    page = visit("?tab=vocabulary")
    tab, outcome = page.locator(".vocabulary"), page.locator(".diff-panel .outcome")
    chosen = page.get_by_role("combobox", name="Tokenizer", exact=True)
    entries = "[UNK]\nThe\nthe\na\n"

    def upload(name, content):
        tab.get_by_label("Tokenizer files").set_input_files(file(name, content))
        expect(chosen).to_have_value(f"upload:{name}")

    unfold(tab, "Your own tokenizer")
    upload("other.txt", entries)
    upload("own.txt", entries)
    pick(page.get_by_label("Tokenizer to compare with"), "upload:other.txt")
    pick(page.get_by_label("Corpus to compare on"), "sample/zh")
    button(tab, "Compare").click()
    expect(outcome).to_contain_text("texts, sample/zh.")
    pick(page.get_by_role("combobox", name="Corpus", exact=True), "sample/en")
    button(page, "Count unused entries").click()
    expect(button(page, "Browse them")).to_be_visible()
    page.reload()
    expect(outcome).to_contain_text("texts, sample/zh.")
    expect(page.get_by_label("Corpus to compare on")).to_have_value("sample/zh")

    unfold(tab, "Your own tokenizer")
    row = tab.locator('[data-own="upload:other.txt"]')
    button(row, "Options").click()
    row.get_by_label("Lower-case").select_option(label="Yes")
    button(row, "Apply").click()
    expect(outcome).to_contain_text("upload:other.txt differ on")
    expect(outcome).not_to_contain_text("sample/zh")

    expect(button(page, "Browse them")).to_be_visible()
    button(tab, "Remove upload:own.txt").click()
    button(page, "Yes, remove").click()
    expect(chosen).to_have_value("llama-3")
    upload("own.txt", entries + "more\n")
    expect(page.locator("#fact-sheet")).to_contain_text("5 ids")
    expect(button(page, "Browse them")).to_be_hidden()
