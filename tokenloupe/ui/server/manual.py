"""Serve the manual as web pages, so that the app can link to it wherever it runs."""

import html
import re
from collections.abc import Collection
from itertools import pairwise

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse, HTMLResponse
from markdown_it import MarkdownIt
from markdown_it.token import Token

from ... import shipped

_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · tokenloupe</title><link rel="icon" href="../static/icon.svg">
<style>
:root {{ color-scheme: light dark; font: 16px/1.55 system-ui, sans-serif }}
body {{ max-width: 56rem; margin: auto; padding: 1rem }}
nav {{ display: flex; flex-wrap: wrap; gap: 0.2rem 1rem; font-size: 14px }}
a {{ color: light-dark(#4f46e5, #9aa5ff) }}
nav [aria-current=page] {{ color: inherit; font-weight: 600; text-decoration: none }}
img {{ max-width: 100% }}
pre, table {{ display: block; overflow: auto; border-collapse: collapse }}
pre, code {{ background: #8882; border-radius: 4px; font-size: 14px }}
pre {{ padding: 0.6rem }} pre code {{ background: none }}
th, td {{ padding: 0.3rem 0.6rem; border-bottom: 1px solid #8885; text-align: start; vertical-align: top }}
main {{ overflow-wrap: break-word }}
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
<nav><a href="../../"><b>tokenloupe</b></a>{contents}</nav><main>{body}</main></html>"""


def router() -> APIRouter:
    routes = APIRouter(prefix="/manual")
    pages = {path.name: path for path in sorted(shipped.DOCS.glob("*.md"))}
    titles = _titles(shipped.README.read_text(encoding="utf-8"), pages)
    images = {path.name: path for path in shipped.DOCS.glob("images/*")}

    @routes.get("/images/{name}")
    def image(name: str) -> Response:
        return FileResponse(images[name]) if name in images else Response("No such picture.", 404)

    @routes.get("/{name}")
    def page(name: str) -> Response:
        if name not in pages:
            return Response("No such page.", 404)
        contents = "".join(
            f'<a href="{linked}" aria-current="{"page" if linked == name else "false"}">{html.escape(title)}</a>'
            for linked, title in titles.items()
        )
        body = _rendered(pages[name].read_text(encoding="utf-8"))
        return HTMLResponse(_PAGE.format(title=html.escape(titles[name]), contents=contents, body=body))

    return routes


def _titles(readme: str, pages: Collection[str]) -> dict[str, str]:
    """Return each page's title, in the order of the README's table. Pages that the table lacks come last.

    >>> _titles("See [it](docs/b.md).\\n| [Tour](docs/c.md) | Using it |", ["b.md", "c.md"])
    {'c.md': 'Tour', 'b.md': 'B'}
    """
    rows = re.findall(r"^\| \[(.+?)\]\(docs/(.+?)\)", readme, re.MULTILINE)
    listed = {name: title for title, name in rows if name in pages}
    return listed | {name: name.removesuffix(".md").title() for name in pages if name not in listed}


def _rendered(markdown: str) -> str:
    """Render Markdown as HTML, with GitHub's ids for headings. A link to a file outside the manual becomes text.

    >>> _rendered("## Is `it` so?\\nSee [this](../app.py).")
    '<h2 id="is-it-so">Is <code>it</code> so?</h2>\\n<p>See this.</p>\\n'
    """
    parser = MarkdownIt("js-default")
    tokens = parser.parse(re.sub(r"\[([^\]]*)\]\(\.\./[^)]*\)", r"\1", markdown))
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
