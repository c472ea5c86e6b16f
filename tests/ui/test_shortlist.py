import html
import re
import shlex
import struct
from pathlib import Path
from xml.etree import ElementTree

import httpx
import pytest
from playwright.sync_api import expect

from tests.needs import ROOT
from tests.terminal import run
from tokenloupe import leaderboard

from .pages import button, clipboard, downloaded, in_one_process, pick
from .test_leaderboard import headline, row, rows

pytestmark = in_one_process
MIX = "?tab=leaderboard&c=flores/tha_Thai&c=flores/eng_Latn&weights=70,30"


def test_one_field_filters_and_shortlists_and_the_command_gives_the_same_table(visit, home):
    page = visit(MIX)
    field = page.locator("#search-bar input")
    expect(page.get_by_text("A weight is a share of the sentences")).to_be_visible()
    expect(row(page, "cl100k_base").locator(".mean")).to_have_text("2.025")
    pick(field, "GPT-4, Qwen, nonesuch")
    expect(page.locator("#shortlist .tag")).to_have_text(["GPT-4×", "Qwen3.5×"])
    expect(field).to_have_value("nonesuch")
    expect(page.locator(".leaderboard .notice:visible")).to_contain_text("Nothing matches 'nonesuch'")
    pick(field, "gemini")
    expect(field).to_have_value("")
    assert rows(page) == [["qwen3.5"], ["gemma-3"], ["o200k_base"], ["cl100k_base"]]
    expect(headline(page)).to_have_text(re.compile(r"Against GPT-5, .* Gemini 3 needs 14% fewer and GPT-4 needs 103%"))
    expect(page.locator("#leaderboard td:first-child")).to_have_text(["1", "2", "3", "4"])
    expect(page.locator("#leaderboard td.extra")).to_have_text(["−30%", "−14%", "baseline", "+103%"])

    baseline = page.get_by_role("combobox", name="Baseline")
    baseline.fill("Claude 2")
    expect(page.locator("#baseline ul")).to_contain_text("Claude 2")
    pick(baseline, "ChatGPT")
    page.get_by_label("Add a measure").select_option("char/token")
    expect(page.locator("#leaderboard thead")).to_contain_text("char/token")
    expect(headline(page)).to_contain_text("Against ChatGPT")
    button(page, "Copy command").click()
    assert run(*shlex.split(clipboard(page))[1:], "--latex").output == downloaded(page, button(page, "LaTeX"))
    button(page, "Copy link").click()

    again = visit(clipboard(page))
    assert rows(again) == rows(page)
    assert again.locator("#leaderboard").inner_text() == page.locator("#leaderboard").inner_text()
    button(again, "Take GPT-4 off the shortlist").click()
    expect(row(again, "cl100k_base")).to_have_count(0)


def test_the_first_view_of_two_languages_shows_which_takes_more_tokens(visit):
    page = visit("?tab=leaderboard&c=flores/eng_Latn&t=llama-3", viewport={"width": 390, "height": 800})
    pick(page.get_by_role("combobox", name="Add a corpus"), "Amharic")
    expect(page.locator('#corpora .tag[title="flores/amh_Ethi"]')).to_be_visible()
    button(page, "Remove flores/amh_Ethi").click()
    pick(page.get_by_role("combobox", name="Add a corpus"), "Burmese")
    expect(headline(page)).to_contain_text("from 1.1% more tokens on English to 271% more on Burmese")
    expect(page.get_by_text("Burmese takes 3.2 times the tokens of English")).to_be_visible()
    expect(row(page, "o200k_base").locator("[data-corpus]")).to_have_text(["1.000", "1.000"])
    figure = row(page, "llama-3").locator("[data-corpus]").first.bounding_box()
    assert figure["x"] + figure["width"] <= 390

    page.get_by_label("What the bar chart shows").select_option(label="Each language with Llama 3")
    tokens = leaderboard(["flores/eng_Latn", "flores/mya_Mymr"], tokenizers="llama-3").tokens
    expect(page.locator('[data-plot="tokens"]')).to_contain_text(f"{tokens[1]:,} ({tokens[1] / tokens[0]:.2f}×)")


def test_each_plot_downloads_with_its_title_names_and_source(visit):
    page = visit(f"{MIX}&search=Gemini,DeepSeek,Qwen,GPT-5")
    for figure in ("pareto", "tokens", "heat-map"):
        svg = ElementTree.fromstring(downloaded(page, button(page.locator(f'[data-figure="{figure}"]'), "SVG")))
        texts = ["".join(each.itertext()) for each in svg.iterfind(".//{*}text")]
        assert {"Gemini", "DeepSeek", "Qwen3.5", "GPT-5"} <= set(texts)
        assert all(any(part in text for text in texts) for part in ("Thai", "is better", "FLORES-200"))
    with page.expect_download() as download:
        button(page.locator('[data-figure="tokens"]'), "PNG").click()
    assert struct.unpack(">II", Path(download.value.path()).read_bytes()[16:24]) == (2560, 1440)


def test_the_heat_map_colours_each_corpus_on_its_own_and_downloads_as_it_is_shown(visit):
    page = visit("?tab=leaderboard&c=flores/eng_Latn&c=flores/mya_Mymr&search=Gemini,DeepSeek,GPT-5")
    heat_map = page.locator('[data-plot="heat-map"]')
    page.locator(".pictures").scroll_into_view_if_needed()
    expect(heat_map.locator(".ytick")).to_have_count(3)
    shown = heat_map.evaluate("plot => plot.data[0].z")
    assert [(min(column), max(column)) for column in zip(*filter(any, shown), strict=True)] == [(0, 1), (0, 1)]
    page.evaluate("const save = Plotly.toImage; Plotly.toImage = (plot, how) => save(window.saved = plot, how); 0")
    downloaded(page, button(page.locator('[data-figure="heat-map"]'), "SVG"))
    assert page.evaluate("saved.data[0].z") == shown


def test_the_evidence_follows_the_baseline(visit):
    page = visit(f"{MIX}&baseline=Llama+3")
    page.click('[data-tokenizer="cl100k_base"] [data-corpus="flores/tha_Thai"]')
    expect(page.locator("#evidence")).to_contain_text("Tokens relative to Llama 3")
    expect(page.locator("#evidence a")).to_have_attribute(
        "href", re.compile(r"\?tab=train&mode=extend&t=cl100k_base&c=cc100%2Fth$")
    )


def test_normalizing_is_calm_and_web_text_waits_for_a_click(visit):
    page = visit("?tab=leaderboard&c=cc100/ar&t=qwen3&t=xlm-roberta")
    expect(row(page, "qwen3").locator(".badge")).to_have_text(["NFC"])
    expect(row(page, "xlm-roberta").locator(".badge.lossy")).to_be_visible()
    page.route("**/call/evidence", lambda route: route.fulfill(json=route.fetch().json() | {"at_hand": True}))
    asked = []
    page.route("**/call/lossy_documents", lambda route: (asked.append(1), route.fulfill(json=[])))
    page.click('[data-tokenizer="qwen3"] [data-corpus]')
    expect(page.locator("#evidence")).to_contain_text("may be explicit")
    assert not asked
    button(page, "Show raw web text").click()
    expect(page.locator("#evidence")).to_contain_text("None of the first short documents")


@pytest.mark.parametrize("opened", ["tour.md", "reference/app.md"])
def test_the_manuals_menu_leads_to_every_page_in_the_readmes_order(app, opened):
    manual = httpx.URL(f"{app.url}/loupe/manual/")
    menu = httpx.get(manual.join(opened), trust_env=False).text.split("<nav")[1]
    links = re.findall(r'href="(.+?)"[^>]*>(.*?)<', html.unescape(menu))
    listed = re.findall(r"\| \[(.+?)\]\(docs/(.+?)\)", (ROOT / "README.md").read_text().split("## Manual")[1])
    assert [(manual.join(opened).join(link), title) for link, title in links] == [
        (manual.join(page), title) for title, page in listed
    ]
    assert {ROOT / "docs" / page for _, page in listed} == set(ROOT.glob("docs/**/*.md"))
