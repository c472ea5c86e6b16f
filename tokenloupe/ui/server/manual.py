"""Serve the manual as web pages, so that the app can link to it wherever it runs."""

import html
import re
from itertools import pairwise

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse, HTMLResponse
from markdown_it import MarkdownIt
from markdown_it.token import Token

from ... import shipped

_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · tokenloupe</title><link rel="icon" href="{top}../static/icon.svg">
<style>
:root {{ color-scheme: light dark; font: 16px/1.55 system-ui, sans-serif }}
body {{ max-width: 70rem; margin: auto; padding: 1rem }}
header {{ display: flex; justify-content: space-between }}
nav {{ font-size: 14px }}
nav h2 {{ margin: 1.2rem 0 0.2rem; font-size: inherit }}
nav a {{ display: block; padding: 0.15rem 0 }}
a {{ color: light-dark(#4f46e5, #9aa5ff) }}
nav [aria-current=page] {{ color: inherit; font-weight: 600; text-decoration: none }}
img {{ max-width: 100% }}
pre, table {{ display: block; overflow: auto; border-collapse: collapse }}
pre, code {{ background: #8882; border-radius: 4px; font-size: 14px }}
pre {{ padding: 0.6rem }} pre code {{ background: none }}
th, td {{ padding: 0.3rem 0.6rem; border-bottom: 1px solid #8885; text-align: start; vertical-align: top }}
main {{ overflow-wrap: break-word }}
@media (width >= 900px) {{
  body {{ display: grid; grid-template: "header header" "nav main" / 13rem minmax(0, 1fr); column-gap: 2rem }}
  header {{ grid-area: header }} nav {{ grid-area: nav }} main {{ grid-area: main }}
  header [href="#contents"] {{ display: none }}
}}
@media (width < 600px) {{
  thead {{ display: none }}
  tbody, tr, td {{ display: block }}
  tr {{ padding: 0.5rem 0; border-bottom: 1px solid #8885 }}
  td {{ padding: 0.1rem 0; border: 0; text-align: start !important }}
  td:empty {{ display: none }}
  td:first-child {{ font-weight: 600 }}
  td[data-heading]::before {{ content: attr(data-heading) ": "; font-size: 14px; font-weight: 400; opacity: 0.7 }}
}}
</style>
<header><a href="{top}../../"><b>tokenloupe</b></a><a href="#contents">All pages</a></header>
<main>{body}</main><nav id="contents">{contents}</nav></html>"""


def router() -> APIRouter:
    routes = APIRouter(prefix="/manual")
    pages = {path.relative_to(shipped.DOCS).as_posix(): path for path in sorted(shipped.DOCS.rglob("*.md"))}
    sections = _sections(shipped.README.read_text(encoding="utf-8"))
    titles = {name: title for listed in sections.values() for name, title in listed.items()}
    images = {path.name: path for path in shipped.DOCS.glob("images/*")}

    @routes.get("/images/{name}")
    def image(name: str) -> Response:
        return FileResponse(images[name]) if name in images else Response("No such picture.", 404)

    @routes.get("/{name:path}")
    def page(name: str) -> Response:
        if name not in pages:
            return Response("No such page.", 404)
        body, top = _rendered(pages[name].read_text(encoding="utf-8"), name), "../" * name.count("/")
        title, contents = html.escape(titles.get(name, "Manual")), _contents(sections, name, top)
        return HTMLResponse(_PAGE.format(title=title, top=top, contents=contents, body=body))

    return routes


def _sections(readme: str) -> dict[str, dict[str, str]]:
    """Read the README's list of the manual's pages. Return each section's heading, with the title of each page.

    >>> _sections("[It](docs/b.md)\\n## Manual\\n| Start | For |\\n|---|---|\\n| [Tour](docs/c.md) | Using it |")
    {'Start': {'c.md': 'Tour'}}
    """
    tables = re.findall(r"^\| (.+?) \|.*\n\|-.*((?:\n\|.*)+)", readme.partition("## Manual")[2], re.MULTILINE)
    return {
        heading: {name: title for title, name in re.findall(r"\n\| \[(.+?)\]\(docs/(.+?)\)", rows)}
        for heading, rows in tables
    }


def _contents(sections: dict[str, dict[str, str]], current: str, top: str) -> str:
    """Write the menu of all pages. `top` is the way from the current page to the manual's own folder."""
    lines = []
    for heading, titles in sections.items():
        lines.append(f"<h2>{html.escape(heading)}</h2>")
        for name, title in titles.items():
            is_current = "page" if name == current else "false"
            lines.append(f'<a href="{top}{name}" aria-current="{is_current}">{html.escape(title)}</a>')
    return "".join(lines)


def _rendered(markdown: str, name: str) -> str:
    """Render the page of this name as HTML, with GitHub's ids for headings. A link that leaves the manual becomes text.

    >>> _rendered("## Is `it` so?\\nSee [this](../app.py).", "tour.md")
    '<h2 id="is-it-so">Is <code>it</code> so?</h2>\\n<p>See this.</p>\\n'
    """
    parser = MarkdownIt("js-default")
    outside = re.escape("../" * (name.count("/") + 1))
    tokens = parser.parse(re.sub(rf"\[([^\]]*)\]\({outside}[^)]*\)", r"\1", markdown))
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            token.attrSet("id", re.sub(r"[^\w -]", "", tokens[index + 1].content.lower()).replace(" ", "-"))
    _name_the_cells(tokens)
    return str(parser.renderer.render(tokens, parser.options, {}))


def _name_the_cells(tokens: list[Token]) -> None:
    """Give each cell of a table its column's heading. A phone shows a row as a list of cells, each with its heading."""
    headings: list[str] = []
    column = 0
    for token, following in pairwise(tokens):
        if token.type == "table_open":
            headings = []
        elif token.type == "tr_open":
            column = 0
        elif token.type == "th_open":
            headings.append("".join(child.content for child in following.children or []))
        elif token.type == "td_open":
            if headings[column]:
                token.attrSet("data-heading", headings[column])
            column += 1
