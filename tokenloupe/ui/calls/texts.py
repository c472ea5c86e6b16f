"""The calls that give the Playground texts to compare: the same data in other formats, and a translated sentence."""

from typing import Annotated, Any

from pydantic import Field

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted

from ...api.marks import Text
from ...corpora import CorpusEntry, corpus_entries, is_downloaded
from ..server.context import RequestContext
from ..server.declaring import call

_MOST_PUBLIC_JSON = 200_000
"""YAML and TOON are written in pure Python, so more would hold up the other visitors of a public server."""
_FLORES, _SAMPLES = "flores/eng_Latn", "sample/en"
_FIRST_LANGUAGES = {
    _FLORES: ["Spanish", "Chinese (Simplified)", "Hindi", "Burmese"],
    _SAMPLES: ["Spanish", "Chinese", "Hindi", "Thai"],
}
_SENTENCE_LENGTHS = range(50, 91)
"""An English sentence of this many characters is short enough to take in at a glance."""
_FIRST_SENTENCE = 90
"""Among those of FLORES, this one starts a run of sentences on science. The earlier ones are news, and often grim."""


@call("bulk")
def other_formats(context: RequestContext, text: Text) -> dict[str, Any]:
    """Write a JSON text in each of the formats that `compare --formats` counts."""
    from ...text_comparison import FORMAT_TITLES, formats_of  # The YAML and TOON libraries are slow to import.

    if context.limits.public and len(text) > _MOST_PUBLIC_JSON:
        raise UserError(f"This server converts up to {_MOST_PUBLIC_JSON:,} characters of JSON. Try a part of the data.")
    texts, notices = formats_of(text)
    return {"texts": {FORMAT_TITLES[name]: written for name, written in texts.items()}, "notes": notices}


@call()
def list_languages(context: RequestContext, flores: bool) -> dict[str, str]:
    """Give the name of each language's corpus, in FLORES or in the model-written samples."""
    return {language: entry.name for language, entry in _languages(_FLORES if flores else _SAMPLES).items()}


@call("loading")
def translations(
    context: RequestContext,
    sentence: int = 0,
    languages: Annotated[list[str], Field(max_length=5)] | None = None,
    flores: bool | None = None,
) -> dict[str, Any]:
    """Give one sentence in English and in other languages.

    If `flores` is true, FLORES is downloaded when it is missing. By default it is used only if it is on this machine,
    and the model-written samples take its place otherwise.
    """
    if flores is None:
        flores = is_downloaded(corpus_entries()[_FLORES.lower()])
    english = _FLORES if flores else _SAMPLES
    entries = _languages(english)
    lines = {}
    for language in ["English", *(_FIRST_LANGUAGES[english] if languages is None else languages)]:
        if language not in entries:
            raise UserError(f"There are no sentences in {quoted(language)}. Choose a language from the list.")
        lines[language] = list(context.corpus(entries[language].name).documents())
    short = [number for number, line in enumerate(lines["English"]) if not flores or len(line) in _SENTENCE_LENGTHS]
    chosen = short[(_FIRST_SENTENCE * flores + sentence) % len(short)]
    texts = {language: own[chosen] for language, own in lines.items()}
    return {"texts": texts, "sentence": sentence, "flores": flores, "credit": entries["English"].credit}


def _languages(english: str) -> dict[str, CorpusEntry]:
    """Find the corpora that say the same as an English one, by the name of their language."""
    return {
        entry.title.removesuffix(" sample"): entry for entry in corpus_entries().values() if entry.english == english
    }
