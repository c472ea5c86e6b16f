"""GGUF uploads, and `diff` in the Vocabulary tab."""

import numpy as np
from playwright.sync_api import expect

from tests.gguf_format.writing import BYTES, extended, tiny, write
from tokenizers_registry.sources.gguf_header import read_header

from .pages import MARKUP, button, in_one_process, pane, pick, unfold

pytestmark = in_one_process


def upload(page, path):
    page.locator(".vocabulary").get_by_label("Tokenizer files").set_input_files(path)


def test_a_model_is_uploaded_as_its_header_and_compared(visit, tmp_path):
    model = write(tmp_path / "sha256-abc", tensor=np.zeros(8, np.float32), **tiny())
    with model.open("r+b") as file:
        file.truncate(5 * 2**30)
    swapped = tiny(tokens=[*BYTES, "abc", "ab", "12", "<|end|>"], pre="qwen2")
    converted = write(tmp_path / "converted.gguf", **extended(swapped, {MARKUP: 3}))

    page = visit("?tab=vocabulary")
    unfold(page.locator(".vocabulary"), "Your own tokenizer")
    (tmp_path / "cut.gguf").write_bytes(read_header(model)[:2000])
    upload(page, tmp_path / "cut.gguf")
    expect(page.get_by_text("cut.gguf ends inside its header")).to_be_visible()
    for path in converted, model:
        upload(page, path)
        expect(page.get_by_label("Tokenizer", exact=True).locator("visible=true")).to_have_value(f"upload:{path.name}")

    other, panel = page.get_by_label("Tokenizer to compare with"), page.locator(".diff-panel")
    pick(other, "upload:converted.gguf")
    expect(panel.locator("[data-same=false]")).to_contain_text("upload:sha256-abc and upload:converted.gguf differ on")
    assert panel.locator(".stage").all_text_contents() == ["Special tokens", "Split", "Ids"]
    expect(panel.get_by_role("row").filter(has_text="2 entries or special tokens with another id")).to_contain_text(
        "ab256abc257ab257"
    )
    expect(panel).to_contain_text(MARKUP)

    pick(panel.get_by_label("Corpus to compare on"), "sample/en")
    for _ in range(2):
        button(panel, "Compare").click()
        expect(panel.locator(".outcome")).to_contain_text("awkward texts, sample/en.")

    panel.get_by_role("link", name="ab ↗").click()
    for name in ("upload:sha256-abc", "upload:converted.gguf"):
        expect(pane(page, name).locator("[data-differs]")).to_have_text(["ab"])
    expect(page.locator("#text textarea")).to_have_value("ab")

    page.go_back()
    pick(other, "upload:sha256-abc")
    expect(panel.locator("[data-same=true]")).to_contain_text("No difference was found")
    expect(panel.get_by_role("table")).to_have_count(0)
    button(page, "Clear the comparison").click()
    expect(panel).to_be_hidden()
