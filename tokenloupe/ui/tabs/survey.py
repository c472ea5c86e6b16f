"""The input's token count under every tokenizer at hand. A background process does it, so typing never waits."""

from contextlib import suppress
from typing import Any

from tokenizers_registry import UserError
from tokenizers_registry.worker import Worker

from ...model_input import counts_under
from ..server.calls import call
from ..server.visit import Visit
from .library import list_tokenizers
from .playground import ModelInput

_worker = Worker(background=True, environment={"TOKENIZERS_PARALLELISM": "false"})


@call("survey")
def survey(visit: Visit, input: ModelInput, skip: list[str]) -> dict[str, Any]:
    """Some of the counts. The page asks again, skipping those that it has, while any remain."""
    sources = []
    for entry in list_tokenizers(visit):
        if entry["at_hand"] and entry["name"] not in skip:
            with suppress(UserError):
                sources.append(visit.source(entry["name"]))
    counts = _worker.call(counts_under, sources, dict(input), seconds=120) if sources else {}
    return {"counts": counts, "remaining": len(sources) - len(counts)}
