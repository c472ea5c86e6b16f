"""The Vocabulary tab's calls that check a tokenizer and rank its under-trained tokens."""

import re
from typing import Any
from weakref import WeakKeyDictionary

from tokenizers_registry import Tokenizer, UserError
from tokenizers_registry.system import megabytes

from ...api.marks import TokenizerName
from ...checking.model import KINDS, Embeddings, ModelReport, check_model, find_untrained, is_one_byte
from ..server.context import RequestContext
from ..server.declaring import call
from ..server.jobs import Job
from ..views.checks import worded_finding
from ..wording import for_the_page

_MOST_SUSPECTS = 300
_reports: "WeakKeyDictionary[Tokenizer, ModelReport]" = WeakKeyDictionary()
"""Each tokenizer's report is cached, because a check may start transformers, which takes seconds."""


@call("slow")
def tokenizer_findings(context: RequestContext, tokenizer: TokenizerName) -> dict[str, Any]:
    loaded = context.tokenizer(tokenizer)
    if (report := _reports.get(loaded)) is None:
        report = check_model(loaded)
        if not loaded.declarations().problem:  # Do not cache a failure to reach the Hub.
            _reports[loaded] = report
    return {"findings": list(map(worded_finding, report.findings)), "unchecked": list(map(_plainly, report.unchecked))}


def _plainly(sentence: str) -> str:
    """Drop the kinds' names from a sentence. They serve only the command line's `--allow`."""
    return re.sub(rf" \((?:{'|'.join(KINDS)})\)", "", sentence)


@call("loading")
def embeddings_to_read(context: RequestContext, tokenizer: TokenizerName) -> dict[str, str]:
    """Say how much the ranking would download, and from where. If there is nothing to read, `refusal` says why."""
    loaded = _with_weights(context, tokenizer)
    try:
        embeddings = Embeddings(loaded)
        second = megabytes(embeddings.output.size) if embeddings.output else ""
    except UserError as error:
        return {"refusal": for_the_page(error.args[0])}
    return {"size": megabytes(embeddings.input.size), "second": second, "repository": embeddings.repository}


@call()
def start_ranking_untrained(context: RequestContext, tokenizer: TokenizerName) -> dict[str, str]:
    _with_weights(context, tokenizer)

    def work(job: Job) -> dict[str, Any]:
        loaded = context.tokenizer(tokenizer)
        report = find_untrained(loaded, job.progress)
        if report.unchecked:
            raise UserError(
                f"Under-trained tokens cannot be identified in this model: {report.unchecked[0].partition(': ')[2]}"
            )
        longer = [suspect for suspect in report.untrained if not is_one_byte(suspect)]
        return {
            "tokenizer": loaded.asked_for,
            "findings": list(map(worded_finding, report.findings)),
            "suspects": longer[:_MOST_SUSPECTS],
            "more": len(longer[_MOST_SUSPECTS:]),
            "bytes": len(report.untrained) - len(longer),
        }

    return context.jobs.start(context.workspace, work)


def _with_weights(context: RequestContext, tokenizer: str) -> Tokenizer:
    if context.limits.public:
        raise UserError("A public server reads no model's weights. Run tokenloupe on your own machine for that.")
    return context.tokenizer(tokenizer)
