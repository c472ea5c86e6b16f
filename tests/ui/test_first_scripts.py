"""The page gets the scripts of its first screen in one answer, and no others."""

import json
import re

import httpx
from playwright.sync_api import expect

from .pages import button, expect_text, in_one_process

pytestmark = in_one_process


def sent_with(url):
    page = httpx.get(url, trust_env=False)
    first_script = re.search(r'<script src="(.+?)"', page.text)[1]
    code = httpx.get(page.url.join(first_script), trust_env=False).text
    return set(json.JSONDecoder().raw_decode(code, code.index("{"))[0])


def fetched(page, pattern):
    names = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    return [found[1] for name in names if (found := re.search(pattern, name))]


def test_the_page_comes_with_the_scripts_of_the_tab_that_opens(app):
    first = sent_with(app.url)
    assert {"shell/index.js", "playground/index.js", "playground/flow.js", "lib/links.js"} <= first
    assert not {"lib/plot.js", "picture/save.js", "leaderboard/index.js"} & first
    assert {"lib/plot.js", "leaderboard/index.js"} <= sent_with(f"{app.url}/?tab=leaderboard")
    assert sent_with(f"{app.url}/?tab=../lib") == first
    assert "<b>" not in httpx.get(app.url, params={"tab": '"><b>'}, trust_env=False).text.split("</script>")[0]


def test_no_script_is_fetched_until_a_later_part_of_the_page_needs_it(visit, app):
    page = visit("?t=llama-3#text=hello")
    expect_text(page, "llama-3", "hello")
    assert not fetched(page, r"/loupe/static/(.+\.js)$")
    button(page, "Add a version").click()
    expect(page.locator("[data-count]")).to_have_count(2)
    later = set(fetched(page, r"/loupe/static/(.+\.js)$"))
    assert "texts/rows.js" in later and not later & sent_with(app.url)


def test_a_new_visitors_panes_take_the_replies_that_were_asked_for_ahead(visit):
    page = visit()
    expect(page.locator("[data-count]")).to_have_count(2)
    assert len(fetched(page, r"/call/(pane)$")) == 2
