"""Download the catalog's tokenizers that this machine does not have yet."""

from typing import Any

from tokenizers_registry import UserError
from tokenizers_registry.sources import catalog

from ...server.context import RequestContext
from ...server.declaring import call
from ...server.jobs import Job
from ...server.messages import message_for


@call()
def start_downloading(context: RequestContext) -> dict[str, str]:
    """Start a job that downloads the missing tokenizers, except untested ones. One failure does not stop the rest."""

    def work(job: Job) -> dict[str, Any]:
        missing = [entry for entry in catalog.entries().values() if entry.is_tried and not entry.local_path()]
        failures: dict[str, str] = {}
        for done, entry in enumerate(missing):
            failed = f" ({len(failures)} failed so far)" if failures else ""
            job.progress(done / len(missing), f"fetching {entry.name}{failed}")
            try:
                context.source(entry.name)
            except (UserError, OSError) as error:
                failures[entry.name] = message_for(error)
        return {"failures": failures}

    return context.jobs.start(context.workspace, work)
