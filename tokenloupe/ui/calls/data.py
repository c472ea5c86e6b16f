"""The Data tab: check a training set, page through what was found, and hand back the clean file."""

import json
from collections.abc import Sequence
from typing import Annotated, Any, Literal
from weakref import WeakKeyDictionary

from pydantic import Field

from tokenizers_registry import UserError
from tokenizers_registry.chat import can_indent
from tokenizers_registry.errors import UnknownNameError
from tokenizers_registry.notices import Retry
from tokenizers_registry.system import scratch_folder

from ... import checking
from ...api.check import check
from ...api.marks import TokenizerName
from ...corpora import Completion, Document, check_copyable, copy_name
from ...document_lengths import documents_at, end_token
from ...read_options import ReadOptions
from ..server.context import RequestContext
from ..server.declaring import call
from ..server.jobs import Job, StoppedError
from ..server.messages import message_for
from ..server.run_input import CorpusNames, check_chosen, opened
from ..server.workspace import Workspace
from ..views import checks

PAGE_SIZE, MOST_OTHERS = 10, 5
LONGEST = "longest"
"""The page passes this in place of a kind of finding to list all records, the longest first."""
_MOST_REMEMBERED = 8
_checked: WeakKeyDictionary[Workspace, dict[str, checking.CheckedRecords]] = WeakKeyDictionary()
"""Each visitor's last checks, by their jobs' ids."""
Row = Annotated[int, Field(ge=0, le=2**53)]


@call()
def start_check(
    context: RequestContext,
    tokenizer: str,
    corpora: CorpusNames,
    limit: Annotated[int, Field(le=2**31)] | None = None,
    allow: tuple[str, ...] = (),
    others: tuple[str, ...] = (),
    whole: bool = True,
) -> dict[str, str]:
    """Start a job that checks the corpora.

    `others` are more tokenizers, of which only the lengths are shown. If `whole` is false, each message is checked
    alone, and not as part of its conversation.
    """
    check_chosen(corpora, "")
    if len(others) > MOST_OTHERS:
        raise UserError(f"The limit is {MOST_OTHERS} other models. Choose fewer.")
    asked = {
        "tokenizer": tokenizer,
        "corpora": corpora,
        "limit": limit,
        "allow": allow,
        "others": others,
        "whole": whole,
    }

    def reading(options: ReadOptions) -> ReadOptions:
        return checking.for_checking(options) if whole else options

    def work(job: Job) -> dict[str, Any]:
        with opened(context, job, corpora, "", reading) as chosen:

            def check_under(spec: str) -> checking.CheckReport:
                job.progress(None, f"loading {spec}")
                caller, workers = context.caller(job), context.jobs.workers
                return check.run(caller, spec, chosen, limit=limit, allow=allow, workers=workers).result

            report = check_under(tokenizer)
            shown = checks.report(report)
            for spec in others:
                try:
                    shown["lengths"].append(checks.lengths(check_under(spec)))
                except StoppedError:
                    raise
                except UserError as error:
                    shown["notices"].append(f"{spec} is left out. {message_for(error)}")
        assert report.records
        remembered = _checked.setdefault(context.workspace, {})
        remembered[job.id] = report.records
        for id in list(remembered)[:-_MOST_REMEMBERED]:
            remembered.pop(id, None)
        return shown | {"job": job.id, "asked": asked}

    return context.jobs.start(context.workspace, work)


def _records_of(context: RequestContext, job: str) -> checking.CheckedRecords:
    state, remembered = context.jobs.state(context.workspace, job, False), _checked.get(context.workspace, {})
    if state["result"] is None or job not in remembered:
        remembered.pop(job, None)
        raise UnknownNameError(state["outdated"] or "That check is no longer kept.", Retry("Check again."))
    return remembered[job]


@call("bulk")
def found_records(context: RequestContext, job: str, kind: str, page: Row) -> dict[str, Any]:
    """Return one page of the records with a kind of fault."""
    checked = _records_of(context, job)
    if kind == LONGEST:
        rows = checked.rows_by_length()
    elif kind in checking.records.KINDS:
        rows = checked.rows_with(kind)
    else:
        raise UserError("That finding is about the tokenizer, and has no records.")
    start = page * PAGE_SIZE
    found = {row: checked.record_at(row) for row in rows[start : start + PAGE_SIZE].tolist()}
    documents: dict[int, Sequence[Document]] = {}
    for corpus in checked.corpora:
        places = {row: record.place for row, record in found.items() if record.corpus == corpus.name}
        documents |= dict(zip(places, documents_at(corpus, list(places.values())), strict=True))
    listed = [checks.record(checked, row, documents[row]) for row in found]
    return {"records": listed, "start": start, "total": len(rows), "pages": -(-len(rows) // PAGE_SIZE)}


@call("bulk")
def record_input(context: RequestContext, job: str, row: Row, item: Row, tokenizer: TokenizerName) -> dict[str, Any]:
    """Return one document of a record as the Playground's input, with the options under which it was counted."""
    checked = _records_of(context, job)
    found = checked.record_at(min(row, len(checked.kinds) - 1))
    corpus = next(corpus for corpus in checked.corpora if corpus.name == found.corpus)
    document = next(iter(documents_at(corpus, [found.place])[0][item:]), UserError("The record has no such document."))
    options: dict[str, Any] = {"max_length": checked.limit} if checked.limit else {}
    if isinstance(document, UserError):
        raise document
    if isinstance(document, Completion):
        end = end_token(context.tokenizer(tokenizer))[1]
        text, options["add_special"] = document.prompt + document.completion.removesuffix(end) + end, True
    elif isinstance(document, str):
        rules = checking.records.Rules(context.tokenizer(tokenizer), checked.limit)
        text, options["plain_special"] = document, not rules.has_intended_tokens(document)
    else:
        text = json.dumps(document, ensure_ascii=False, indent=2 if can_indent(document) else None, default=str)
        options |= {"mode": "chat", "finished": not document.get("add_generation_prompt"), "trained": True}
    context.limits.check_text(len(text))
    return {"text": text, "options": options}


@call("bulk")
def checked_file(context: RequestContext, job: str, which: Literal["clean", "rejects"]) -> bytes:
    """Return the clean file or the rejects. Each is written on request, so that no copy stays on the disk."""
    checked = _records_of(context, job)
    files = [file for _, file in checked.files]
    with scratch_folder() as folder:
        path = folder / copy_name(files[0])
        if which == "clean":
            check_copyable(files, path.name)
        checking.write_split(checked, *((path, None) if which == "clean" else (None, path)))
        return path.read_bytes()
