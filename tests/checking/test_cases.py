"""Small, model-written sets and models, each of which stands for a kind of fault. `why` gives each value's source."""

import json
from pathlib import Path

import pytest

from tests import needs, terminal

CASES = Path(__file__).parent / "cases"
FINDINGS = {
    "last-reply-has-no-end-token": {"end_not_trained"},
    "end-token-outside-the-mask": {"end_not_trained"},
    "template-always-prompts": {"generation_prompt"},
    "template-never-prompts": {"generation_prompt"},
    "base-model-stops-at-plain-text": {"stop_token"},
    "stop-token-only-in-config": {"stop_token"},
    "letters-vanish": {"dropped_characters"},
    "chosen-equals-rejected": {"same_answers"},
    "call-arguments-are-not-json": {"broken_call"},
    "check-repairs-arguments": {"needs_conversion"},
    "misspelt-role": {"unknown_role"},
    "missing-answer-as-nan": {"refused", "unloadable"},
    "no-question": {"empty_prompt"},
}


def cases():
    """Yield the cases. Those that load a full-sized tokenizer are left to the wide run."""
    for case in map(json.loads, (CASES / "cases.jsonl").read_text("utf-8").splitlines()):
        yield pytest.param(case, id=case["name"], marks=[] if (CASES / case["args"][2]).is_dir() else pytest.mark.wide)


@pytest.mark.parametrize("case", list(cases()))
def test_a_case_gets_the_right_value_for_the_right_reason(case, home, monkeypatch):
    monkeypatch.chdir(CASES)
    monkeypatch.setattr("tokenloupe.checking.model.behaviour.ids_in_transformers", lambda *_: None)  # It is slow.
    command, _, model, *_ = case["args"]
    if not (CASES / model).is_dir():
        needs.tokenizer(model)
    result = json.loads(terminal.run(*case["args"], "--json").output)
    assert (result if command == "check" else result[0])[case["field"]] == case["right"]
    if command == "check":
        errors = {finding["kind"] for finding in result["findings"] if finding["severity"] == "error"}
        assert errors == FINDINGS.get(case["name"], set())
