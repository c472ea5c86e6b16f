"""Write the records that have no error to one file, and the rejected records to another."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from tokenizers_registry import UserError
from tokenizers_registry.system import write_output

from ...corpora import BrokenRecord, Corpus, check_copyable, copy_records, created, readers, unchanged
from .checked import CheckedRecords


def check_outputs(corpora: Sequence[Corpus], keep: Path | None, rejects: Path | None, others: Sequence[Path]) -> None:
    """Refuse outputs that could not be written, before the work begins. `others` are the tokenizer's files."""
    outputs = [path for path in (keep, rejects) if path]
    files = [file for corpus in corpora for file in corpus.files]
    if outputs and not corpora:
        raise UserError("There are no records to write. Give a corpus.")
    if len({os.path.realpath(path) for path in outputs}) < len(outputs):
        raise UserError(f"{keep} is named for both the good records and the rejects. Name two files.")
    for path in outputs:
        if path == Path("-"):
            raise UserError("The records cannot go to standard output, which has the report. Name a file instead of -.")
        folder = next(parent for parent in Path(os.path.realpath(path)).parents if parent.exists())
        if path.exists() and not path.is_file():
            raise UserError(f"{path} is a folder, a pipe or a device. Name an ordinary file.")
        if path.exists() and any(map(path.samefile, [*others, *(file.path for file in files)])):
            raise UserError(f"{path} is an input, and would be overwritten. Name another file.")
        if path.exists() and not os.access(path, os.W_OK):
            raise UserError(f"{path} is read-only. Make it writable, or name another file.")
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise UserError(f"{path} cannot be written: {folder} is not a folder that you may write to.")
    if keep:
        check_copyable(files, keep.name)


def write_split(checked: CheckedRecords, keep: Path | None, rejects: Path | None) -> None:
    """Write the clean file and the rejects. Neither replaces an existing file until both are complete."""
    if keep and not checked.kept:
        raise UserError("Every record has an error, so there is no clean file.")
    is_kept, edges = checked.is_kept, checked.edges
    inputs = [file.path for _, file in checked.files]
    try:
        with ExitStack() as outputs, unchanged([corpus for corpus, _ in checked.files]):
            if rejects:
                draft = outputs.enter_context(write_output(rejects, inputs))
                # Half an emoji cannot be encoded, so it is written as a JSON escape, as it was in the input.
                with created(draft, rejects.name, "utf-8", "backslashreplace") as stream:
                    stream.writelines(
                        json.dumps(reject, ensure_ascii=False, default=str) + "\n" for reject in _rejects(checked)
                    )
            if keep:
                chosen = [(file, is_kept[edges[n] : edges[n + 1]]) for n, (_, file) in enumerate(checked.files)]
                copy_records(chosen, outputs.enter_context(write_output(keep, inputs)), keep.name)
    except OSError as error:
        named = " and ".join(str(path) for path in (keep, rejects) if path)
        raise UserError(f"{named} could not be written: {error.strerror or error}. Check the disk.") from error


def _rejects(checked: CheckedRecords) -> Iterator[dict[str, Any]]:
    is_kept = checked.is_kept
    for (_, file), start, stop in zip(checked.files, checked.edges.tolist(), checked.edges[1:].tolist(), strict=False):
        if is_kept[start:stop].all():
            continue
        for row, (_, record) in enumerate(readers.records(replace(file, columns=())), start):
            if not is_kept[row]:
                _, place, tokens, kinds = checked.record_at(row)
                whole = record.raw if isinstance(record, BrokenRecord) else record
                yield {"where": place.where, "kinds": kinds, "tokens": tokens, "record": whole}
