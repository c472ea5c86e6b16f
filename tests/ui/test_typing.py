"""After any edits of a long text, a pane equals a fresh tokenization, though only a few words went to the server."""

import json

import pytest
import tokenizers
from playwright.sync_api import expect

from tests import needs
from tests.registry.publishers import publisher
from tests.registry.texts import HARD
from tests.waiting import until

from .pages import expect_count, expect_text, in_one_process, pane, segments, set_text
from .visitor import Visitor

pytestmark = in_one_process

SAMPLE = "".join(path.read_text(encoding="utf-8") for path in sorted(needs.SAMPLE.glob("*.txt")))
INSERTS = [
    *[
        "",
        "",
        " ",
        "  ",
        "a",
        "7",
        "'s",
        ">",
        "</",
        "\n",
        "\r\n",
        "\t",
        "▁",
        "\u0301",
        "\u200b",
        "\u0600",
        "\x85",
        "\x04",
    ],
    *["😀", "👨‍👩‍👧", "中", " the ", "<|eot_id|>", "[SEP]", "<s>", "x" * 2100],
    *(text for text in HARD.values() if len(text) < 200),
]
# Edits fall anywhere, near the ends, or near the last one. Each result is the start of the next edit.
EDITS = """async ([tokenizer, text, inserts, count, hotSpots]) => {
  const { tokenized } = await import("/loupe/static/playground/asking.js");
  const { retokenized } = await import("/loupe/static/playground/retokenize.js");
  let seed = 1;
  const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
  const outcome = { spliced: 0, wrong: [] };
  let result = await tokenized(tokenizer, { text });
  for (let turn = 0, at = 0; turn < count; turn++) {
    const spots = [below(text.length), below(text.length), at, at, 0, text.length, ...hotSpots];
    at = Math.min(Math.max(spots[below(spots.length)] + below(9) - 4, 0), text.length);
    const edited = text.slice(0, at) + inserts[below(inserts.length)] + text.slice(at + [0, 0, 1, 3, 40][below(5)]);
    if (!edited.isWellFormed()) continue;
    const fresh = await tokenized(tokenizer, { text: (text = edited) });
    result = await retokenized(tokenizer, { text }, false, result);
    outcome.spliced += "isUnchecked" in result;
    const names = ["lengths", "counts", "flags", "ids", "count", "characters", "bytes", "notices"];
    if (!result.isUnchecked) names.push("lossless");
    const differing = names.filter((name) => `${result[name]}` !== `${fresh[name]}`);
    if (differing.length) return { ...outcome, wrong: [differing, at, text.slice(Math.max(at - 30, 0), at + 30)] };
  }
  return outcome;
}"""


@pytest.fixture
def page(visit):
    opened = visit("?tab=train")
    opened.wait_for_selector(".train .tag")
    return opened


def wait_until_held(page, held, count):
    """Wait until so many requests are held. Playwright runs route handlers only while the test waits in it."""
    until(lambda: len(held) >= count, pause=lambda seconds: page.wait_for_timeout(1000 * seconds))


@pytest.mark.parametrize("name", ["llama-4", "mistral-v3", "tokenizer.json", "wordpiece/vocab.txt"])
def test_any_edits_give_a_fresh_tokenization(page, app, name):
    if (path := needs.EXAMPLES / name).is_file():
        name = Visitor(app.url).add("tokenizer", path.name, path.read_bytes())["name"]
    outcome = page.evaluate(EDITS, [name, SAMPLE[:12_000], INSERTS, 80, []])
    assert outcome["wrong"] == []
    assert outcome["spliced"] > 50
    if path.is_file():
        Visitor(app.url).call("remove_tokenizer", name=name)


def test_edits_move_the_text_under_the_places_where_meta_splits_it(page):
    text = ("😀 " + SAMPLE[:4000] + "an unremarkable sentence " * 40) * 82
    spot = len(text[:400_000].encode("utf-16-le")) // 2
    outcome = page.evaluate(EDITS, ["llama-3", text, INSERTS, 16, [spot, spot]])
    assert outcome["wrong"] == []
    assert outcome["spliced"] > 8


def test_a_keystroke_sends_a_few_words_and_the_verdict_follows(visit):
    page, text = visit("?t=mistral-v3"), "an unremarkable sentence " * 600
    set_text(page, text)
    expect_text(page, "mistral-v3", text)
    with page.expect_request("**/call/excerpts") as sent:
        page.locator("#text textarea").press("Control+End")
        page.keyboard.type("7")
    expect_text(page, "mistral-v3", text + "7")
    assert len("".join(json.loads(sent.value.post_data)["texts"])) < 100

    page.keyboard.insert_text(" a▁b")  # It comes back as a space.
    expect(pane(page, "mistral-v3").locator(".verdict")).to_have_text("✕ lossy")
    expect(pane(page, "mistral-v3").get_by_text("What decoding changes")).to_be_visible()
    for _ in range(2):
        page.keyboard.press("Backspace")
    expect(pane(page, "mistral-v3").locator(".verdict")).to_have_text("✓ lossless")


def test_the_start_of_a_long_paste_is_drawn_first_and_has_no_count(visit):
    page, text, held = visit("?t=llama-3&t=mistral-v3&differences=1"), SAMPLE * 30, []
    expect(page.get_by_text("of the boundaries agree")).to_be_visible()
    page.route("**/call/pane", lambda route: held.append(route))
    set_text(page, text)
    expect(page.get_by_text("Counting the rest")).to_have_count(2)
    expect(page.locator("[data-pane] [data-count], [data-pane] .verdict")).to_have_count(0)
    expect(page.get_by_text("of the boundaries agree")).to_have_count(0)
    first = segments(page, "llama-3")
    assert first == [segment.text for segment in needs.tokenizer("llama-3").tokenize(text).segments[: len(first)]]
    assert len(first) > 100

    wait_until_held(page, held, 2)
    page.route("**/call/pane", lambda route: route.continue_())  # Any later request must not be held for ever.
    for route in held:
        route.continue_()
    for name in ("llama-3", "mistral-v3"):
        expect_count(page, name, len(publisher(name).encode(text, False)))
    expect(page.get_by_text("of the boundaries agree")).to_be_visible()


# Each insert in turn lies where the opening would end.
OPENINGS = """async ([tokenizer, inserts]) => {
  const { tokenized } = await import("/loupe/static/playground/asking.js");
  const { opening } = await import("/loupe/static/playground/opening.js");
  const outcomes = [];
  for (const insert of inserts) {
    const input = { text: "words ".repeat(666) + "some" + insert + " and more".repeat(9) };
    const [first, whole] = [await opening(tokenizer, input, false), await tokenized(tokenizer, input)];
    const isStart = (name) => `${first[name]}` === `${whole[name].subarray(0, first[name].length)}`;
    outcomes.push(first && ["ids", "lengths", "counts", "flags"].every(isStart));
  }
  return outcomes;
}"""


def test_an_opening_has_the_tokens_of_the_whole_text_or_is_not_drawn(page):
    inserts = {"thing": True, "\n \n": True, "\t  \t": True, "\u0600": None, "▁ ": None}
    assert page.evaluate(OPENINGS, ["mistral-v3", [*inserts]]) == [*inserts.values()]
    assert page.evaluate(OPENINGS, ["llama-4", [*inserts][:3]]) == [True] * 3


def test_a_late_opening_is_not_drawn_for_another_input(visit):
    page, held, panes = visit("?t=llama-3"), [], []
    expect(page.locator("[data-pane] [data-count]")).to_be_visible()
    page.route("**/call/excerpts", lambda route: held.append(route))
    page.route("**/call/pane", lambda route: panes.append(route))
    set_text(page, SAMPLE * 30)
    wait_until_held(page, held, 1)
    set_text(page, "a short text")
    held[0].continue_()
    wait_until_held(page, panes, 1)
    assert page.get_by_text("Counting the rest").count() == 0
    page.route("**/call/pane", lambda route: route.continue_())
    for route in panes:
        route.continue_()
    expect_text(page, "llama-3", "a short text")


def test_a_token_that_joins_words_ends_the_splicing(page, app, tmp_path):
    tokenizer = tokenizers.Tokenizer.from_file(str(needs.EXAMPLES / "tokenizer.json"))
    tokenizer.add_tokens([tokenizers.AddedToken("<k>", rstrip=True, normalized=False)])
    name = Visitor(app.url).add("tokenizer", "joining.json", tokenizer.to_str().encode())["name"]
    for inserts, spliced in ((["a"], 5), (["<k>  "], 0)):
        assert page.evaluate(EDITS, [name, "some words " * 1200, inserts, 5, []]) == {"spliced": spliced, "wrong": []}
    Visitor(app.url).call("remove_tokenizer", name=name)


# Each import is a page of its own in one tab, as after Back. The first starts from what an earlier release stored.
TWO_PAGES = """async () => {
  const load = (page) => import(`/loupe/static/playground/draft-storage.js?${page}`);
  const draft = { text: "first", chat: { text: "" }, ids: "" };
  const key = `tokenloupe drafts 1 ${location.origin}/`;
  const [one, other] = [await load(1), await load(2)];
  sessionStorage.clear();
  sessionStorage.setItem(key, JSON.stringify({ at: 0, versions: [{ id: "a", draft }] }));
  const mine = one.storedDrafts();
  one.storeDrafts(mine, Infinity);
  const theirs = other.storedDrafts();
  theirs.edit({ text: "second" });
  theirs.replace({ text: "third" });
  other.storeDrafts(theirs, Infinity);
  one.storeDrafts(mine, Infinity);
  return [other.storedDrafts().present.text, JSON.stringify(sessionStorage).match(/second|third/)];
}"""


def test_the_page_that_stores_last_gets_its_draft_back_and_no_other_stays(page):
    assert page.evaluate(TWO_PAGES) == ["first", None]
