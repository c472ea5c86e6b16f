"""The Leaderboard's call that starts measuring."""

from typing import Any

from tokenizers_registry import UserError

from ....api.marks import Text
from ....api.measure import measure
from ...server.context import RequestContext
from ...server.declaring import call
from ...server.jobs import Job
from ...server.messages import message_for
from ...server.run_input import CorpusNames, check_chosen, opened
from ...wording import for_the_page

MOST_TOKENIZERS = 100


@call()
def start_measuring(
    context: RequestContext, tokenizers: list[str], corpora: CorpusNames, text: Text = ""
) -> dict[str, str]:
    """Start a job that measures the named corpora, or else the pasted text."""
    check_chosen(corpora, text)
    if not 1 <= len(tokenizers) <= MOST_TOKENIZERS:
        raise UserError(f"Choose from 1 to {MOST_TOKENIZERS} tokenizers.")

    def work(job: Job) -> dict[str, Any]:
        caller = context.caller(job)
        caller.wants_details = False
        failures = caller.tolerate("tokenizer")
        with opened(context, job, corpora, text) as chosen:
            # A premium over English needs the English side of a parallel corpus too.
            sides = {corpus.info.english for corpus in chosen} - {"", *(corpus.name for corpus in chosen)}
            chosen_and_sides = [*chosen, *map(context.corpus, sides)]
            # Pasted text is always counted again, since what was lost of it is held only in memory.
            measured, notices = measure.run(
                caller,
                tokenizers,
                chosen_and_sides,
                workers=context.jobs.workers,
                force=not corpora,
            )
        if not measured.results:
            raise next(iter(failures.values()))
        return {
            "corpora": [corpus.name for corpus in chosen],
            "notices": list(map(for_the_page, notices)),
            "failures": [f"{spec} is left out. {message_for(error)}" for spec, error in failures.items()],
        }

    return context.jobs.start(context.workspace, work)
