"""From a SPEC to files: names and the user's registry."""

import csv
import json
import shutil

import pytest

from tests import needs
from tests.needs import EXAMPLES
from tests.product.test_cli import as_json, run
from tokenizers_registry import UnknownNameError, UserError, add, load, loading, remove
from tokenizers_registry.cache import TokenizerCache
from tokenizers_registry.sources import Source, catalog, entry_for, registry, search
from tokenizers_registry.sources.model_names import match_model

CHAT = [{"role": "user", "content": "Hi"}]
OWN = {
    "llama-3": ["LLAMA-3", "llama3", "Llama-3.1-8B", "Meta-Llama-3-70B-Instruct", "llama3.2:3b-instruct-q4_K_M"],
    "llama-4": ["Llama-4-Scout-17B-16E-Instruct"],
    "llama-2": ["Llama-2-7b-chat-hf"],
    "o200k_base": ["GPT-4o", "gpt-4.5", "gpt 4o mini", "gpt4o", "gpt-5.2", "ft:gpt-4.1-mini-2025-04-14:acme::x1"],
    "cl100k_base": ["gpt-4", "gpt4", "gpt-4-0613", "ft:gpt-3.5-turbo-0125:acme::x1", "ft:davinci-002:acme"],
    "p50k_edit": ["text-davinci-edit-001"],
    "gpt-oss": ["gpt-oss-20b", "gpt-oss:120b"],
    "gpt2": ["gpt2-xl", "https://huggingface.co/gpt2"],
    "roberta": ["roberta-base", "bart-large"],
    "xlm-roberta": ["xlm-roberta-large"],
    "bert-base-uncased": ["bert-large-uncased", "distilbert-base-uncased"],
    "bert-base-cased": ["distilbert-base-cased"],
    "mistral-v1": ["Mistral-7B-Instruct-v0.2", "Mixtral-8x7B-Instruct-v0.1"],
    "mistral-v3": ["Mistral-7B-Instruct-v0.3", "mixtral 8x22b"],
    "qwen": ["Qwen-14B"],
    "qwen3": ["Qwen 3", "Qwen3-235B-A22B"],
    "kimi-k2": ["Kimi K2", "Kimi-K2-Instruct"],
    "gemma-2": ["gemma-2b", "gemma-2-9b-it"],
    "gemma-3": ["gemma3:27b"],
    "glm-5": ["GLM-4.7-Flash"],
    "phi-4-mini": ["Phi-4-mini-instruct"],
    "command-a-plus": ["Command A+"],
}
RELATIVES = {
    "qwen3": ["Qwen2.5", "Qwen2.5-Coder-7B-Instruct", "Qwen3-8B-Base", "Qwen3-4B-Instruct-2507"],
    "deepseek-v3": ["deepseek-r1", "DeepSeek-R1-0528", "DeepSeek-V3-0324", "deepseek v3.1"],
    "kimi-k2": ["Kimi-K2-Thinking", "kimi k2.5"],
    "glm-4.5": ["glm-4.7"],
    "llama-2": ["TinyLlama-1.1B-Chat", "Phi-3-mini-4k-instruct"],
    # As in google-genai's _local_tokenizer_loader.py
    "gemma-3": [
        *("gemini-2.5-pro", "gemini-2.0-flash-lite-001", "gemini-2.5-pro-exp-03-25", "gemini-live-2.5-flash"),
        *("gemini-2.5-flash-lite-preview-06-17", "gemini-3-pro-preview", "gemini-3-flash-preview"),
    ],
    "gemma-4": ["gemini-3.5-flash", "gemini-3.1-flash-lite", "gemini-3.1-pro-preview"],
}


@pytest.mark.parametrize(("names", "is_relative"), [(OWN, False), (RELATIVES, True)], ids=["own", "relatives"])
def test_models_are_known_however_they_are_spelled(names, is_relative):
    for name, specs in names.items():
        for spec in specs:
            assert (spec, entry_for(spec).name) == (spec, name)
            assert "/" in spec or (spec, match_model(spec).is_relative) == (spec, is_relative)


def test_every_listed_model_leads_to_its_entry():
    for entry in catalog.entries().values():
        assert entry.kind in catalog.KINDS
        for model in (entry.name, *entry.models):
            assert match_model(model).entry is match_model(f" {model.upper()}").entry is entry, model


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        *((spec, "There is no tokenizer") for spec in ["DeepSeek-R1-Distill-Qwen-7B", "deepseek-r1:8b", "Qwen3.8"]),
        *((spec, "There is no tokenizer") for spec in ["Qwen3.5-9B-Base", "llama", "phi-3-small", "llama-3-thai"]),
        ("code-t5", "There is no tokenizer"),
        ("ft:", "There is no tokenizer"),
        *((spec, "not published") for spec in ["claude-2.1", "anthropic/claude-2", "x-ai/grok-4.3"]),
        *((spec, "from version 2.0 on") for spec in ["gemini-1.5-pro-latest", "google/gemini-pro"]),
        *((spec, "newer than .* Give the model's Hub id") for spec in ["qwen/qwen4-35b-a3b:free", "Llama 5"]),
        *((spec, "or a Hub id such as") for spec in ["gpt-neo", "opus-mt-en-de"]),
        ("https://example.com/org/name", "only a model's on the Hub"),
        ("https://huggingface.co/datasets/org/name", "only a model's on the Hub"),
        ("tests/no/such", "no file or folder"),
    ],
)
def test_a_doubtful_name_is_refused(mock_hub, monkeypatch, spec, cause):
    monkeypatch.chdir(needs.ROOT)
    with pytest.raises(UnknownNameError, match=cause):
        load(spec)
    assert not mock_hub.seen


@pytest.mark.parametrize("spec", ["DeepSeek-R1-Distill-Qwen-7B", "deepseek-r1:8b"])
def test_a_distilled_model_is_not_offered_its_teachers_tokenizer(spec):
    with pytest.raises(UnknownNameError, match="named after DeepSeek-R1, but may have another") as refusal:
        load(spec)
    assert "Did you mean" not in str(refusal.value)


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("qwen", ["qwen", "qwen3.5", "qwen3"]),
        ("Qwen2.5", ["qwen3"]),
        ("gemini", ["gemma-4", "gemma-3"]),
        ("gpt", ["o200k_base"]),
        ("gpt-4.5-preview", ["o200k_base"]),
        ("moonshot", ["kimi-k2"]),
        ("https://huggingface.co/meta-llama/Llama-3.1-8B", ["llama-3"]),
    ],
)
def test_search_puts_the_best_first(typed, first):
    names = {name: [*entry.models, entry.organization] for name, entry in catalog.entries().items()}
    assert search(typed, names)[: len(first)] == first
    assert search("", names) == list(names)
    assert search("no such thing", names) == []


def test_a_model_shares_its_tokenizers_engine_and_keeps_its_own_name():
    model, own = load("Llama-3.1-8B"), load("llama-3")
    assert (model.name, model.asked_for, own.asked_for) == ("llama-3", "Llama-3.1-8B", "llama-3")
    assert model.engine is own.engine
    assert model is load("Llama-3.1-8B")
    assert model.tokenize("Hi").to_dict() == own.tokenize("Hi").to_dict() | {"asked_for": "Llama-3.1-8B"}


def test_the_terminal_shows_the_name_that_was_asked_for():
    done = run("encode", "-t", "Devstral", "Hi")
    assert done.stdout.startswith(b"Devstral (mistral-tekken): 1 token")
    assert not done.stderr
    assert run("encode", "-t", "Devstral", "--add-special", "Hi").stderr.count(b"shares the vocabulary") == 1
    listed = {row["name"]: row for row in as_json("list")}
    assert (listed["qwen3"]["kind"], listed["roberta"]["kind"]) == ("chat", "encoder")
    assert "Qwen2.5" in listed["qwen3"]["models"]


def test_a_relative_is_never_given_anothers_template(home):
    own = needs.tokenizer("mistral-tekken")
    relative = load("Devstral")
    with pytest.raises(UserError, match="Devstral has no chat template in the catalog"):
        relative.tokenize_chat(CHAT)
    assert own.tokenize_chat(CHAT).notices == []
    with pytest.raises(UserError, match="Devstral has no chat template"):
        loading.keep("mine", relative).tokenize_chat(CHAT)


@pytest.mark.parametrize(("name", "cause"), [("minimax-m2", "vocabulary alone"), ("olmo-3", "lacks .* chat_template")])
def test_a_missing_template_is_named(name, cause):
    with pytest.raises(UserError, match=cause):
        needs.tokenizer(name).tokenize_chat(CHAT)


def test_a_template_says_whose_it_is():
    needs.tokenizer("smollm2")
    assert "SmolLM2-135M-Instruct" in load("SmolLM2-1.7B").tokenize_chat(CHAT).notices[-1]
    assert not load("SmolLM2-1.7B").tokenize("Hi").notices


def test_a_model_may_have_its_own_layout():
    needs.tokenizer("gemma-4")
    small, large = (load(name).tokenize_chat(CHAT).text for name in ("gemma-4-E4B-it", "gemma-4-31B-it"))
    assert large.startswith(small)
    assert "thought" in large.removeprefix(small)


def test_a_folder_named_after_its_model_is_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("Llama-3.1-8B", "llama-3"):
        shutil.copytree(EXAMPLES / "gpt2-pair", name)
    assert load("Llama-3.1-8B").vocab_size < 1000
    with pytest.warns(UserWarning, match=r"write \./llama-3"):
        assert load("llama-3").vocab_size == 128256


def test_the_catalog_pins_what_the_mirror_records():
    with (needs.need_mirror() / "tokenizers.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in rows:
        entry = catalog.entries()[row["name"]]
        assert (entry.url or entry.repo, entry.revision) == (row["source"], row["revision"])
        if (row["name"], row["file"]) != ("llama-2", "tokenizer_config.json"):
            assert (entry.sha256 or entry.files[row["file"]]) == row["sha256"]


def test_results_do_not_depend_on_the_files_that_a_mirror_may_lack():
    for entry in catalog.entries().values():
        if "tokenizer_config.json" in entry.optional_files:
            assert entry.options["hash_side_files"] is False


@pytest.mark.parametrize("name", ["kimi-k2", "grok-1"])
def test_an_entrys_files_can_be_supplied(name, request, tmp_path):
    original = needs.tokenizer(name)
    hub = request.getfixturevalue("mock_hub")
    (folder := tmp_path / "copied").mkdir()
    for file in original.files:
        (folder / f"{file.name} (1)").write_bytes(file.read_bytes() + b" ")
    with pytest.raises(UserError, match="nothing in copied has the SHA-256"):
        add(name, folder)
    assert catalog.entries()[name].local_path() is None
    for file in original.files:
        shutil.copy(file, folder / f"{file.name} (1)")
    add(name.upper(), folder)
    shutil.rmtree(folder)
    assert (load(name).fingerprint, registry.entries(), hub.seen) == (original.fingerprint, {}, [])


@pytest.mark.parametrize("name", ["llama-2", "Qwen2.5", "gpt-4o"])
def test_a_tokenizer_kept_before_the_catalog_took_its_name_still_opens(home, name):
    add("mine", EXAMPLES / "words.json")
    stored = (home / "registry" / "mine").rename(home / "registry" / name.lower()) / "entry.json"
    stored.write_text(stored.read_text().replace('"mine"', f'"{name}"'))
    with pytest.warns(UserWarning, match="that you kept under that name"):
        assert load(name).algorithm == "Word dictionary"
    remove(name)
    assert entry_for(name).kind


def test_a_typo_gets_the_nearest_names():
    with pytest.raises(UnknownNameError, match="Did you mean llama-3"):
        load("lama-3")


def test_a_kept_tokenizer_outlives_its_file(home, tmp_path, monkeypatch):
    original = shutil.copytree(EXAMPLES / "gpt2-pair", tmp_path / "pair")
    expected = add("Mine", original).encode("the train")
    shutil.rmtree(original)
    monkeypatch.setattr(loading, "loaded", TokenizerCache(share=0))
    assert (load("mine").name, load("mine").encode("the train")) == ("Mine", expected)
    for name, cause in [
        ("mine", "already"),
        *[(name, "built-in") for name in ("gpt2", "llama-3", "qwen")],
        *[(name, "a model's name") for name in ("gpt-4o", "llama3", "Qwen2.5")],
        ("../up", "cannot be a name"),
    ]:
        with pytest.raises(UserError, match=cause):
            add(name, EXAMPLES / "words.json")
    remove("MINE")
    assert not registry.entries()


def test_the_first_registry_format_opens(home):
    files = home / "registry" / "old" / "files"
    files.mkdir(parents=True)
    (files / "words.txt").write_text("the\ncat\n")
    entry = {"version": 1, "name": "old", "organization": "yours", "algorithm": "Word dictionary", "vocab_size": 5}
    (files.parent / "entry.json").write_text(json.dumps({**entry, "file": "words.txt", "options": {"format": "words"}}))
    assert load("old").encode("cat") == [4]


def test_loaded_tokenizers_are_bounded(monkeypatch):
    monkeypatch.setenv("TOKENLOUPE_MEMORY", "100MB")
    cache = TokenizerCache(share=1 / 4)
    sources = [Source(str(number), EXAMPLES / "words.json") for number in range(8)]
    for source in [*sources, sources[5]]:
        cache.get(source)
    cache.get(sources[0])
    assert [source.name for source in sources if source in cache] == ["0", "5", "7"]
