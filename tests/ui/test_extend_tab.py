import json
import zipfile

import pytest
import tokenizers
from playwright.sync_api import expect

from tests.needs import SAMPLE
from tests.registry.publishers import publisher
from tokenizers_registry import load
from tokenloupe.ui.calls.library import own_files
from tokenloupe.ui.calls.train import ranking, runs
from tokenloupe.ui.calls.train.listing import list_trained
from tokenloupe.ui.server import limits
from tokenloupe.ui.server.gateway import Gateway
from tokenloupe.ui.server.jobs import Job, Jobs, StoppedError
from tokenloupe.ui.server.made_from import MadeFrom

from .pages import button, in_one_process, unfold


@in_one_process
@pytest.mark.usefixtures("uploads_removed")
def test_a_link_sets_up_an_extension_whose_folder_downloads(visit):
    page = visit("?tab=train&mode=extend&t=mistral-v1&c=sample/hi")
    expect(button(page, "Extend")).to_be_enabled()
    page.get_by_label("New tokens").fill("80")
    unfold(page, "Options")
    page.get_by_role("textbox", name="Special tokens").fill("<|mine|>")
    page.reload()
    button(page, "Extend").click()
    expect(page.locator("#trained .headline")).to_contain_text("With 80 new tokens, mistral-v1 takes")
    expect(page.locator("#trained .headline")).to_contain_text("and the base")

    with page.expect_download() as download:
        button(page.locator('[data-trained="trained:mistral-v1+80"]'), "Download folder").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        extended = tokenizers.Tokenizer.from_buffer(archive.read("tokenizer.json"))
        assert json.loads(archive.read("new_tokens.json"))[-1]["piece"] == "<|mine|>"
    sentence = page.locator(".sentence").first.text_content()
    before, after = publisher("mistral-v1").encode(sentence, True), extended.encode(sentence, add_special_tokens=False)
    expect(page.locator(".example b")).to_have_text([f"{len(before)} tokens", f"{len(after)} tokens"])


def test_an_extension_follows_its_base_by_content(home, tmp_path, monkeypatch):
    context = Gateway(limits.LOCAL).context("")
    monkeypatch.setattr(Jobs, "start", lambda _, workspace, work: work(Job(workspace, None, MadeFrom(workspace))))
    monkeypatch.setattr("tokenizers_registry.sources.catalog.Entry.local_path", lambda entry: None)

    def upload(language):
        base = tokenizers.ByteLevelBPETokenizer()
        base.train([str(SAMPLE / f"{language}.txt")], vocab_size=280, show_progress=False)
        base.save(str(path := tmp_path / "base.json"))
        return own_files.store_tokenizer(context, "upload:base.json", load(path))

    def base_and_ranked():
        (listed,) = list_trained(context)
        others = [place["name"] for place in listed["places"] if not place["is_trained"]]
        return listed["extension"]["base"], listed["is_base_gone"], others

    name = runs.start_extending(context, ["sample/hi"], upload("en"), 20)["name"]
    own_files.keep_tokenizer(context, "upload:base.json", "mine")
    assert base_and_ranked() == ("mine", False, ["mine"])

    own_files.remove_tokenizer(context, "mine")
    assert upload("de") == "upload:base.json"
    assert base_and_ranked() == ("the former upload:base.json", True, ["the former upload:base.json"])
    ranking.start_ranking(context, name)
    assert base_and_ranked() == ("the former upload:base.json", True, [])

    again = upload("en")
    ranking.start_ranking(context, name)
    assert base_and_ranked() == (again, False, ["upload:base.json (2)"])


def test_a_cancelled_ranking_can_be_made_up_for_and_erases_no_earlier_one(home, monkeypatch):
    context, text = Gateway(limits.LOCAL).context(""), (SAMPLE / "en.txt").read_text(encoding="utf-8")
    monkeypatch.setattr(Jobs, "start", lambda _, workspace, work: work(Job(workspace, None, MadeFrom(workspace))))
    monkeypatch.setattr("tokenizers_registry.sources.catalog.Entry.local_path", lambda entry: None)

    def cancel(*_):
        raise StoppedError("Cancelled.")

    def places_after_a_cancelled_run():
        with pytest.raises(StoppedError):
            runs.start_training(context, [], "bpe", 300, text)
        return list_trained(context)[0].get("places")

    monkeypatch.setattr(runs, "with_ranking", cancel)
    assert places_after_a_cancelled_run() is None
    with pytest.raises(ValueError, match="Paste the same text"):
        ranking.start_ranking(context, "trained:bpe-300", f"another line\n{text}")
    ranking.start_ranking(context, "trained:bpe-300", text)
    assert [place["rank"] for place in places_after_a_cancelled_run()] == [1]
    (stored,) = home.rglob("training.json")
    assert json.loads(stored.read_bytes())["report"]["example"] is None
