"""Find an extension's base by its content. The name of a visitor's own tokenizer may go, or pass to another file."""

from functools import lru_cache
from typing import Any

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.sources import Source

from ...server.context import TRAINED, UPLOAD, RequestContext
from ...server.workspace import source_of

Report = dict[str, Any]


def with_present_base(context: RequestContext, report: Report, vocab_size: int) -> tuple[Report, bool]:
    """Return the report with its base under the name that it has now, and whether the base is gone.

    `vocab_size` is the extension's own. A report without a base is returned as it is.
    """
    if not (extension := report.get("extension")):
        return report, False
    name, fingerprint = extension["base"], extension.get("base_fingerprint")
    if not (fingerprint or name.startswith((UPLOAD, TRAINED))):
        return report, False
    size = vocab_size - extension["added"] - len(report.get("special", ()))
    for source in sorted(_own_of_size(context, size), key=lambda source: source.name != name):
        # Reports of earlier releases have no fingerprint, so the name and the size have to do.
        if _fingerprint(source, source.key) == fingerprint if fingerprint else source.name == name:
            return with_base_named(report, source.name), False
    return report, True


def with_base_named(report: Report, name: str) -> Report:
    """Return the report with another name for its base, in the ranking too."""
    old = report["extension"]["base"]
    renamed = report | {"extension": report["extension"] | {"base": name}}
    if "places" in report:
        renamed["places"] = [place | {"name": name} if place["name"] == old else place for place in report["places"]]
    return renamed


def _own_of_size(context: RequestContext, size: int) -> list[Source]:
    uploads = [item for item in context.workspace.tokenizers.items() if item.fields["facts"]["vocab_size"] == size]
    return [*map(source_of, uploads), *(kept.source() for kept in context.kept() if kept.vocab_size == size)]


@lru_cache(256)
def _fingerprint(source: Source, key: str) -> str | None:
    """Load a tokenizer for its fingerprint. `key` changes when its files do, so that no stale one is remembered."""
    try:
        return Tokenizer(source).fingerprint
    except UserError:
        return None
