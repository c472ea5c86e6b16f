"""How a Tokenization shows in a notebook."""

from html import escape

from .tokenization import Tokenization

_HUES = (210, 35, 145, 320, 265, 180)
_MOST_SEGMENTS = 5000


def as_html(tokenization: Tokenization) -> str:
    spans = []
    for index, segment in enumerate(tokenization.segments[:_MOST_SEGMENTS]):
        ids = " ".join(str(tokenization.id_array[token]) for token in segment.tokens)
        style = f"background:hsl({_HUES[index % len(_HUES)]} 85% 60% / .3)" if segment.tokens else "opacity:.6"
        style += ";text-decoration:line-through" * segment.cut
        spans.append(f'<span title="{ids}" style="{style}">{escape(segment.text)}</span>')
    more = "…" if len(tokenization.segments) > _MOST_SEGMENTS else ""
    return (
        f"<div><b>{escape(tokenization.tokenizer)}</b>: {tokenization.count:,} tokens</div>"
        f'<div dir="auto" style="white-space:pre-wrap;font-family:monospace">{"".join(spans)}{more}</div>'
    )
