"""What the third release downloaded from the Hub works offline, and is never downloaded again."""

import shutil

import pytest

from tests.servers import publish

from .release import FOLDER, MARK, assert_kept, mark_stored_counts, recorded

STORED = recorded("4033d16/hub")
MODEL, DATA_SET = "examples/toy-model", "hf://datasets/examples/toy-set/data/train-*"
MODEL_FILES = ["tokenizer.json", "tokenizer_config.json", "chat_template.jinja", "config.json"]
DATA_FILES = ["data/train-0.jsonl", "data/train-1.jsonl", "data/test.jsonl"]


@pytest.fixture(params=["online", "offline", "unreachable"])
def hub_home(request, released_home, mock_hub, tmp_path, monkeypatch):
    """Copy the release's home, and fail the test if any file is requested from the Hub."""
    home = shutil.copytree(FOLDER / "4033d16" / "hub-home", tmp_path / "hub-home")
    monkeypatch.setenv("TOKENLOUPE_HOME", str(home))
    publish(mock_hub, MODEL, dict.fromkeys(MODEL_FILES, b"This must not be fetched."))
    publish(mock_hub, "examples/toy-set", dict.fromkeys(DATA_FILES, b"Nor must this."), kind="dataset")
    if request.param == "offline":
        monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    elif request.param == "unreachable":
        mock_hub.shutdown()
        mock_hub.server_close()
    yield home
    assert not [path for path, _ in mock_hub.seen if "/resolve/" in path]


def test_a_tokenizer_and_its_models_config_are_still_there(hub_home, as_json, run):
    assert_kept(STORED["encode"], as_json("encode", "-t", MODEL, "the morning train"))
    assert "embeddings for 100 ids" in run("check", "-t", MODEL, "--json", status=1)


def test_a_data_set_and_its_result_are_still_there(hub_home, as_json):
    mark_stored_counts(hub_home)
    (row,) = STORED["measure"]
    assert_kept([row | {"chars": row["chars"] + MARK}], as_json("measure", "-t", MODEL, "-c", DATA_SET))
    (ranked,) = as_json("leaderboard", "-c", DATA_SET, "--measure", "bytes/token")
    assert (ranked["tokenizer"], ranked["value"]) == (MODEL, pytest.approx(row["bytes"] / row["tokens"]))
    assert_kept([row], as_json("measure", "-t", MODEL, "-c", DATA_SET, "--force"))
