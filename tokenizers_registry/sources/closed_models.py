"""Choose a tokenizer for a closed model, by the version in its name.

Such models come out faster than anyone confirms their tokenizers. One whose version the catalog does not list gets the
tokenizer of the latest listed version before it, and its counts are labelled "assumed".
"""

import re
from functools import cache
from typing import NamedTuple

from . import catalog

Version = tuple[int, int]
_VERSION = r"(?P<version>\d(?:\.\d\d?)?)"
_TIER = "opus|sonnet|haiku|fable|mythos"
_REST = r"(?:[-:].*)?"
_CLAUDES_REST = rf"(?:-(?:{_TIER}|v\d|\d{{8}}|latest|fast|thinking|preview))*"


class _Family(NamedTuple):
    name: str
    """The word that its models start with in the catalog."""
    pattern: str
    """Matches the names of its models. A name without a version stands for the latest."""
    oldest: Version
    """Versions before this one had a tokenizer that we do not have, or are known by their exact names."""
    version_decides: bool = False
    """Whether all the models of one version are known to have the same tokenizer."""


_FAMILIES = (
    _Family("claude", rf"(?:claude-?(?:[a-z]+-?)?|(?:{_TIER})-?){_VERSION}{_CLAUDES_REST}", (3, 0), True),
    _Family("claude", r"claude-(?:[a-z]+-)?latest", (3, 0)),
    _Family("gemini", rf"gemini-?(?:live-|flash-|pro-)?{_VERSION}{_REST}", (2, 0), True),
    _Family("gemini", rf"gemini-(?:[a-z-]*latest|(?:helium|decision|omni|robotics){_REST})", (2, 0)),
    _Family("gpt", rf"(?:ft:)?(?:chat)?gpt-?{_VERSION}{_REST}", (5, 0)),
    _Family("gpt", rf"gpt-[a-z-]*latest|(?:gpt-(?:audio|realtime|rosalind)|codex-mini|computer-use){_REST}", (5, 0)),
    _Family("qwen", rf"qwen-?{_VERSION}-(?:coder-|vl-)?(?:max|plus){_REST}", (3, 0)),
)
_ALIASES = {
    r"deepseek-(?:chat|reasoner|flash|pro)(?:-latest)?": "DeepSeek-V4",
    r"(?:mistral-(?:large|medium|small)|codestral|pixtral-large)-latest|mistral-medium-3(?:\.\d)?": "Mistral Small 3.2",
}
"""Names behind which a maker's API changes the model, each with the catalog's latest model of that maker."""


def closed_model(name: str) -> tuple[str, bool] | None:
    """Return the catalog's model whose tokenizer a closed model has, and whether that is only assumed.

    >>> closed_model("gemini-2.5-flash-image"), closed_model("gpt-6-astra"), closed_model("gemini-1.5-pro")
    (('Gemini 2.5', False), ('GPT-5', True), None)
    """
    for family in _FAMILIES:
        if not (found := re.fullmatch(family.pattern, name)):
            continue
        listed = _listed_versions(family.name)
        version = _version(found["version"]) if found.groupdict() else (99, 0)
        if version >= family.oldest and (earlier := [other for other in listed if other <= version]):
            models = listed[max(earlier)]
            # Claude's tiers share a tokenizer, but each has its own prompt for tools.
            of_its_tier = [model for model in models if set(re.findall(_TIER, name)) & set(model.lower().split())]
            return (of_its_tier or models)[0], not (family.version_decides and version in listed)
    return next(((model, True) for alias, model in _ALIASES.items() if re.fullmatch(alias, name)), None)


@cache
def _listed_versions(family: str) -> dict[Version, list[str]]:
    """Return the catalog's models of a family, by their version."""
    versions: dict[Version, list[str]] = {}
    for entry in catalog.entries().values():
        for model in entry.models:
            if found := re.match(rf"{family}[ -]?(?:[a-z]+ )?{_VERSION}(?!\w)", model.lower()):
                versions.setdefault(_version(found["version"]), []).append(model)
    return versions


def _version(written: str) -> Version:
    major, _, minor = written.partition(".")
    return int(major), int(minor or 0)
