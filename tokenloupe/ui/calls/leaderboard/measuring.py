"""Measuring more, from the Leaderboard."""

from typing import Any

from tokenizers_registry import UserError

from .... import measuring
from ....api.marks import Text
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
    check_chosen(corpora, text)
    if not 1 <= len(tokenizers) <= MOST_TOKENIZERS:
        raise UserError(f"Choose from 1 to {MOST_TOKENIZERS} tokenizers.")

    def work(job: Job) -> dict[str, Any]:
        sources = []
        failures: dict[str, UserError] = {}
        for spec in tokenizers:
            job.progress(None, f"fetching {spec}")
            try:
                sources.append(context.source(spec))
            except UserError as error:
                failures[spec] = error
        with opened(context, job, corpora, text) as chosen:
            # A premium needs the English side too.
            sides = {each.info.english for each in chosen} - {"", *(each.name for each in chosen)}
            measured = sources and measuring.measure(
                sources,
                [*chosen, *map(context.corpus, sides)],
                results=context.workspace.results,
                workers=context.jobs.workers,
                force=not corpora,  # The words that an earlier result quoted may have gone with its server.
                background=True,
                progress=job.progress,
                on_failure=lambda source, error: failures.update({source.name: error}),
            )
        if not measured:
            raise next(iter(failures.values()))
        return {
            "corpora": [each.name for each in chosen],
            "notices": [for_the_page(notice) for each in chosen for notice in each.notices],
            "failures": [f"{spec} is left out. {message_for(error)}" for spec, error in failures.items()],
        }

    return context.jobs.start(context.workspace, work)
