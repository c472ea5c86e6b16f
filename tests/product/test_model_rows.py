"""Which models the Playground shows, which of them are counted once, and what their counts cost."""

import json
from types import SimpleNamespace

import pytest

from tests import needs
from tokenizers_registry import load
from tokenizers_registry.sources import Access, catalog, entry_for
from tokenloupe.survey import Row, Survey, counted_as, first_models, prices, rows, table_rows
from tokenloupe.ui import build
from tokenloupe.ui.calls.library import choices
from tokenloupe.ui.calls.playground import ModelInput

TWINS = [entry for entry in catalog.entries().values() if entry.agrees_with]
CALLS = [{"type": "tool_use", "id": f"toolu_0{number}", "name": "weather", "input": {}} for number in (1, 2)]
REQUEST = {
    "max_tokens": 100,
    "messages": [
        {"role": "user", "content": "Is it warmer in Oslo or in Rome?"},
        {"role": "assistant", "content": [{"type": "text", "text": "I will look."}, *CALLS]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": it["id"], "content": "7"} for it in CALLS]},
    ],
}


@pytest.fixture
def downloaded(monkeypatch):
    """The names of the tokenizers that seem to be on this machine, besides those that come in packages."""
    names = set()
    monkeypatch.delenv("TOKENLOUPE_MODELS", raising=False)
    monkeypatch.setattr(catalog.Entry, "local_path", lambda entry: entry.package or entry.name in names or None)
    return names


def test_the_page_opens_on_the_best_known_models_that_are_here_by_then(downloaded):
    page = build()
    assert '"firstModels": ["Llama 4 Scout", "Mistral Large 2411"]' in page.config["head"]
    downloaded |= {"gpt2", "gemma-4", "o200k_base"}
    assert '"firstModels": ["GPT-5", "Gemini 3.5 Flash"]' in page.config["head"]


def test_the_owner_may_choose_the_first_models(monkeypatch):
    monkeypatch.setenv("TOKENLOUPE_MODELS", "Kimi K2, qwen3,")
    assert first_models(Access()) == ["Kimi K2", "qwen3"]


@pytest.mark.parametrize("model", rows._FOR_FIRST_PANES)
def test_a_first_model_takes_text_beside_parallel_calls(model):
    needs.tokenizer(entry_for(model).name)
    assert load(model).tokenize_chat(REQUEST).count > 0


def test_a_panes_model_has_one_row_and_the_short_table_comes_first(downloaded):
    downloaded |= {"o200k_base", "gpt-oss"}
    found = table_rows({"GPT-5": "o200k_base", "llama-3": "llama-3"}, ["upload:mine.json"], Access())
    assert [row for row in found if row.in_pane] == [
        Row("gpt-5", "o200k_base", "GPT-5"),
        Row("llama-3", "llama-3", "llama-3"),
    ]
    assert Row("gpt-oss-20b", "gpt-oss", family="o200k_base") in found
    assert Row("upload:mine.json", "upload:mine.json") in found
    assert "gemma-4" not in [row.tokenizer for row in found]
    assert found == sorted(found, key=lambda row: bool(row.family))


@pytest.mark.parametrize("entry", TWINS, ids=lambda entry: entry.name)
def test_entries_that_agree_have_the_same_shipped_counts(entry):
    def counts(name):
        lines = (needs.ROOT / "stats" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()[1:]
        return {line["corpus"]: line["result"]["tokens"] for line in map(json.loads, lines)}

    assert counts(entry.name) == counts(entry.agrees_with)
    assert not catalog.entries()[entry.agrees_with].agrees_with


@pytest.mark.wide
@pytest.mark.parametrize("entry", [entry for entry in TWINS if entry.same_tables], ids=lambda entry: entry.name)
def test_entries_with_the_same_tables_differ_only_in_tokens_that_are_looked_for(entry):
    def tables_and_added_tokens(entry):
        if entry.url:
            options = {key: value for key, value in entry.options.items() if key not in {"special_tokens", "chat"}}
            return (entry.sha256, options), set(entry.options["special_tokens"])
        file = json.loads(needs.tokenizer(entry.name).files[0].read_bytes())
        added = {token["content"] for token in file["added_tokens"]}
        model = file["model"] | {"vocab": file["model"]["vocab"].keys() - added}
        return (model, file["normalizer"], file["pre_tokenizer"], file["decoder"]), added

    (tables, added), (others, its_added) = map(tables_and_added_tokens, [entry, catalog.entries()[entry.agrees_with]])
    is_same = tables == others  # pytest would take minutes to show a difference.
    assert is_same
    assert all(map(rows.MAY_BE_ADDED_TOKEN.search, added | its_added))


@pytest.mark.parametrize(
    ("input", "name"),
    [
        ({"text": "if a < b"}, "o200k_base"),
        ({"text": "<|start|>"}, "gpt-oss-20b"),
        ({"text": "a", "add_special": True}, "gpt-oss-20b"),
        ({"text": "a", "mode": "chat"}, "gpt-oss-20b"),
    ],
)
def test_a_twin_is_counted_apart_where_it_could_differ(downloaded, input, name):
    downloaded.add("o200k_base")
    assert counted_as(Row("gpt-oss-20b", "gpt-oss", family="o200k_base"), dict(ModelInput(**input))) == name


def test_the_models_of_one_tokenizer_are_counted_once_and_keep_their_own_labels(monkeypatch):
    survey, counted = Survey(), []
    monkeypatch.setattr(survey, "load_ahead", lambda sources: None)
    monkeypatch.setattr(survey, "_call", lambda *arguments: counted.append(arguments) or {"count": 1})
    names = ["Mistral NeMo", "mistral-large-latest"]
    found = survey.some_counts(names, lambda name: load(name).source, dict(ModelInput(text="a")))
    assert (len(counted), [found[name]["assumed"] for name in names]) == (1, [False, True])


def test_a_fit_is_claimed_only_with_room_for_the_reply_and_a_whole_count():
    def fits(tokens, reply, is_too_low=False):
        return prices._costs({"gpt-4": (tokens, is_too_low)}, reply, 1, {})["costs"]["gpt-4"]["fits"]

    assert [fits(8000, 192), fits(8000, 193), fits(8000, 0, True), fits(9000, 0, True)] == [True, False, None, False]


def test_a_space_fetches_the_best_known_first_and_goes_on_after_a_failure(downloaded):
    asked = []

    def source(name):
        asked.append((name, choices._is_fetching.is_set()))
        raise OSError("The disk is full.")

    choices.fetch_catalog(SimpleNamespace(source=source))
    assert asked[:3] == [("o200k_base", True), ("gemma-4", True), ("deepseek-v4", True)]
    assert not choices._is_fetching.is_set()
