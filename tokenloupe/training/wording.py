"""Put a training report into words, for the terminal, a notebook and the page alike.

A report is the dict from `Trained.report`, plus the fields from `rank_in_catalog` once it has been ranked.
Reports that earlier releases stored may lack fields.
"""

from typing import Any

from .curve import few_points

Report = dict[str, Any]
Table = tuple[str, list[str], list[list[str]]]
"""A title, a header and rows."""
_MOST_USED, _LEADERS = 12, 5


def headline(report: Report, name: str, vocab_size: int) -> str:
    """Say how well the tokenizer compresses the held-out documents."""
    held_out, extension, place = report.get("held_out"), report.get("extension"), _own_place(report)
    documents = _counted(held_out["documents"], "held-out document") if held_out else ""
    if extension:
        base, before, added = extension["base"], extension["before"], _counted(extension["added"], "new token")
        if not (held_out and before):
            return f"{base} now has {added}, and {vocab_size:,} ids in all."
        after = held_out["tokens"]
        return f"With {added}, {base} takes {_change(before, after)} on {documents}: {after:,} instead of {before:,}."
    start = f"{name} has {vocab_size:,} ids"
    # Losing text is not compression, so the figure is given only together with what was lost.
    changed = place.get("changed", 0) if place else held_out and held_out.get("changed")
    if not (held_out and held_out["tokens"]) or changed is None or place.get("reason"):
        return f"{start}."
    loss = f", but it changes {percent(changed)} of them" if changed else ""
    if unknown := held_out.get("unknown"):
        loss += f". {percent(unknown).capitalize()} of the characters are out of its vocabulary"
    return f"{start} and fits {held_out['bytes'] / held_out['tokens']:.2f} bytes in a token on {documents}{loss}."


def rank(report: Report) -> str:
    """Return the rank as in "7 of 41", or "" if there is none."""
    own = _own_place(report).get("rank")
    return f"{own} of {sum(bool(place['rank']) for place in report['places'])}" if own else ""


def ranking(report: Report) -> str:
    """Say where the tokenizer ranks, and where its base does. Return "" if it was not ranked."""
    if "places" not in report:
        return ""
    if not rank(report):
        return f"It is unranked: it {_own_place(report).get('reason', 'could not be counted')}."
    others = [place for place in report["places"] if place["rank"] and not place["is_trained"]]
    base = (report.get("extension") or {}).get("base")
    base_rank = next((f", and the base ranks {place['rank']}" for place in others if place["name"] == base), "")
    return f"It ranks {rank(report)}{base_rank}."


def leaders(report: Report) -> Table:
    """Return a table of the best tokenizers on the held-out documents, and the trained one."""
    rows = [
        [
            str(place["rank"]),
            place["name"] + (" (lossy)" if place["changed"] else ""),
            f"{place['bytes_per_token']:.2f}",
        ]
        for index, place in enumerate(report.get("places", ()))
        if place["rank"] and (index < _LEADERS or place["is_trained"])
    ]
    missing = (
        f", without {left_out(report)} that are not downloaded or do not load" if rows and left_out(report) else ""
    )
    return f"The best on the held-out documents{missing}:", ["rank", "tokenizer", "bytes a token"], rows


def left_out(report: Report) -> int:
    """Count the tokenizers that are missing from the ranking."""
    return len(report["not_downloaded"]) + len(report["failures"])


def side_effects(report: Report) -> list[str]:
    """Say what an extension does to other text and to its model. Other tokenizers have no side effects."""
    if not (extension := report.get("extension")):
        return []
    sentences = []
    for other in extension["others"]:
        change, share = _change(other["before"], other["after"]), percent(other["changed"])
        effect = f"takes {change}, and {share} of its documents get other ids" if other["changed"] else "keeps its ids"
        sentences.append(f"{other['title'].title()} ({other['corpus']}) {effect}.")
    return [*sentences, "The model needs further training before the new tokens help."]


def most_used(report: Report) -> str:
    """List the learnt tokens that the held-out documents use most."""
    tokens = ", ".join(f"“{piece}” {uses:,}" for piece, uses in report["most_used"][:_MOST_USED])
    return tokens and f"The most used new tokens: {tokens}."


def smaller_sizes(report: Report) -> Table:
    """Return a table of what smaller vocabularies would have given."""
    points = [(f"{size:,}", tokens) for size, tokens in few_points(report["curve"]) if tokens]
    if extension := report["extension"]:
        rows = [[size, f"{tokens:,}", f"{1 - tokens / extension['before']:.1%}"] for size, tokens in points]
        return "With fewer new tokens:", ["added", "tokens", "saved"], rows
    rows = [[size, f"{tokens:,}", f"{report['held_out']['bytes'] / tokens:.2f}"] for size, tokens in points]
    return "With a smaller vocabulary:", ["ids", "tokens", "bytes a token"], rows


def percent(share: float) -> str:
    """Format a share, so that one above zero never reads as 0.0%."""
    return "under 0.1%" if 0 < share < 0.001 else f"{share:.1%}"


def _own_place(report: Report) -> dict[str, Any]:
    return next((place for place in report.get("places", ()) if place["is_trained"]), {})


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _change(before: int, after: int) -> str:
    if after == before:
        return "as many tokens"
    return f"{percent(abs(1 - after / before))} {'fewer' if after < before else 'more'} tokens"
