import os
from dataclasses import replace
from pathlib import Path

import pytest

from tests.needs import EXAMPLES
from tests.registry.publishers import publisher
from tokenizers_registry import UserError, load
from tokenizers_registry.cache import TokenizerCache
from tokenizers_registry.sources import Source, resolve
from tokenloupe.survey import counts as survey
from tokenloupe.ui.calls.playground import ModelInput

INPUT = dict(ModelInput(text="the year 2026", max_length=2))


class Crash:
    """Ends the process that receives it, as a library's abort would."""

    built_in, key = False, "crash"

    def __reduce__(self):
        return os._exit, (1,)


def test_a_tokenizer_that_fails_in_any_way_does_not_stop_the_others(tmp_path):
    (tmp_path / "tokenizer.json").write_text('{"model": ')
    sources = {
        "damaged": Source("damaged", tmp_path / "tokenizer.json"),
        "gone": Source("gone", Path(tmp_path, "no", "tokenizer.json")),
        "crash": Crash(),
        "mistral-v3": resolve("mistral-v3", {}),
    }
    wanted, outcomes, running = [*sources, "unresolved"], {}, survey.Survey()
    while waiting := [name for name in wanted if name not in outcomes]:
        outcomes |= running.some_counts(waiting, sources.__getitem__, INPUT)
    assert outcomes.pop("mistral-v3")["count"] == len(publisher("mistral-v3").encode(INPUT["text"], False))
    assert all(isinstance(outcome, Exception) for outcome in outcomes.values())
    assert isinstance(outcomes["damaged"], UserError)
    assert "was stopped" in str(outcomes["crash"])


@pytest.mark.parametrize(("memory", "is_kept"), [(10**12, True), (0, False)])
def test_tokenizers_are_dropped_only_when_memory_is_short(monkeypatch, memory, is_kept):
    monkeypatch.setattr(survey, "_catalog", cache := TokenizerCache(share=1))
    first, second = (
        replace(load(EXAMPLES / name).source, built_in=True) for name in ("tokenizer.json", "minbpe.model")
    )
    for source in (first, second):
        assert survey._of_untruncated(survey._count, source, INPUT, memory)["count"] > 2
    assert (first in cache, second in cache) == (is_kept, True)
