"""Find the stored results that a corpus's name stands for, and make sure that they still describe its files."""

import json
import os
import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers_registry import UserError
from tokenizers_registry.notices import Argument, InTerminal, Notice

from ...corpora import CorpusInfo, CorpusSource, corpus_entries, find_corpus
from ...read_options import ReadOptions
from .collection import Results

_MADE_ON_THE_PAGE = re.compile(r"upload:.*|pasted-[0-9a-f]{4}", re.DOTALL)
"""The names of uploads and of pasted text. Their content never changes."""
_MOST_READINGS_TRIED = 20


class MeasuredCorpus(NamedTuple):
    info: CorpusInfo
    source: CorpusSource | None = None
    """The user's own file or folder, if the corpus is one and it still exists."""
    notice: str = ""


def look_up(results: Results, name: str, options: ReadOptions | None) -> MeasuredCorpus:
    """Return the corpus that a name stands for. If its files have changed since they were measured, raise an error.

    With `options`, the name may be any path. Without them, it must be built in or measured already.
    """
    if entry := corpus_entries().get(name.lower()):
        return MeasuredCorpus(results.listed([entry])[0])
    last = next((info for info in results.own_corpora() if info.name == name), None)
    try:
        source = find_corpus(name, options) if options else find_corpus(name, upload_named=lambda _: None)
    except UserError:
        if last is None:
            raise
        if _MADE_ON_THE_PAGE.fullmatch(name):
            return MeasuredCorpus(last)
        path = os.path.abspath(last.path or os.path.expanduser(name))  # Earlier releases stored only the name.
        source = CorpusSource(name, Path(path), options or ReadOptions(**last.options))
        if not os.path.exists(path):
            if source.options.given() not in ({}, last.options):
                raise
            return MeasuredCorpus(last, None, f"{name} cannot be found now, so these are its last measured counts.")
    return _checked(results, source, last) if last else MeasuredCorpus(source.open().info, source)


def _checked(results: Results, source: CorpusSource, last: CorpusInfo) -> MeasuredCorpus:
    """Find a reading of the files, as they are now, that has results.

    If the user gave no reading options, those of the last run are tried too. Earlier releases did not store them, so
    for their results the options that the reader suggests are tried, until the content has the stored key.
    """
    readings, refusals = [source.options], []
    may_recall = not source.options.given()
    if may_recall and last.options:
        readings.append(ReadOptions(**last.options))
    for options in readings:
        attempt = source._replace(options=options)
        try:
            stamp = attempt.stamp
            info = last if stamp == last.stamp else _info(source.name, source.path, json.dumps(options.given()), stamp)
        except UserError as refusal:
            refusals.append(refusal)
            if may_recall and not last.path and len(readings) < _MOST_READINGS_TRIED:
                readings += _suggested(options, refusal)
            continue
        if options is source.options and (info.key == last.key or results.store.results([info.key or ""])):
            return MeasuredCorpus(info, attempt)
        if info.key == last.key:
            return MeasuredCorpus(info, attempt, f"{source.name} is read as it was last measured. {info.reading}")
    raise UserError(
        f"There are no results for {source.name} as it is now: it has changed since it was measured, "
        "or it was read with other options. Measure it again.",
        InTerminal("Use tokenloupe measure."),
        *refusals[:1],
    )


@lru_cache(64)
def _info(name: str, path: Path, options: str, stamp: str) -> CorpusInfo:
    """Hash a corpus once for each `stamp`, because the page asks about it at every keystroke."""
    return CorpusSource(name, path, ReadOptions(**json.loads(options))).open().info


def _suggested(options: ReadOptions, refusal: UserError) -> list[ReadOptions]:
    """Return the reading options that result from following each fix that a refusal offers."""
    fixes = [fix for fix in Notice(refusal).fixes if isinstance(fix, Argument) and fix.name not in options.given()]
    changes: list[dict[str, Any]] = [{fix.name: choice} for fix in fixes for choice in fix.choices]
    changes += [{fix.name: fix.value} for fix in fixes if fix.value is not None]
    return [replace(options, **change) for change in changes]
