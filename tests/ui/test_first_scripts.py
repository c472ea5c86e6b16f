"""The page asks early for the scripts that its first screen needs, and for no others."""

import re

import httpx

from .pages import expect_text, in_one_process

pytestmark = in_one_process


def announced(url):
    return set(
        re.findall(r'rel="modulepreload"[^>]* href="\./loupe/static/(.+?)"', httpx.get(url, trust_env=False).text)
    )


def test_the_html_names_the_scripts_of_the_tab_that_opens(app):
    first = announced(app.url)
    assert {"shell/index.js", "playground/index.js", "playground/flow.js", "lib/links.js"} <= first
    assert not {"lib/plot.js", "picture/save.js", "leaderboard/index.js"} & first
    assert {"lib/plot.js", "leaderboard/index.js"} <= announced(f"{app.url}/?tab=leaderboard")
    assert announced(f"{app.url}/?tab=../lib") == first


def test_the_first_screen_fetches_each_of_them_once_and_no_other(visit, app):
    page = visit("?t=llama-3#text=hello")
    expect_text(page, "llama-3", "hello")
    fetched = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    scripts = [found[1] for name in fetched if (found := re.search(r"/loupe/static/(.+\.js)$", name))]
    assert sorted(scripts) == sorted(announced(app.url))
