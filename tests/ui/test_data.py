import json

import pytest
from playwright.sync_api import expect

from tests.corpora.reading import as_lines
from tests.needs import ROOT
from tests.registry.publishers import publisher
from tokenizers_registry import load

from .pages import MARKUP, button, downloaded, drop, expect_count, in_one_process, pane, pick, unfold
from .visitor import Visitor

pytestmark = [in_one_process, pytest.mark.usefixtures("uploads_removed")]
EXAMPLE = ROOT / "tokenloupe/ui/static/data/example.jsonl"
PLANTED = {
    "too_long": [4, 14],
    "nothing_trained": [16],
    "empty_answer": [7],
    "special_token_in_text": [12],
    "duplicate": [10, 24],
    "refused": [18],
    "empty_prompt": [21],
    "unanswered": [20],
}
CHATS = [
    [{"role": "user", "content": f"Day {day}? {MARKUP}"}, {"role": "assistant", "content": "High tide. " * day}]
    for day in range(1, 31)
]


def verdict(page):
    return page.locator(".check-verdict")


def listed(page, kind):
    return page.locator(f'[data-finding="{kind}"] li > :first-child')


def saved(page, label):
    return downloaded(page, page.get_by_role("button", name=label)).splitlines(keepends=True)


def test_the_example_shows_every_planted_fault_and_gives_both_files(visit):
    page = visit("?tab=data")
    button(page, "Try an example").click()
    expect(verdict(page)).to_contain_text("9 of 26 records have an error")
    for kind, numbers in PLANTED.items():
        expect(listed(page, kind)).to_have_text([f"Record {number}" for number in numbers])

    lines = EXAMPLE.read_text(encoding="utf-8").splitlines(keepends=True)
    bad = sorted(number for kind, numbers in PLANTED.items() if kind != "unanswered" for number in numbers)
    assert saved(page, "Download the clean set") == [line for number, line in enumerate(lines, 1) if number not in bad]
    assert [int(json.loads(line)["where"].split(":")[-1]) for line in saved(page, "Download the rejects")] == bad

    page.locator('[data-finding="duplicate"]').get_by_label("Keep these anyway").click()
    expect(verdict(page)).to_contain_text("7 of 26")
    button(page.locator('[data-finding="too_long"]'), "Record 4").click()
    expect_count(page, "llama-3", 200)
    expect(page.get_by_label("Show what the assistant is trained on")).to_be_checked()
    expect(pane(page, "llama-3").locator(".cut").first).to_be_attached()


def test_a_dropped_file_is_paged_and_its_verdict_follows_the_form_and_the_file(visit):
    counts = [load("llama-3").tokenize_chat(chat, finished=True).count for chat in CHATS]
    page = visit(f"?tab=data&t=llama-3&limit={counts[4]}")
    limit = page.get_by_role("spinbutton", name="Limit")
    expect(limit).to_have_value(str(counts[4]))
    drop(page, ".data", "tides.jsonl", as_lines({"messages": chat} for chat in CHATS))
    unfold(page, "how the file is read")
    pick(page.get_by_label("Also show the lengths under"), "mistral-v3")
    button(page, "Check").click()
    expect(verdict(page)).to_contain_text("25 of 30")
    expect(page.locator('[data-lengths="llama-3"] [data-figure="tokens"]')).to_have_text(f"{sum(counts):,}")
    expect(page.locator('[data-lengths="mistral-v3"] [data-figure="records"]')).to_have_text("30")
    for last in (15, 25):
        expect(listed(page, "too_long").last).to_have_text(f"Record {last}")
        button(page.locator('[data-finding="too_long"]'), "Next").click()
    expect(listed(page, "too_long")).to_have_text([f"Record {number}" for number in range(26, 31)])

    page.reload()
    expect(verdict(page)).to_contain_text("25 of 30")
    limit.clear()
    limit.press_sequentially(str(counts[-2]))
    expect(verdict(page)).to_be_hidden()
    expect(page.locator('[data-lengths="llama-3"] [data-over]')).to_have_attribute("data-over", "1")
    limit.press("Enter")
    expect(verdict(page)).to_contain_text("1 of 30")

    page.locator(".data").get_by_role("button", name="Delete upload:tides.jsonl").click()
    button(page, "Yes, delete").click()
    expect(page.locator("#check-report")).to_be_hidden()


@pytest.mark.wide
def test_a_choice_stays_with_its_file_and_a_forgotten_check_runs_again(visit, app):
    owner = Visitor(app.url)
    for number in range(12):
        owner.add("corpus", f"old-{number}.txt", f"Tide {number}\nTide {number}".encode())
    page = visit("?tab=data")
    expect(page.locator(".data").get_by_label("upload:old-11.txt", exact=True)).to_be_attached()
    drop(page, ".data", "gpt-4.1.v2.jsonl", as_lines([{"messages": CHATS[0]}] * 2))
    expect(button(page, "Check")).to_be_in_viewport()
    button(page, "Check").click()
    expect(verdict(page)).to_contain_text("1 of 2", timeout=180_000)
    for label, name in ("clean set", "gpt-4.1.v2.clean.jsonl"), ("rejects", "gpt-4.1.v2.rejects.jsonl"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Download the {label}").click()
        assert download.value.suggested_filename == name
    page.get_by_label("Keep these anyway").click()
    expect(verdict(page)).to_contain_text("No error")

    def as_after_a_restart(route):
        route.continue_(post_data=json.dumps(route.request.post_data_json | {"job": "forgotten"}))

    page.route("**/checked_file", as_after_a_restart, times=1)
    page.get_by_role("button", name="Download the clean set").click()
    with page.expect_request("**/start_check"):
        button(page.locator("#check-report"), "Retry").click()
    assert len(saved(page, "Download the clean set")) == 2

    page.locator(".data").get_by_role("checkbox", name="upload:gpt-4.1.v2.jsonl").uncheck()
    page.locator(".data").get_by_label("upload:old-7.txt", exact=True).check()
    button(page, "Check").click()
    expect(verdict(page)).to_contain_text("1 of 2 records has an error")


def test_a_number_field_takes_thousands_as_the_command_line_does(visit):
    page = visit("?tab=data&t=llama-3")
    limit = page.get_by_role("spinbutton", name="Limit")
    for typed, number in [("4k", "4000"), ("1.5K", "1500"), ("k", "")]:
        limit.clear()
        limit.press_sequentially(typed)
        expect(limit).to_have_value(number)
    page.evaluate("navigator.clipboard.writeText('32k')")
    limit.press("Control+v")
    expect(limit).to_have_value("32000")
    page.get_by_role("tab", name="Train").click()
    page.get_by_label("New tokens").fill("2")
    page.get_by_label("New tokens").press("k")
    expect(page.get_by_label("New tokens")).to_have_value("2000")


def test_pasted_lines_with_no_limit_get_no_all_clear(visit):
    page, longest = visit("?tab=data"), "<|eot_id|> is counted, and opened, as plain text"
    button(page.locator(".data"), "Paste text").click()
    page.locator(".data").get_by_label("Corpus text").fill(f"Short\n\n{longest}")
    page.get_by_role("spinbutton", name="Limit").fill("-1")
    button(page, "Check").click()
    expect(page.get_by_role("alert")).to_contain_text("The limit must be a whole number")
    page.get_by_role("spinbutton", name="Limit").fill("")
    button(page, "Check").click()
    expect(page.locator("#check-report")).to_contain_text("too_long was not checked")
    unfold(page, "the longest first")
    button(page.locator('[data-finding="longest"]'), "Record 3").click()
    expect_count(page, "llama-3", len(publisher("llama-3").encode(longest, True)))


def test_a_check_and_its_files_are_its_visitors_alone_and_go_with_the_upload(public_app):
    owner, other = Visitor(public_app.url), Visitor(public_app.url)
    name = owner.add("corpus", "set.jsonl", EXAMPLE.read_bytes(), reading={"skip_bad": True})["name"]
    job = owner.finished(owner.call("start_check", tokenizer="llama-3", corpora=[name]))["result"]["job"]
    asked = {"job": job, "kind": "duplicate", "page": 0}
    assert owner.call("found_records", **asked)["total"] == 2
    assert "no longer known" in other.call("found_records", **asked)["error"]
    owner.call("remove_corpus", name=name)
    assert "was removed" in owner.call("checked_file", job=job, which="clean")["error"]


def test_a_set_with_no_good_record_has_no_clean_file(public_app):
    owner = Visitor(public_app.url)
    name = owner.add("corpus", "set.txt", b"one two three")["name"]
    job = owner.finished(owner.call("start_check", tokenizer="llama-3", corpora=[name], limit=1))["result"]["job"]
    assert "no clean file" in owner.call("checked_file", job=job, which="clean")["error"]
