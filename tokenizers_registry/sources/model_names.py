"""Tell which tokenizer a model's name stands for, however it is spelled. Every interface matches names here.

A name is read as words. It must hold the words of a listed model, and every other word must be one whose meaning is
known: `DeepSeek-R1-Distill-Qwen` is not `DeepSeek-R1`, so it is better refused than guessed.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache

from . import catalog
from .api_names import parse_api_name
from .closed_models import closed_model
from .hub_id import parse_hub_id

BEST_KNOWN = (
    *("GPT-5", "Claude Sonnet 5", "Gemini 3.5 Flash", "Llama 4 Scout", "DeepSeek-V4", "Qwen3.5", "Mistral NeMo"),
    *("Claude Haiku 4.5", "Gemini 2.5 Pro", "Llama 3.3", "Qwen3", "gpt-oss-120b", "Kimi K2", "GLM-5", "GPT-4"),
)
"""One current model for each of the tokenizers that people know best. Lists and suggestions lead with these."""

_LONGEST_NAME = 400
_MOST_VERSIONS_AHEAD = 2
_SIZE = r"(?:\d+x|[ae])?\d+(?:\.\d+)?[bm]|\d+[ek]"
_NUMBER_FORMAT = r"(?:fp|bf|int)\d+|q\d(?:_[01kmsl])*"
_DATE = r"\d{4}(?:-\d\d-\d\d)?|\d\d-\d{4}|0\d(?:-\d\d)?|0\d\d"
_WORD = re.compile(rf"(?:{_SIZE}|{_NUMBER_FORMAT}|{_DATE})(?![a-z\d])|\d+(?:\.\d+)*|[^\W\d_]+")
_SAME_TOKENIZER = re.compile(
    rf"{_SIZE}|{_NUMBER_FORMAT}|nano|micro|tiny|mini|small|medium|large|xl|xxl"
    r"|instruct|it|chat|hf|gguf|awq|gptq|latest|deduped"
)
_SAME_VOCABULARY = re.compile(
    rf"{_DATE}|base|pt|sft|think|thinking|reasoning|code|coder|vl|vision|pro|flash|lite|live|preview|exp|terminus"
)
"""Words for a variant that keeps the vocabulary, but may have its own special tokens or chat template."""
_OPENAIS = ("r50k_base", "p50k_base", "p50k_edit", "cl100k_base", "o200k_base")


@dataclass(frozen=True)
class Match:
    entry: catalog.Entry
    model: str = ""
    """The name of the catalog's model that matched."""
    is_relative: bool = False
    """Whether the model shares only the vocabulary, and may have other special tokens or another chat layout."""
    is_variant: bool = False
    """Whether the name adds a word, such as a size, to the name of the catalog's model."""
    is_assumed: bool = False
    """Whether the model is a closed one, whose maker has not said that it has this tokenizer."""

    @property
    def is_closed(self) -> bool:
        """Tell whether the model is served only by an API, so that no repository of its maker can have its name."""
        return self.entry.unofficial or self.model.startswith("Gemini") or self.entry.name in _OPENAIS


def words(name: str) -> tuple[str, ...]:
    """Split a model's name into lower-case words, numbers and sizes.

    >>> words("Llama3.1_8B-Instruct"), words("Gemini 2.0"), words("Command A+")
    (('llama', '3.1', '8b', 'instruct'), ('gemini', '2'), ('command', 'a', 'plus'))
    """
    found = _WORD.findall(name[:_LONGEST_NAME].lower().replace("+", " plus"))
    return tuple(word.removesuffix(".0") for word in found)


def listed_model(name: str) -> Match | None:
    """Match a name that is spelled exactly as the catalog or tiktoken spells it, apart from letter case."""
    name = name.lower()
    for entry in catalog.entries().values():
        for model in entry.models:
            if model.lower() == name:
                return Match(entry, model, model in entry.relatives)
    return _openai_model(name)


def match_model(name: str) -> Match | None:
    """Match a model's name in any spelling, or return None if its tokenizer is not known for certain.

    >>> match_model("Llama-3.1-8B").entry.name, match_model("deepseek r1").is_relative
    ('llama-3', True)
    >>> match_model("openai/gpt-6-astra").entry.name, match_model("openai/gpt-6-astra").is_assumed
    ('o200k_base', True)
    """
    if len(name) > _LONGEST_NAME or not (api_name := parse_api_name(name)):
        return None
    name, listed = api_name.model, _listed_names()
    typed = words(name.removeprefix("meta-"))
    if not typed:
        return None
    if match := listed.get(typed) or _openai_model(name):
        return match
    if closed := closed_model(name):
        model, is_assumed = closed
        return replace(listed[words(model)], is_assumed=is_assumed)
    variants = (
        _as_variant(typed, listed[model]) for model in sorted(listed, key=len, reverse=True) if model[0] == typed[0]
    )
    return next(filter(None, variants), None)


def _as_variant(typed: tuple[str, ...], listed: Match) -> Match | None:
    """Match the typed words as a variant of a catalog's model, if every added word is known to keep the vocabulary."""
    entry, others = listed.entry, _others(typed, words(listed.model))
    if others is None or any(_others(typed, words(excluded)) is not None for excluded in entry.excludes):
        return None
    # In a family with no chat models, such as BERT, "base" is a size.
    others = [
        word for word in others if not (_SAME_TOKENIZER.fullmatch(word) or (word == "base" and entry.kind != "chat"))
    ]
    if not all(map(_SAME_VOCABULARY.fullmatch, others)):
        return None
    return replace(listed, is_relative=listed.is_relative or bool(others), is_variant=True)


def prominence(name: str) -> int:
    """Return a key that sorts the names of tokenizers with the best known first."""
    return _best_known_tokenizers().get(name, len(BEST_KNOWN))


def best_known_model(entry: catalog.Entry) -> str:
    """Return the name by which most people know a tokenizer, such as Gemini 3.5 Flash for `gemma-4`."""
    place = prominence(entry.name)
    return BEST_KNOWN[place] if place < len(BEST_KNOWN) else next(iter(entry.models), entry.name)


@cache
def _best_known_tokenizers() -> dict[str, int]:
    matches = filter(None, map(match_model, BEST_KNOWN))
    return {match.entry.name: place for place, match in enumerate(matches)}


def namesake(name: str) -> str | None:
    """Return the catalog's model that an unmatched name starts with, or None.

    That model may have another tokenizer, so it must not be suggested as a correction of the name.

    >>> namesake("DeepSeek-R1-Distill-Qwen-7B"), namesake("Qwen3.8")
    ('DeepSeek-R1', None)
    """
    typed, listed = words(name), _listed_names()
    # One shared word, such as the family's name, is too weak a sign, so at least two words must agree.
    return next((listed[typed[:end]].model for end in range(len(typed) - 1, 1, -1) if typed[:end] in listed), None)


def is_next_version(name: str) -> bool:
    """Tell whether an unmatched name looks like a later version of a catalog's model, and so is no misspelling.

    >>> [is_next_version(name) for name in ("Qwen3.8-27B", "deepseek-v4.1", "lama-3", "o200")]
    [True, True, False, False]
    """
    family, version = _family_and_version(words(name))
    listed = [number for start, number in map(_family_and_version, _listed_names()) if start == family]
    return bool(listed) and 0 < version - max(listed) <= _MOST_VERSIONS_AHEAD


def _family_and_version(name: tuple[str, ...]) -> tuple[tuple[str, ...], float]:
    for place, word in enumerate(name):
        if re.fullmatch(r"\d\d?(\.\d+)?", word):
            return name[:place], float(word)
    return name, 0


def search(typed: str, names: Mapping[str, Iterable[str]]) -> list[str]:
    """Return the names of the tokenizers that suit what is typed in a picker or search box, the best first.

    Args:
        typed: A name or part of one, or a Hub id or URL.
        names: Maps each tokenizer's name to other terms that find it, such as its models and organization.

    >>> search("gemini-2.5-pro", {"gpt2": [], "gemma-3": []}), search("pai", {"gpt2": [], "my-pair": []})
    (['gemma-3'], ['my-pair'])
    """
    hub_id = parse_hub_id(typed)
    wanted = _squeezed(str(hub_id or typed))
    match = match_model(typed.strip()) or (match_model(hub_id.repo.split("/")[1]) if hub_id else None)

    def closeness(name: str) -> int:
        others = [_squeezed(other) for other in (name, *names[name])]
        reasons = [
            any(wanted in other for other in others),
            any(other.startswith(wanted) for other in others),
            match is not None and match.entry.name == name,
            wanted == others[0],
        ]
        return max((rank for rank, holds in enumerate(reasons, 1) if holds), default=0)

    ranks = {name: closeness(name) for name in names}
    return sorted(filter(ranks.get, names), key=lambda name: (-ranks[name], prominence(name) if wanted else 0))


def _squeezed(name: str) -> str:
    return re.sub(r"[\s_:-]+", "", name[:_LONGEST_NAME].casefold())


@cache
def _listed_names() -> dict[tuple[str, ...], Match]:
    return {
        words(name): Match(entry, name, name in entry.relatives)
        for entry in catalog.entries().values()
        for name in (entry.name, *entry.models, *entry.model_chats)
    }


def _others(typed: tuple[str, ...], model: tuple[str, ...]) -> list[str] | None:
    """Return the typed words that are not in the model's name, or None unless all its words were typed in order."""
    others, found = [], 0
    for word in typed:
        if found < len(model) and word == model[found]:
            found += 1
        else:
            others.append(word)
    return others if found == len(model) else None


def _openai_model(name: str) -> Match | None:
    from tiktoken.model import encoding_name_for_model

    # tiktoken mistakes ft:gpt-4.1 for ft:gpt-4, so look up the base model's name instead.
    if name.startswith("ft:"):
        return listed_model(name.split(":")[1])
    try:
        encoding = encoding_name_for_model(name)
    except KeyError:
        return None
    entry = catalog.entries().get({"o200k_harmony": "gpt-oss"}.get(encoding, encoding))
    return Match(entry) if entry else None


def current_models(text: str) -> list[str]:
    """Return the best known models whose names start with this text, such as a family's name.

    >>> "GPT-5" in current_models("gpt"), current_models("nothing")
    (True, [])
    """
    return [model for model in BEST_KNOWN if model.lower().startswith(text.strip().lower())]
