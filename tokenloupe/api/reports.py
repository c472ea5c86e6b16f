"""The reports of `check`, `diff`, `train` and `extend`: dicts that a notebook shows as a verdict and a few tables."""

from collections.abc import Collection, Iterable, Sequence
from html import escape
from typing import Any, cast

_ROWS_SHOWN = 12
_GOOD, _BAD = "hsl(145 60% 42%)", "hsl(5 80% 55%)"


class CheckResult(dict[str, Any]):
    """What `check --json` prints."""

    def _repr_html_(self) -> str:
        from ..checking import first_places
        from ..checking.model import is_one_byte

        findings = [
            [
                finding["severity"],
                finding["kind"],
                f"{finding['count']:,}",
                finding["message"],
                first_places(finding["where"], finding["count"]),
            ]
            for finding in self["findings"]
        ]
        bytes_last = sorted(self["untrained"], key=is_one_byte)
        suspects = [[token["id"], repr(token["piece"]), f"{token['score']:.4f}"] for token in bytes_last]
        return _page(
            self["verdict"],
            self["ok"],
            _table(["", "kind", "count", "what to do", "where"], findings, numeric=[2]),
            _table(["id", "may be under-trained", "score"], suspects[:_ROWS_SHOWN], numeric=[0, 2]),
            *map(_note, self["unchecked"]),
        )


class DiffResult(dict[str, Any]):
    """What `diff --json` prints."""

    def _repr_html_(self) -> str:
        from ..comparison import Report, wording

        report, names = cast(Report, self), self["tokenizers"]
        return _page(
            wording.headline(report),
            self["same"],
            _table(["tables", *names], wording.table_rows(report)),
            *(_table(["text", *names], rows, caption=title) for title, rows in wording.example_tables(report)),
            *map(_note, wording.notes(report)),
        )


class TrainingResult(dict[str, Any]):
    """What `train --json` and `extend --json` print."""

    report: dict[str, Any]

    def _repr_html_(self) -> str:
        from ..training import wording

        report = self.report
        sizes_title, sizes_header, sizes = wording.smaller_sizes(report)
        leaders_title, leaders_header, leaders = wording.leaders(report)
        return _page(
            f"{wording.headline(report, self['path'], self['vocab_size'])} {wording.ranking(report)}",
            True,
            _note(f"Wrote {self['path']}."),
            _table(sizes_header, sizes, numeric=range(3), caption=sizes_title),
            _table(leaders_header, leaders, numeric=[0, 2], caption=leaders_title),
            *map(_note, filter(None, [wording.most_used(report), *wording.side_effects(report)])),
        )


def _page(verdict: str, is_good: bool, *parts: str) -> str:
    from tokenizers_registry.text import NO_MATH

    style = f"border-left:4px solid {_GOOD if is_good else _BAD};padding:.3em .7em;font-weight:600"
    return f'<div {NO_MATH}><p style="{style}">{escape(verdict)}</p>{"".join(parts)}</div>'


def _note(text: str) -> str:
    return f'<p style="opacity:.75;margin:.4em 0">{escape(text)}</p>'


def _table(
    header: Sequence[str], rows: Sequence[Sequence[Any]], numeric: Collection[int] = (), caption: str = ""
) -> str:
    def row(tag: str, cells: Iterable[Any]) -> str:
        style = "padding:.3em .6em;vertical-align:top;white-space:pre-wrap;text-align:"
        drawn = (
            f'<{tag} style="{style}{"right" if at in numeric else "left"}">{escape(str(cell))}</{tag}>'
            for at, cell in enumerate(cells)
        )
        return f"<tr>{''.join(drawn)}</tr>"

    title = f'<p style="margin:1em 0 0">{escape(caption)}</p>' if caption else ""
    body = "".join(row("td", cells) for cells in rows)
    table = f"<thead>{row('th', header)}</thead><tbody>{body}</tbody>"
    return f'{title}<table style="margin:.5em 0;table-layout:auto">{table}</table>' if rows else ""
