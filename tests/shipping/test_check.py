"""`check` finds each fault in each format that can have it, and nothing in a healthy tokenizer."""

import json

import pytest

from tests import needs
from tests.gguf_format import writing
from tests.registry.folders import folder_of
from tests.servers import publish
from tokenizers_registry import load
from tokenizers_registry.sources import catalog
from tokenizers_registry.system import Worker
from tokenloupe.checking.model import check_model, report

from .models import CHAT, CLOSE, FORMATS, SIZE, template_processing

pytestmark = [pytest.mark.filterwarnings("ignore::UserWarning"), pytest.mark.xdist_group("shipping")]


def prompting(header):
    return "{% if add_generation_prompt %}" + header + "{% endif %}"


@pytest.fixture
def found(monkeypatch):
    """The findings by kind, short of the one that takes seconds to start transformers."""
    monkeypatch.setattr(report, "_CHECKS", report._CHECKS[:-1])
    return lambda spec: {finding.kind: finding for finding in check_model(load(spec)).findings}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("fault", "kind", "severity", "evidence"),
    [
        ({}, None, None, None),
        ({"eos_token": "<|last|>", "spare_rows": 3}, None, None, None),
        ({"eos_token": "<|last|>", "stops": ["<|last|>"]}, "stop_token", "error", "turn with <|close|>"),
        ({"eos_token": "<|last|>", "stops": []}, "stop_token", "error", "stops at <|last|>"),
        ({"chat_template": CHAT.replace("open", "start")}, "template_token_split", "error", "writes <|start|>,"),
        ({"chat_template": CHAT.replace("<|close|>", "<end_of_turn>")}, "template_token_split", "error", "<end_of"),
        ({"spare_rows": -2}, "ids_beyond_embeddings", "error", "also has <|open|>"),
        ({"pad_token": "<|close|>"}, "pad_is_eos", "warning", "<|close|>"),
        ({"chat_template": "{{ bos_token * 2 }}" + CHAT}, "double_bos", "warning", "<|first|>"),
        ({"chat_template": CHAT + "{% endif %}"}, "template_fails", "warning", "endif"),
    ],
)
def test_a_planted_fault_and_no_other_is_found(format, fault, kind, severity, evidence, models, found):
    findings = found(models.save(format, **fault))
    assert {each.kind: each.severity for each in findings.values()} == ({kind: severity} if kind else {})
    assert all(evidence in each.message and each.where for each in findings.values())


@pytest.mark.parametrize("format", ["tokenizer.json", "sentencepiece", "gguf"])
def test_a_bos_from_both_the_template_and_the_tokenizer(format, models, found):
    adding = {"add_bos_token": True, "file": {"post_processor": template_processing("<|first|> $A")}}
    assert not found(models.save(format, **adding))
    assert found(models.save(format, **adding, chat_template="{{ bos_token }}" + CHAT)).keys() == {"double_bos"}


def test_files_that_stop_at_the_same_wrong_token_are_named_together(models, found):
    message = found(models.save(eos_token="<|last|>", stops=["<|last|>"]))["stop_token"].message
    assert "and tokenizer_config.json stop at <|last|>" in message and message.count("<|last|>") == 1


def test_a_stop_that_only_some_programs_know_is_a_warning(models, found):
    assert found(models.save(stops=["<|last|>"])).keys() == {"stop_token_unlisted"}
    header = writing.extended(writing.tiny(), {"<|im_end|>": 3})
    header["tokenizer.chat_template"] = "{% for m in messages %}{{ m.content }}<|im_end|>{% endfor %}"
    assert (
        "llama.cpp recognises the token"
        in found(models.save("gguf", header=header, pad_token=None, stops=[]))["stop_token_unlisted"].message
    )


def test_a_control_token_that_lost_its_mark_is_split(models, found):
    header = writing.extended(writing.tiny(), {"[INST]": 1})
    for marker, kinds in ("[INST]", {"template_token_split"}), ("[ASK]", set()):
        header["tokenizer.chat_template"] = "{% for m in messages %}" + marker + "{{ m.content }}<|end|>{% endfor %}"
        assert found(models.save("gguf", header=header, pad_token=None, stops=[])).keys() == kinds


@pytest.mark.parametrize(
    "template",
    [
        "{% for m in messages %}<|{{ m.role }}|>\n{{ m.content }}{{ eos_token }}{% endfor %}"
        + prompting("<|assistant|>"),
        "{% for m in messages %}[INST] <<SYS>> <tools>{{ m.content }}</tools> {{ eos_token }}{% endfor %}{# <|x|> #}",
        "{% for m in messages %}{{ m.content }}{{ '<|open|>' if m.role == 'user' else eos_token }}{% endfor %}",
    ],
    ids=["Zephyr's roles", "markers that are text", "the question ends with the header"],
)
def test_usual_templates_raise_no_alarm(template, models, found):
    assert not found(models.save(chat_template=template))


@pytest.mark.parametrize("turn", ["<|close|>{{ m.role }}{{ m.content }}", "{{ m.role }}: {{ m.content }}\n"])
def test_an_answer_with_no_end_token_is_an_error_only_for_training(turn, models, found):
    folder = models.save(chat_template="{% for m in messages %}" + turn + "{% endfor %}" + prompting("assistant"))
    assert {kind: finding.severity for kind, finding in found(folder).items()} == {"end_not_trained": "warning"}
    assert [finding.severity for finding in check_model(load(folder), is_for_training=True).findings] == ["error"]


def test_config_json_does_not_count_once_generation_config_json_exists(models, found):
    folder = folder_of(models.save(eos_token="<|last|>", stops=[]), config={"eos_token_id": CLOSE})
    assert not found(folder)
    message = found(folder_of(folder, generation_config={"do_sample": True}))["stop_token"].message
    assert "generation_config.json stops at no token" in message


@pytest.mark.parametrize(
    "config",
    [
        {"model_type": "mllama", "text_config": {"vocab_size": SIZE - 1}},
        {"model_type": "molmo2", "text_config": {"vocab_size": SIZE - 3, "additional_vocab_size": 3}},
    ],
)
def test_rows_that_a_model_adds_to_its_vocab_size(config, models, found):
    assert not found(folder_of(models.save(), config=config))


def test_the_configs_of_a_model_that_also_sees(models, found):
    folder = models.save(eos_token="<|last|>", stops=[])
    folder_of(folder, config={"vocab_size": 9, "text_config": {"vocab_size": SIZE, "eos_token_id": CLOSE}})
    assert not found(folder)


_METASPACE = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}


@pytest.mark.parametrize("decoder", [None, _METASPACE, {"type": "Fuse"}])
def test_a_wrong_decoder_for_bytes(decoder, models, found):
    assert "Ġ" in found(models.save(file={"decoder": decoder}))["round_trip"].message


@pytest.mark.parametrize(
    ("name", "change", "garbled"),
    [
        ("bert-base-cased", lambda decoder: None, "##"),
        ("t5", lambda decoder: None, "▁"),
        ("t5", lambda decoder: {"type": "ByteLevel", "add_prefix_space": True, "trim_offsets": True}, "▁"),
    ],
)
def test_a_wrong_decoder_for_other_algorithms(name, change, garbled, tmp_path, found):
    data = json.loads(needs.tokenizer(name).files[0].read_bytes())
    assert (
        garbled
        in found(folder_of(tmp_path, tokenizer=data | {"decoder": change(data["decoder"])}))["round_trip"].message
    )


def test_a_space_that_the_encoder_inserts_is_not_blamed_on_the_decoder(models, found, tmp_path):
    """So it is in ERNIE 4.5, whose digits are added tokens."""
    file = _old_llama()
    digit = {"id": file["model"]["vocab"]["3"], "content": "3", "special": False, "normalized": False}
    file["added_tokens"] = [digit | dict.fromkeys(["single_word", "lstrip", "rstrip"], False)]
    (finding,) = found(folder_of(tmp_path / "bare", models.save(file=file) / "tokenizer.json")).values()
    assert (finding.kind, finding.severity, "3 !" in finding.message) == ("space_inserted", "warning", True)


def test_stored_limits(models, found):
    truncation = {"direction": "Right", "max_length": 4, "strategy": "LongestFirst", "stride": 0}
    padding = {"strategy": {"Fixed": 9}, "direction": "Left", "pad_id": 0, "pad_type_id": 0, "pad_token": "!"}
    model = json.loads((models.save() / "tokenizer.json").read_text())["model"] | {"dropout": 0.1}
    (finding,) = found(models.save(file={"truncation": truncation, "padding": padding, "model": model})).values()
    assert (finding.kind, finding.occurrences) == ("stored_limits", 3)
    assert all(evidence in finding.message for evidence in ("max_length=4", "length=9", "dropout (0.1)"))


def test_what_is_missing_is_named(models, found):
    folder = models.save(stops=[])
    assert check_model(load(folder)).unchecked == [
        "The range of ids (ids_beyond_embeddings) was not checked: there is no vocab_size in config.json."
    ]
    (folder / "generation_config.json").write_text('{"eos_token_id": "</s>"}')
    assert "has '</s>' for eos_token_id" in " ".join(check_model(load(folder)).unchecked)
    (folder / "tokenizer_config.json").unlink()
    assert "there is no chat template" in check_model(load(folder)).unchecked[0]


def test_a_hub_models_configs_are_fetched_once_and_change_no_fingerprint(models, mock_hub, found, monkeypatch):
    folder = models.save(eos_token="<|last|>", stops=["<|last|>"], spare_rows=-1)
    publish(mock_hub, "org/model", {path.name: path.read_bytes() for path in folder.iterdir()})
    fingerprint = load("org/model").fingerprint
    assert not any("generation_config" in path for path, _ in mock_hub.seen)
    assert found("org/model").keys() == {"stop_token", "ids_beyond_embeddings"}
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert found("org/model").keys() == {"stop_token", "ids_beyond_embeddings"}
    assert load("org/model").fingerprint == fingerprint == load(folder).fingerprint


def _old_llama():
    spaces = {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}
    normalizer = {"type": "Sequence", "normalizers": [{"type": "Prepend", "prepend": "▁"}, spaces]}
    vocabulary = {piece: id for id, piece in enumerate(["<unk>", "<s>", "</s>", "▁", *writing.BYTES[33:127]])}
    model = {"type": "BPE", "vocab": vocabulary, "merges": [], "byte_fallback": True}
    return {"normalizer": normalizer, "pre_tokenizer": None, "decoder": _METASPACE, "model": model, "added_tokens": []}


@pytest.mark.parametrize(
    ("file", "config", "cause"),
    [
        (None, {"tokenizer_class": "GPT2Tokenizer"}, None),
        (None, {"add_prefix_space": True}, None),
        (None, {"tokenizer_class": "GPT2Tokenizer", "add_prefix_space": True}, "add_prefix_space: true"),
        (None, {"tokenizer_class": "Qwen2Tokenizer", "add_prefix_space": True}, "add_prefix_space: true"),
        (None, {"tokenizer_class": "GPTNeoXTokenizerFast", "add_prefix_space": True}, "add_prefix_space: true"),
        (None, {"split_special_tokens": True}, "split_special_tokens: true"),
        (_old_llama(), {"tokenizer_class": "LlamaTokenizer", "legacy": False}, "legacy: false"),
        (_old_llama(), {"tokenizer_class": "LlamaTokenizer", "add_prefix_space": False}, "add_prefix_space: false"),
    ],
)
def test_where_transformers_differs_loading_says_so_too(file, config, cause, models, monkeypatch):
    monkeypatch.setattr(Worker, "call", lambda _, function, *arguments, seconds: function(*arguments))
    tokenizer = load(models.save(file=file, unk_token="<|last|>", **config))
    findings = [each for each in check_model(tokenizer).findings if each.kind == "transformers_differs"]
    notices = [notice for notice in tokenizer.notices if notice.startswith("transformers gives other ids")]
    assert (len(findings), [cause in notice for notice in notices]) == ((1, [True]) if cause else (0, []))


def test_a_class_that_builds_another_pipeline_is_found_by_running_it(models):
    tokenizer = load(models.save(tokenizer_class="Qwen2Tokenizer"))
    (finding,) = check_model(tokenizer).findings
    assert (finding.kind, tokenizer.notices) == ("transformers_differs", [])
    assert "builds a Qwen2Tokenizer" in finding.message


@pytest.mark.parametrize("name", ["llama-3", "mistral-v3", "t5", "bert-base-uncased", "smollm2", "whisper", "llama-2"])
def test_the_catalog_is_healthy(name):
    """One of each kind. `python -m devtools.check_catalog` does all of them, and the mirror."""
    assert name in catalog.entries()
    assert [each for each in check_model(needs.tokenizer(name)).findings if each.severity == "error"] == []


def test_the_examples_are_healthy(found):
    for name in ("gpt2-pair", "minbpe.model", "wordpiece", "words.json", "tokenizer.json", "xsbpe.model"):
        assert not found(needs.EXAMPLES / name), name
