import csv
import json
import threading

from gradio_client import Client
from playwright.sync_api import expect

from tests.needs import EXAMPLES
from tests.registry.publishers import publisher
from tests.servers import publish
from tokenloupe import leaderboard

from .pages import MARKUP, button, clipboard, downloaded, expect_count, file, in_one_process, pick, unfold

pytestmark = in_one_process
ROWS = "#leaderboard tbody tr"
TOY = {"tokenizer.json": (EXAMPLES / "tokenizer.json").read_bytes()}


def rows(page, selector=ROWS):
    """For each row, the names that are folded into it."""
    page.locator("#leaderboard table").wait_for()
    expect(page.locator('[data-part="view"][aria-busy="true"]')).to_have_count(0)
    script = "rows => rows.map(row => [...row.querySelectorAll('.name')].map(name => name.firstChild.textContent))"
    return page.locator(selector).evaluate_all(script)


def row(page, name):
    return page.locator(ROWS).filter(has=page.get_by_text(name, exact=True))


def headline(page):
    return page.locator(".leaderboard .headline")


def test_rows_fold_and_the_sentence_and_plots_follow_the_filters(visit, home):
    page = visit("?tab=leaderboard")
    assert ["mistral-v1", "mistral-v3", "mistral-v7"] in map(sorted, rows(page))
    expect(row(page, "o200k_base")).to_contain_text("GPT-4o")
    expect(row(page, "bert-base-cased")).to_have_count(0)
    page.select_option("#kind", "all")
    expect(row(page, "bert-base-cased")).to_contain_text("Unranked: loses")
    assert [each[0] for each in rows(page)][:3] == list(leaderboard().drop_duplicates("mean").tokenizer[:3])

    page.select_option("#kind", "encoder")
    page.check("#lossless-only input")
    page.fill("#search-bar input", "META")
    assert rows(page) == [["o200k_base"], ["roberta"]]
    expect(headline(page)).to_contain_text("of those shown, GPT-5 needs the fewest tokens")
    expect(page.locator('[data-plot="heat-map"] .ytick')).to_have_text(["GPT-5", "RoBERTa"])
    expect(page.locator('[data-plot="tokens"] .ytick')).to_have_text(["GPT-5", "RoBERTa"])

    page.select_option("#kind", "")
    page.fill("#search-bar input", "Llama-3.1-8B")
    assert rows(page)[1][0] == "llama-3"
    page.fill("#search-bar input", "[a-z]+9")
    expect(page.locator("#leaderboard")).to_contain_text("No tokenizer matches")
    expect(page.locator(".pictures")).to_be_hidden()


def test_unranked_rows_stay_last_under_any_sort(visit):
    page = visit("?tab=leaderboard&c=cc100/zh-Hans&c=code/python")
    for head in ["Model", "Mean", "Mean", "Vocabulary", "Lossless", "Lossless", "Python"]:
        page.locator("#leaderboard th").get_by_role("button", name=head).first.click()
        unranked = page.locator(ROWS).evaluate_all("rows => rows.map(row => row.classList.contains('unranked'))")
        assert unranked == sorted(unranked) and len(set(unranked)) == 2


def test_a_link_restores_every_setting_and_exports_are_the_table(visit, home):
    page = visit("?tab=leaderboard&c=flores/tha_Thai&c=flores/eng_Latn")
    page.check("#weighted input")
    page.locator("#weights").get_by_label("Thai").fill("70")
    page.locator("#weights").get_by_label("English").fill("30")
    page.select_option("#measure select", "relative")
    pick(page.get_by_role("combobox", name="Baseline"), "llama-3")
    expect(page.locator("#leaderboard thead")).to_contain_text("times Llama 3")
    page.fill("#search-bar input", "mistral")
    page.select_option("#kind", "chat")
    button(page.locator("#leaderboard"), "Vocabulary").click()
    expect(headline(page)).to_contain_text("On 70% Thai and 30% English")
    shown = rows(page)
    button(page, "Copy link").click()

    again = visit(clipboard(page))
    assert rows(again) == shown
    assert again.locator("#leaderboard").inner_text() == page.locator("#leaderboard").inner_text()
    expect(again.locator('#leaderboard [aria-sort="ascending"]')).to_have_text("Vocabulary")

    expected = leaderboard(["flores/tha_Thai", "flores/eng_Latn"], "relative", baseline="llama-3", weights=[70, 30])
    table = list(csv.DictReader(downloaded(again, button(again, "CSV")).splitlines()))
    assert [each["tokenizer"] for each in table] == [names[0] for names in shown]
    assert float(table[0]["mean"]) == expected[expected.tokenizer == shown[0][0]]["mean"].iloc[0]
    assert (table[0]["worst_language"], table[0]["baseline"]) == ("Thai", "llama-3")
    expect(again.get_by_text("starts with an added apostrophe")).to_be_visible()
    exported = json.loads(downloaded(again, button(again, "JSON")))
    assert [[each["tokenizer"], *each["same_counts"]] for each in exported] == shown
    assert len(downloaded(again, button(again, "Markdown")).splitlines()) == 2 + len(shown)
    assert downloaded(again, button(again, "LaTeX")).count(r" \\") == 1 + len(shown)
    again.get_by_label("Form of the export").select_option("long")
    long = json.loads(downloaded(again, button(again, "JSON")))
    assert [each["tokenizer"] for each in long[::2]] == [name for names in shown for name in names]


def test_204_languages_on_a_phone(visit, home):
    page = visit("?tab=leaderboard&preset=All+FLORES&measure=premium", viewport={"width": 390, "height": 800})
    expect(page.locator("#leaderboard thead")).to_contain_text("Gini")
    premiums = leaderboard(["flores/zul_Latn"], "premium").set_index("tokenizer").value
    page.locator("#leaderboard th", has_text="Zulu").scroll_into_view_if_needed()
    expect(row(page, "llama-3").locator('[data-corpus="flores/zul_Latn"]')).to_have_text(f"{premiums['llama-3']:.3f}")

    heat_map = page.locator('[data-plot="heat-map"]')
    heat_map.scroll_into_view_if_needed()
    expect(heat_map.locator(".ytick")).to_have_count(204)
    (zulu := heat_map.locator(".ytick", has_text="Zulu")).scroll_into_view_if_needed()
    label = zulu.bounding_box()
    page.mouse.click(label["x"] + label["width"] + 12, label["y"] + label["height"] / 2)
    expect(heat_map.locator(".hovertext")).to_contain_text(f"on Zulu: {premiums[rows(page)[0][0]]:.3f}")
    assert heat_map.locator(".annotation").last.bounding_box()["y"] > 0  # The models' names are repeated nearby.
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_missing_corpus_and_a_failure_hide_nothing_for_good(visit):
    page = visit("?tab=leaderboard&c=upload:gone.txt&c=cc100/fr&c=cc100/de&weights=50,40,10")
    expect(headline(page)).to_contain_text("On 80% French and 20% German")
    expect(page.locator(".leaderboard .notice:visible")).to_contain_text("no such corpus: upload:gone.txt")
    page.route("**/call/board", lambda route: route.abort())
    button(page, "Clear from the selection").click()
    expect(page.locator("#leaderboard")).to_be_hidden()
    page.unroute("**/call/board")
    button(page, "Retry").click()
    expect(headline(page)).to_contain_text("On 80% French and 20% German")
    expect(page.locator(".leaderboard .notice:visible")).to_have_count(0)


def test_evidence(visit):
    page = visit("?tab=leaderboard&c=cc100/zh-Hans&kind=all")
    page.click('[data-tokenizer="xlm-roberta"] [data-corpus]')
    expect(page.locator("#evidence")).to_contain_text("， became ,")
    expect(page.locator("#evidence")).to_contain_text("ZERO WIDTH SPACE")


def test_an_own_corpus_is_shown_alone_and_a_button_adds_a_row(visit):
    page = visit("?tab=leaderboard&search=gemma")
    unfold(page, "Measure your own")
    unfold(page, "Upload a tokenizer")
    fold = page.locator("#measuring")
    fold.get_by_label("Tokenizer files").set_input_files(file("=words.json", (EXAMPLES / "words.json").read_bytes()))
    expect(page.locator("#measuring .tag", has_text="upload:=words.json")).to_be_visible()
    fold.get_by_label("Corpus files").set_input_files(file("${7}{{7}}.csv", f"title;body\na;the cat\nb;{MARKUP}\n"))
    button(page, "Measure").click()
    expect(page.get_by_role("alert")).to_contain_text("'title', 'body'")
    fold.get_by_label("Column").first.fill("body")
    button(page, "Measure").click()

    cell = '[data-corpus^="upload:${7}{{7}}.csv"]'
    expect(headline(page)).to_contain_text("On ${7}{{7}}.csv")
    expect(page.locator("#corpora .tag")).to_have_count(1)
    page.click(f'[data-tokenizer="llama-3"] {cell}')
    tokens = sum(len(publisher("llama-3").encode(text, True)) for text in ("the cat", MARKUP))
    expect(page.locator("#evidence dt:text-is('Tokens') + dd")).to_have_text(str(tokens))
    expect(page.locator("#evidence .read")).to_contain_text("body")

    button(page, "List them").click()
    button(page, "Measure mistral-v1").click()
    expect(row(page, "mistral-v1").locator(cell)).to_be_visible()
    expect(page.locator("#leaderboard .highlighted")).to_contain_text("mistral-v1")
    # Sorting draws the table again, as the count for a close call does.
    button(page.locator("#leaderboard"), "Vocabulary").click()
    expect(page.locator("#leaderboard .highlighted")).to_contain_text("mistral-v1")
    button(page, "Measure bloom").click()
    expect(page.get_by_role("alert")).to_contain_text("bloom")

    page.click(f'[data-tokenizer="upload:=words.json"] {cell}')
    page.get_by_role("link", name="Open in the Playground").last.click()
    expect_count(page, "upload:=words.json", 3)
    assert page.input_value("#text textarea") == MARKUP


def test_a_hub_row_is_cancelled_then_measured_then_removed(visit, hub):
    publish(hub, "acme/board", TOY)
    path, may_answer = "/api/models/acme/board/revision/main", threading.Event()
    listing = hub.files[path]
    hub.files[path] = lambda _: may_answer.wait(60) and listing
    page = visit("?tab=leaderboard&c=sample/fr")

    def start():
        button(page.locator("#measuring"), "Clear").click()
        for name in ("acme/board", "acme/absent"):
            pick(page.get_by_role("combobox", name="Add a tokenizer"), name)
            expect(page.locator("#measuring .tag", has_text=name)).to_be_visible()
        button(page, "Measure").click()

    unfold(page, "Measure your own")
    start()
    expect(page.get_by_text("fetching acme/board")).to_be_visible()
    page.reload()
    with page.expect_request(lambda sent: "job_state" in sent.url and sent.post_data_json["cancel"]):
        button(page, "Cancel").click()
    may_answer.set()
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    assert ["acme/board"] not in rows(page)

    start()
    expect(page.locator(".leaderboard .notice:visible").first).to_contain_text("acme/absent is left out")
    page.locator(".pictures").scroll_into_view_if_needed()
    expect(page.locator(".pictures")).to_contain_text("acme/board")
    button(page, "Remove acme/board").first.dblclick()
    button(page, "Yes, remove").click()
    expect(row(page, "acme/board")).to_have_count(0)
    expect(page.locator(".pictures")).not_to_contain_text("acme/board")
    page.reload()
    assert ["acme/board"] not in rows(page)


def test_the_http_route_takes_a_baseline_weights_and_a_kind(app, home):
    options = {"measure": "relative", "baseline": "gpt-4", "weights": [70, 30], "kind": "base"}
    client = Client(app.url, verbose=False, analytics_enabled=False)
    answer = client.predict(["cc100/th", "cc100/en"], api_name="/leaderboard", **options)
    expected = leaderboard(["cc100/th", "cc100/en"], **options)
    assert [(each["tokenizer"], each["mean"]) for each in answer] == list(
        zip(expected.tokenizer, expected["mean"], strict=True)
    )
