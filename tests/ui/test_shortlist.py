import html
import json
import re
import struct
from pathlib import Path
from xml.etree import ElementTree

import httpx
import pytest
from playwright.sync_api import expect

from tests.needs import ROOT
from tokenloupe import leaderboard

from .pages import button, clipboard, downloaded, in_one_process, pick, unfold
from .test_leaderboard import headline, row, rows

pytestmark = in_one_process
MIX = "?tab=leaderboard&c=flores/tha_Thai&c=flores/eng_Latn&weights=70,30"


def test_ticked_rows_make_the_sentence_the_export_and_the_link(visit):
    page = visit(MIX)
    expect(page.get_by_text("A weight is a share of the sentences")).to_be_visible()
    expect(row(page, "cl100k_base").locator(".mean")).to_have_text("2.025")
    page.get_by_label("Shortlist cl100k_base").check()
    page.fill("#search-bar input", "gemini")
    assert rows(page) == [["gemma-3", "gemma-4"]]
    page.get_by_label("Shortlist gemma-3").check()
    expect(headline(page)).to_have_text(re.compile(r"Against GPT-5, Gemini 3 needs 14% fewer .* GPT-4 103% more"))

    baseline = page.get_by_role("combobox", name="Baseline")
    baseline.fill("Claude 2")
    expect(page.locator("#baseline ul")).to_contain_text("not published")
    pick(baseline, "ChatGPT")
    expect(headline(page)).to_contain_text("Against ChatGPT")
    page.get_by_label("Form of the export").select_option("long")
    exported = json.loads(downloaded(page, button(page, "JSON")))
    assert [(each["tokenizer"], each["weight"], each["baseline"]) for each in exported[::2]] == [
        (name, 0.7, "o200k_base") for name in ("gemma-3", "cl100k_base")
    ]
    button(page, "Copy link").click()

    again = visit(clipboard(page) + "&t=Claude 2")
    assert rows(again) == [["gemma-3"], ["cl100k_base"]]
    expect(headline(again)).to_have_text(headline(page).inner_text())
    expect(again.locator(".leaderboard .notice:visible")).to_contain_text("not published")
    again.get_by_label("Add to the shortlist").click()
    expect(again.locator("#shortlist li.group ~ [role=option]")).to_have_count(6)


def test_each_plot_downloads_with_its_title_names_and_source(visit):
    page = visit(f"{MIX}&search=Gemini,DeepSeek,Qwen,GPT-5")
    for figure in ("pareto", "costs", "heat-map"):
        svg = ElementTree.fromstring(downloaded(page, button(page.locator(f'[data-figure="{figure}"]'), "SVG")))
        texts = ["".join(each.itertext()) for each in svg.iterfind(".//{*}text")]
        assert {"Gemini", "DeepSeek", "Qwen3.5", "GPT-5"} <= set(texts)
        assert all(any(part in text for text in texts) for part in ("Thai", "is better", "FLORES-200"))
    with page.expect_download() as download:
        button(page.locator('[data-figure="costs"]'), "PNG").click()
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


def test_the_converter_and_the_evidence_follow_the_mix_and_the_baseline_and_not_the_search(visit):
    page = visit(f"{MIX}&convert=GPT-4&baseline=Llama+3")
    page.click('[data-tokenizer="cl100k_base"] [data-corpus="flores/tha_Thai"]')
    expect(page.locator("#evidence")).to_contain_text("Tokens relative to Llama 3")
    expect(page.locator("#evidence a")).to_have_attribute(
        "href", re.compile(r"\?tab=train&mode=extend&t=cl100k_base&c=cc100%2Fth$")
    )
    page.fill("#search-bar input", "qwen3.5")
    assert rows(page) == [["qwen3.5"]]
    unfold(page, "Converter")
    expect(page.get_by_label("Tokenizer to convert with")).to_have_value("GPT-4")
    counts = leaderboard(["flores/tha_Thai", "flores/eng_Latn"], "bytes/token", tokenizers="GPT-4")
    rate = (counts.tokens @ [0.7, 0.3]) / (counts.tokens * counts.value @ [0.7, 0.3])
    assert float(page.get_by_label("Tokens", exact=True).input_value()) == pytest.approx(rate * 2**30 / 1e6, rel=1e-4)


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


def test_the_manuals_menu_is_the_readmes_table(app):
    menu = httpx.get(f"{app.url}/loupe/manual/tour.md", trust_env=False).text.split("</nav>")[0]
    table = (ROOT / "README.md").read_text(encoding="utf-8").split("## Manual")[1]
    assert re.findall(r'href="([\w-]+\.md)"[^>]*>(.*?)<', html.unescape(menu)) == [
        (page, title) for title, page in re.findall(r"\[(.+?)\]\(docs/(.+?)\)", table)
    ]
