"""Under-trained tokens are found in safetensors files of every layout, and nothing else of a model is read."""

import json
import re

import numpy as np
import pytest
import safetensors.numpy

from tests import needs
from tests.servers import COMMIT, publish, whole
from tokenizers_registry import UserError, load
from tokenloupe.checking.model import check_model, report, weights

from .models import CLOSE, LAST, SIZE

pytestmark = pytest.mark.xdist_group("shipping")
PLANTED = [400, 300, 500]
INPUT, OUTPUT = "model.embed_tokens.weight", "lm_head.weight"
# Land and Bartolo's verified tokens of GPT-2, from the report in their repository, cohere-ai/magikarp.
VERIFIED = {40241, 30905, 39752, 40240, 30898, 45544, 36173, 30212, 42089, 30897, 30208, 23090, 37574}
VERIFIED |= {31573, 14827, 42066, 9364, 39749, 39142, 39714, 40219, 30899, 13150, 5815, 17629, 39655}


@pytest.fixture(autouse=True)
def only_the_embeddings(monkeypatch):
    monkeypatch.setattr(report, "_CHECKS", [report.files.ids_beyond_embeddings])
    monkeypatch.setattr(weights, "_PIECE_BYTES", 10_000)


def trained(seed=0, rows=SIZE):
    return np.random.default_rng(seed).normal(size=(rows, 64)).astype(np.float32)


def pushed_one_way(ids):
    """As output rows, with the bytes F5 to FF, which the byte alphabet numbers from 177."""
    matrix = trained(1)
    for place, id in enumerate([*range(177, 188), *ids]):
        matrix[id] = 1 + matrix[id] * max(place - 10, 0) / 10
    return matrix


def decayed(ids):
    matrix = trained(2)
    matrix[ids] *= np.float32([[0.01], [0.03], [0.09]])
    return matrix


def as_bytes(tensors, kind="F32"):
    """NumPy has no bfloat16, so the library writes its bits as integers, and the header is then changed."""
    if kind == "BF16":
        data = safetensors.numpy.save(
            {name: (each.view(np.uint32) >> 16).astype(np.uint16) for name, each in tensors.items()}
        )
        end = 8 + int.from_bytes(data[:8], "little")
        header = data[8:end].replace(b'"U16"', b'"BF16"')
        return len(header).to_bytes(8, "little") + header + data[end:]
    return safetensors.numpy.save(
        {name: each.astype({"F32": "f4", "F16": "f2", "I8": "i1"}[kind]) for name, each in tensors.items()}
    )


def with_weights(folder, tensors, kind="F32", sharded=False):
    tensors = {"model.layers.0.mlp.weight": trained(rows=5000), **tensors}
    files = {
        name: f"model-{place}.safetensors" if sharded else "model.safetensors" for place, name in enumerate(tensors)
    }
    for file in set(files.values()):
        (folder / file).write_bytes(as_bytes({name: tensors[name] for name in tensors if files[name] == file}, kind))
    if sharded:
        (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": files}))
    return folder


@pytest.mark.parametrize(("kind", "sharded"), [("F32", False), ("F16", False), ("BF16", True)])
@pytest.mark.parametrize(
    "tensors",
    [
        {"transformer.wte.weight": pushed_one_way(PLANTED)},
        {INPUT: pushed_one_way(PLANTED), OUTPUT: pushed_one_way(PLANTED)},
        {INPUT: decayed(PLANTED), OUTPUT: trained()},
        {"gpt_neox.embed_in.weight": trained(), "embed_out.weight": pushed_one_way(PLANTED)},
    ],
    ids=["tied", "tied and saved twice", "untied", "untied with no weight decay"],
)
def test_planted_tokens_are_ranked(tensors, kind, sharded, models):
    tokenizer = load(with_weights(models.save(), tensors, kind, sharded))
    (finding,), _, suspects = check_model(tokenizer, embeddings=True)
    assert [(each["id"], each["piece"]) for each in suspects] == [(id, tokenizer.piece(id)) for id in PLANTED]
    assert (finding.kind, finding.severity, finding.occurrences) == ("untrained", "warning", 3)


def test_a_model_with_none_has_no_finding(models):
    assert check_model(load(with_weights(models.save(), {INPUT: pushed_one_way([])})), embeddings=True) == ([], [], [])


@pytest.mark.parametrize(
    ("id", "used", "severity"),
    [(CLOSE, [], "error"), (LAST, [LAST], "error"), (LAST, [], "warning"), (300, [300], "warning")],
)
def test_a_special_one_in_use_is_an_error(id, used, severity, models):
    folder = with_weights(models.save(), {INPUT: pushed_one_way([id])})
    assert check_model(load(folder), embeddings=True, used_ids=set(used)).findings[0].severity == severity


def test_a_special_one_that_tuning_has_moved_is_no_error(models):
    matrix = pushed_one_way([CLOSE])
    matrix[CLOSE] = 1 + 0.25 * trained()[0]
    (finding,) = check_model(load(with_weights(models.save(), {INPUT: matrix})), embeddings=True).findings
    assert (finding.severity, finding.occurrences) == ("warning", 1)


def test_embeddings_that_tell_nothing_give_no_all_clear(models):
    (reason,) = check_model(load(with_weights(models.save(), {INPUT: trained()})), embeddings=True).unchecked
    assert reason.startswith("The training of the embeddings (untrained) was not checked")


def test_with_no_byte_that_is_sure_to_be_unused_special_tokens_serve():
    """SmolLM2's vocabulary lacks those bytes. Its weights are bfloat16, and tuning has barely moved its <|im_end|>."""
    found = check_model(needs.tokenizer("HuggingFaceTB/SmolLM2-135M-Instruct"), embeddings=True, announce=print)
    assert [each.severity for each in found.findings] == ["warning"]
    assert "ManagementPlaneProtection" in [each["piece"] for each in found.untrained[:20]]


def test_the_matrix_shows_ids_that_the_config_hides(models):
    (finding,) = check_model(
        load(with_weights(models.save(), {INPUT: pushed_one_way([])[:-1]})), embeddings=True
    ).findings
    assert (finding.kind, finding.where) == ("ids_beyond_embeddings", ["model.safetensors"])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "has no weights"),
        ({"pytorch_model.bin": b"\x80\x02"}, "a pickle"),
        ({"model.safetensors": as_bytes({INPUT: trained()}, "I8")}, "quantized"),
        ({"model.safetensors": as_bytes({"model.embed_tokens.qweight": trained()})}, "quantized"),
        ({"adapter_model.safetensors": as_bytes({"lora_A.weight": trained()})}, "no token embeddings"),
        ({"model.safetensors": as_bytes({INPUT: pushed_one_way([])})[:-9]}, "cut short"),
        ({"model.safetensors": b"version https://git-lfs.github.com/spec/v1\n"}, "git lfs pull"),
        ({"model.safetensors": b""}, "damaged"),
        ({"model.safetensors": as_bytes({INPUT: trained() * np.nan})}, "not numbers"),
        ({"model.safetensors.index.json": json.dumps({"weight_map": {INPUT: "../x"}}).encode()}, "lacks '../x'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_weights_that_cannot_be_read_are_refused(files, cause, models):
    folder = models.save()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    with pytest.raises(UserError, match=cause):
        check_model(load(folder), embeddings=True)


def test_a_gguf_and_a_built_in_vocabulary_are_refused(models):
    for spec, cause in (models.save("gguf"), "converted from"), ("llama-3", "has no weights"):
        with pytest.raises(UserError, match=cause):
            check_model(load(spec), embeddings=True)


def test_from_the_hub_only_the_embeddings_come_and_their_size_is_said_first(models, mock_hub):
    folder = with_weights(models.save(), {INPUT: pushed_one_way(PLANTED)}, "BF16")
    publish(mock_hub, "org/model", {path.name: path.read_bytes() for path in folder.iterdir()})
    data, sent, said = (folder / "model.safetensors").read_bytes(), [], []

    def in_ranges(request):
        if request.command == "HEAD":
            return whole(data)
        first, last = map(int, re.findall(r"\d+", request.headers["Range"]))
        sent.append(last + 1 - first)
        return 206, {"Content-Length": sent[-1]}, data[first : last + 1]

    mock_hub.files[f"/org/model/resolve/{COMMIT}/model.safetensors"] = in_ranges
    found = check_model(load("org/model"), embeddings=True, announce=lambda message: said.append((message, sum(sent))))
    assert [each["id"] for each in found.untrained] == PLANTED
    ((message, before),) = said
    assert "0.0677 MB of embeddings from org/model" in message
    assert (before < 2000, sum(sent) - before) == (True, SIZE * 64 * 2)


def test_gpt2_has_the_papers_tokens_and_scores(monkeypatch):
    monkeypatch.setattr(weights, "_PIECE_BYTES", 2**24)
    tokenizer = needs.tokenizer("openai-community/gpt2")
    suspects = check_model(tokenizer, embeddings=True, announce=print).untrained
    assert len(VERIFIED.intersection([each["id"] for each in suspects if each["id"] >= 256][:40])) >= 24
    scores = {each["piece"]: round(each["score"], 4) for each in suspects}
    assert [scores[piece] for piece in ("InstoreAndOnline", "StreamerBot", " subur")] == [0.0014, 0.0365, 0.1802]
