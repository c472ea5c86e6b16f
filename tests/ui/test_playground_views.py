"""What the panes, the inspector and the bar chart show."""

import re
from itertools import pairwise
from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from tokenizers import BertWordPieceTokenizer, SentencePieceUnigramTokenizer

from tests.needs import EXAMPLES
from tests.servers import publish

from .pages import button, expect_count, expect_text, in_one_process, modes, pane, segments, set_text
from .visitor import Visitor

pytestmark = in_one_process
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}


@pytest.fixture(scope="module", autouse=True)
def small_tokenizers(hub):
    def word_piece(entries):
        return BertWordPieceTokenizer({entry: id for id, entry in enumerate(f"[UNK] [CLS] [SEP] {entries}".split())})

    scores = [("▁", -2), ("▁dog", -3), ("s", -3), *((letter, -5) for letter in "dog")]
    for name, tokenizer in {
        "bert": word_piece("the dog is in house ##s , . !"),
        "swapped": word_piece("the house is in dog ##s , . !"),
        "unigram": SentencePieceUnigramTokenizer(scores),
    }.items():
        publish(hub, f"views/{name}", {"tokenizer.json": tokenizer.to_str().encode()})


def test_differences_the_diff_and_the_legend(visit):
    page = visit("?t=llama-3&t=views/bert&differences=1#text=" + quote("the dog is in the house"))
    expect(page.get_by_text("100% of the boundaries agree (5 of 5). The ids differ.")).to_be_visible()
    assert not page.locator("[data-differs]").count()
    marks = page.locator(".legend > :not(.grow)")
    expect(marks).to_have_text(["dropped"])

    set_text(page, "dog ,the .dogs  !🦜")
    expect(marks).to_have_text(["part of a character", "several tokens", "unknown", "dropped", "differs"])
    assert "".join(pane(page, "views/bert").locator(".diff del").all_text_contents()).strip() == "🦜"

    page = visit("?t=views/bert&t=views/swapped&differences=ids#text=" + quote("the dog is in the house"))
    expect(pane(page, "views/swapped").locator("[data-differs]")).to_have_text(["dog", "house"])
    page.get_by_label("Mark other ids too").uncheck()
    expect(page.locator("[data-differs]")).to_have_count(0)
    assert page.url.endswith("differences=1")


def test_each_token_has_an_edge_and_arabic_stays_joined(visit):
    word = "للتقسيم"
    page = visit("?t=mistral-v3#text=" + quote(f"1234567\n{word}"))
    expect_text(page, "mistral-v3", f"1234567\n{word}")
    digits = page.locator("[data-segment]", has_text=re.compile(r"\d"))
    boxes = [digit.bounding_box() for digit in digits.all()]
    assert len(boxes) == 7
    assert all(left["x"] + left["width"] < right["x"] for left, right in pairwise(boxes))
    expect(digits.first).to_have_css("box-shadow", re.compile(r"rgb\(.*1px inset"))

    # Letters that do not join take other shapes, which are much wider.
    widths = """letters => {
        const drawn = letters.reduce((sum, each) => sum + each.getBoundingClientRect().width, 0);
        letters[0].textContent = letters.map(each => each.textContent).join('');
        letters.slice(1).forEach(each => each.remove());
        return [letters.length, drawn / letters[0].getBoundingClientRect().width] }"""
    count, ratio = page.locator(".shaped").evaluate_all(widths)
    assert count > 3
    assert ratio == pytest.approx(1, abs=0.05)


def test_the_inspector_explains_each_algorithm_and_stays_open_on_a_phone(visit, app):
    words = Visitor(app.url).add("tokenizer", "inspected.json", (EXAMPLES / "words.json").read_bytes())["name"]
    page = visit(f"?t=llama-3&t=views/bert&t=views/unigram&t={words}#text=dogs", **PHONE)
    inspector = page.locator("#inspector")
    for name, lead in [
        (words, "The vocabulary lacks 'dogs'"),
        ("views/unigram", "Unigram takes the one whose entries score highest"),
        ("views/bert", "WordPiece takes the longest entry"),
        ("llama-3", "The whole word is in the vocabulary"),
    ]:
        token = pane(page, name).locator("[data-segment]").first
        token.evaluate("token => token.scrollIntoView({block: 'start'})")
        token.tap()
        expect(inspector.locator(".lead")).to_contain_text(lead)
        expect(inspector.locator(".lead")).to_be_in_viewport(ratio=1)
        expect(token).to_be_in_viewport()
        assert inspector.evaluate("box => box.scrollWidth <= box.clientWidth")

    inspector.get_by_text("Show the merges").tap()
    expect(inspector.locator(".steps li").first.locator(".chip")).to_have_text(list("dogs"))
    expect(inspector.locator(".steps li").last.locator(".chip")).to_have_text(["dogs"])

    page.set_viewport_size({"width": 390, "height": 500})
    page.locator("#whitespace input").evaluate("box => box.click()")
    set_text(page, "two dogs")
    expect(inspector.locator(".pipeline")).to_contain_text("two dogs")
    assert segments(page, "llama-3", ".inspected") == [" dogs"]
    set_text(page, "")
    expect(inspector).to_be_hidden()


def test_the_table_is_one_ranking_and_a_removed_tokenizer_leaves_at_once(visit, app):
    owner = Visitor(app.url)
    own = owner.add("tokenizer", "charted.json", (EXAMPLES / "tokenizer.json").read_bytes())["name"]
    page = visit(f"?t=Llama%203.1&t={own}#text=the%20year%202026")
    expect(page.get_by_text("Fewest first")).to_be_visible()
    expect(pane(page, "llama-3").get_by_role("combobox")).to_have_value("Llama 3.1")
    expect(pane(page, "llama-3").locator(".head")).to_contain_text("uses llama-3")
    assert "t=Llama" in page.url

    counts = list(map(int, page.locator("#survey [data-bar]:not(:has(.lossy)) .shown").all_text_contents()))
    assert counts == sorted(counts)

    button(modes(page), "Chat").click()
    page.locator("#survey summary", has_text="could not count this").click()
    expect(page.locator("#survey dd", has_text=own)).to_contain_text("no chat template")
    button(modes(page), "Text").click()
    expect(page.locator(f'#survey [data-bar="{own}"]')).to_be_visible()

    page.route("**/call/survey", lambda held: None)
    owner.call("remove_tokenizer", name=own)
    page.evaluate("name => import('/loupe/static/lib/library.js').then(it => it.tokenizers.removed(name))", own)
    assert not page.locator(f'[data-pane="{own}"], [data-bar="{own}"]').count()


def test_waiting_shows_a_failure_has_a_retry_and_a_clipped_box_fades(visit):
    page = visit("?t=llama-3#text=a")
    expect_count(page, "llama-3", 1)
    text = "line\n" * 100

    def retry(scope):
        expect(scope.get_by_role("alert")).to_contain_text("does not answer")
        page.context.set_offline(False)
        button(scope.get_by_role("alert"), "Retry").click()

    page.context.set_offline(True)
    set_text(page, text)
    expect(page.locator("#survey").get_by_role("alert")).to_be_visible()
    assert not page.locator("[data-count]").count()
    held = []
    page.route("**/call/pane", lambda route: held.append(route), times=1)
    retry(pane(page, "llama-3"))
    expect(pane(page, "llama-3").get_by_role("status")).to_have_text("Loading llama-3…")
    held.pop().continue_()
    expect_text(page, "llama-3", text)
    retry(page.locator("#survey"))
    expect(page.get_by_text("Fewest first")).to_be_visible()

    page.context.set_offline(True)
    page.locator("[data-segment]").first.click()
    retry(page.locator("#inspector"))
    expect(page.locator("#inspector .lead")).to_be_visible()

    flow = page.locator(".flow.main")
    expect(flow).to_have_css("--fade-bottom", "36px")
    flow.evaluate("flow => flow.scrollTop = flow.scrollHeight")
    expect(flow).to_have_css("--fade-bottom", "0px")

    assert "·" not in page.locator("footer").inner_text()
    page.get_by_role("link", name="Manual").evaluate("link => link.target = ''")
    page.get_by_role("link", name="Manual").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("A tour of the app")
    page.wait_for_function("() => document.images[0].naturalWidth > 0")
