"""Time opening the Vocabulary tab on xlm-roberta beside loading the tokenizer, and a search beside a plain scan."""

import re
from collections.abc import Callable
from functools import partial

import tokenizers

from devtools.running import chromium, serving
from tokenizers_registry import load
from tokenizers_registry.sources import catalog
from tokenloupe.vocabulary import Query, Vocabulary, find

from .timing import milliseconds, report, until_painted

NAME = "xlm-roberta"
_CHOOSE = """const box = document.querySelector('.vocabulary [role=combobox]');
    box.focus(); box.value = value; box.dispatchEvent(new Event('input'));
    box.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter'}))"""
_OPEN = """document.querySelector('#fact-sheet').textContent.includes('250,002 ids')
    && document.querySelector('.vocabulary [data-part=total]').textContent.endsWith('entries')"""


def main() -> None:
    path = str(catalog.entries()[NAME].source().path / "tokenizer.json")
    opening, loading = [], []
    with chromium() as browser:
        for _ in range(3):
            with serving() as app, browser.new_page() as page:
                page.goto(f"{app.url}/?tab=vocabulary")
                page.wait_for_selector("#entries td")
                opening.append(until_painted(page, _CHOOSE, _OPEN, NAME))
            loading.append(milliseconds(partial(tokenizers.Tokenizer.from_file, path)))
    report("open it, loading included", opening, loading)

    vocabulary = Vocabulary.of(load(NAME))
    pieces, search = vocabulary.pieces, re.compile("^ un.*ing$").search
    scans: dict[Query, Callable[[], object]] = {
        Query("tion"): lambda: [id for id, piece in enumerate(pieces) if "tion" in piece],
        Query("^ un.*ing$", "regex"): lambda: [id for id, piece in enumerate(pieces) if search(piece)],
    }
    for query, scan in scans.items():
        assert find(vocabulary, query).ids.tolist() == scan()
        rounds = [(milliseconds(partial(find, vocabulary, query)), milliseconds(scan)) for _ in range(9)]
        report(f"search by {query.by}", *zip(*rounds, strict=True))


if __name__ == "__main__":
    main()
