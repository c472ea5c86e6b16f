"""Give each option to the tokenizers that it is meant for, when a command names several."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from ..errors import FormatError, UserError
from ..options import OPTIONS, for_format
from ..sources.source import Options, Source
from . import rank_file
from .main_file import identify, vocabulary_of
from .recognition import recognise, unrecognised


def with_options(
    sources: Sequence[Source], settings: Iterable[tuple[str, Any]], named: Collection[int] = ()
) -> list[Source]:
    """Return the sources with their options set. An option that applies to none of them is refused.

    Args:
        sources: The resolved sources, without any of the user's options yet.
        settings: Checked keys and values. A key that repeats gives its values to its tokenizers in turn.
        named: The indices of the sources from the catalog or the registry. These need no options, so they get them
            only if no other source is given, and their names then show the options.
    """
    if not sources:
        return []
    values: dict[str, list[Any]] = {}
    for key, value in settings:
        values.setdefault(key, []).append(value)
    sources = list(sources)
    given: list[Options] = [{} for _ in sources]
    open_places = [place for place in range(len(sources)) if place not in named] or list(range(len(sources)))
    # The format goes first, because it decides which other options apply.
    for key in sorted(values, key=lambda key: key != "format"):
        candidates = {place: sources[place] for place in open_places}
        recipients = _recipients(candidates, key, values[key], named)
        for place, source in candidates.items():
            if key == "pattern" and place not in recipients and _takes(source, key):
                notice = f"{source.name} keeps its own pattern. To change it, set pattern once for each tokenizer."
                sources[place] = replace(source, notices=(*source.notices, notice))
        for place, value in recipients.items():
            given[place][key] = value
            sources[place] = replace(sources[place], options={**sources[place].options, key: value})
    sources = [
        replace(source, settings=", ".join(filter(None, [source.settings, _spelled(options)])))
        for source, options in zip(sources, given, strict=True)
    ]
    shared = {source.name for source in sources for other in sources if source.name == other.name and source != other}
    return [
        replace(source, name=source.label, settings="") if place in named or source.name in shared else source
        for place, source in enumerate(sources)
    ]


def _recipients(sources: dict[int, Source], key: str, values: list[Any], named: Collection[int]) -> dict[int, Any]:
    """Return the option's value for each source that gets one, by the source's index."""
    places = [place for place, source in sources.items() if not OPTIONS[key].formats or _takes(source, key)]
    if len(set(values)) > 1:
        if len(values) != len(places):
            raise UserError(
                f"The option {key} has {len(values)} values, for {len(places)} of the tokenizers. "
                "Set it once, or once for each of them in turn."
            )
        return dict(zip(places, values, strict=True))
    if key == "format" and (len(places) > 1 or places[0] in named):
        places = [place for place in places if _may_be(sources[place], values[0])]
    if key == "pattern" and len(values) < len(places):
        places = [place for place in places if _lacks_pattern(sources[place])] or places
    if not places:
        raise _applies_to_none(list(sources.values()), key, values[0])
    return dict.fromkeys(places, values[0])


def _takes(source: Source, key: str) -> bool:
    return key in for_format(identify(source))


def _may_be(source: Source, name: str) -> bool:
    """Tell whether a source's file is in the named format or in no known one. For a folder, any such file counts."""
    if name == "transformers":
        return source.path.is_dir()
    try:
        return recognise(vocabulary_of(replace(source, options={"format": name})).file) in {None, name}
    except FormatError:
        return False


def _lacks_pattern(source: Source) -> bool:
    file, name = vocabulary_of(source)
    return name == "tiktoken" and not rank_file.has_pattern(file, source.options)


def _applies_to_none(sources: list[Source], key: str, value: Any) -> UserError:
    if len(sources) == 1 and identify(sources[0]) is None:
        file = vocabulary_of(sources[0]).file  # The file's own fault comes first.
        return unrecognised(file)
    kinds = ", ".join(f"{source.name} ({identify(source) or 'no known format'})" for source in sources)
    meant = value if key == "format" else " or ".join(OPTIONS[key].formats)
    return UserError(f"The option {key} is for files read as {meant}, so it does not apply to {kinds}. Leave it out.")


def _spelled(options: Options) -> str:
    """Write the options as they are shown after a tokenizer's name.

    >>> _spelled({"prefix": "@@", "lowercase": False, "organization": "mine"})
    'lowercase=false, prefix=@@'
    """
    values = {key: str(value).lower() if isinstance(value, bool) else value for key, value in sorted(options.items())}
    return ", ".join(f"{key}={value}" for key, value in values.items() if key != "organization")
