"""The ways in which people name a GGUF file, the Hub's refusals, and a model's template for tools."""

import json
import time

import pytest

from tests.gguf_format.test_hub import serve
from tests.gguf_format.writing import tiny, write
from tests.servers import COMMIT, publish, whole
from tokenizers_registry import DownloadError, add, load
from tokenizers_registry.sources import resolve
from tokenizers_registry.sources.gguf_header import read_header
from tokenizers_registry.system import home
from tokenloupe.checking.model import check_model

from .models import CHAT

pytestmark = pytest.mark.xdist_group("shipping")
LONG = "A-Very-Long-Model-Name-" * 4
FILES = ["mmproj-Q4_K_M.gguf", "m-IQ4_K_M.gguf", "m-Q8_0.gguf", f"Q4/{LONG}Q4_K_M-00002-of-00002.gguf"]
WANTED = f"Q4/{LONG}Q4_K_M-00001-of-00002.gguf"
LISTING = "/api/models/org/name/revision/main"


@pytest.fixture
def hub(mock_hub, tmp_path):
    publish(mock_hub, "org/name", dict.fromkeys([*FILES, WANTED], b""))
    serve(mock_hub, read_header(write(tmp_path / "m.gguf", **tiny())), WANTED)
    return mock_hub


@pytest.mark.parametrize(
    "spec", ["org/name:Q4_K_M", "hf.co/org/name:q4_k_m", "org/name:latest", f"hf://org/name@main/{WANTED}"]
)
def test_a_gguf_by_its_usual_names_also_offline(spec, hub, monkeypatch):
    path = load(spec).files[0]
    assert path.name == WANTED.removeprefix("Q4/")
    assert len(str(path.relative_to(home()))) - len(path.name) < 90
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert load(spec).encode("abc") == [257]


def test_a_header_that_a_release_kept_is_still_found(hub, monkeypatch):
    load(f"org/name/{WANTED}").files[0].parents[2].rename(
        home() / "downloads/hub" / f"org/name/{WANTED}".replace("/", "--")
    )
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert load(f"org/name/{WANTED}").encode("abc") == [257]


def test_a_missing_quantization_lists_the_others(hub):
    with pytest.raises(DownloadError, match=r"no GGUF file for Q2_K\. Choose from IQ4_K_M, Q4_K_M, Q8_0\."):
        load("org/name:Q2_K")


@pytest.mark.parametrize("path", [LISTING, f"/org/name/resolve/main/{WANTED}", f"/org/name/resolve/{COMMIT}/{WANTED}"])
def test_the_rate_limit_gives_its_wait(path, hub, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda seconds: pytest.fail("It waited."))
    hub.files[path] = (429, {"RateLimit": '"api";r=0;t=217'})
    with pytest.raises(DownloadError, match=r"Try again in 217 seconds\. Set HF_TOKEN"):
        load("org/name:Q4_K_M")


def test_a_refusal_by_the_cdn_names_the_cdn(hub):
    hub.files["/storage"] = (403, {})
    redirect = hub.files[f"/org/name/resolve/main/{WANTED}"]
    publish(hub, "org/other", {"tokenizer.json": redirect})
    for spec in ("org/name:Q4_K_M", "org/other"):
        with pytest.raises(DownloadError, match=r"on to localhost, which refused it \(403\)"):
            load(spec)


def publish_a_model_with_too_few_embeddings(models, hub):
    files = {path.name: path.read_bytes() for path in models.save(spare_rows=-1).iterdir()}
    publish(hub, "org/model", files)
    return files


def faults():
    return [finding.kind for finding in check_model(load("org/model")).findings]


@pytest.mark.parametrize("is_size_listed", [True, False])
def test_a_config_of_unknown_size_is_read(models, mock_hub, is_size_listed):
    files = publish_a_model_with_too_few_embeddings(models, mock_hub)
    status, headers, body = whole(files["config.json"])
    del headers["Content-Length"]
    if is_size_listed:
        mock_hub.files[f"/org/model/resolve/{COMMIT}/config.json"] = status, headers, body
    else:
        publish(mock_hub, "org/model", files | {"config.json": (status, headers, body)})
    assert "ids_beyond_embeddings" in faults()


def test_a_config_that_a_release_saved_as_empty_is_fetched_again(models, mock_hub):
    publish_a_model_with_too_few_embeddings(models, mock_hub)
    (configs := resolve("org/model", {}).path / "model").mkdir()
    (configs / "config.json").touch()
    assert "ids_beyond_embeddings" in faults()


def test_a_config_that_is_too_large_is_reported(models, mock_hub):
    files = publish_a_model_with_too_few_embeddings(models, mock_hub)
    publish(mock_hub, "org/model", files | {"config.json": json.dumps({"notes": "x" * 2**22}).encode()})
    assert "config.json was not downloaded" in " ".join(check_model(load("org/model")).unchecked)


def test_the_template_for_tools_is_fetched_and_kept(models, mock_hub):
    files = {path.name: path.read_bytes() for path in models.save(chat_template=None).iterdir()}
    for_tools = b"Tools: {{ tools | tojson }}" + CHAT.encode()
    files |= {"chat_template.jinja": CHAT.encode(), "additional_chat_templates/tool_use.jinja": for_tools}
    publish(mock_hub, "org/model", files)
    request = {
        "messages": [{"role": "user", "content": "Hi"}],
        "tools": [{"type": "function", "function": {"name": "f"}}],
    }
    for tokenizer in load("org/model"), add("my-kept", "org/model"):
        assert tokenizer.tokenize_chat(request).text.startswith("Tools: [")
        assert tokenizer.fingerprint == load(models.save(chat_template=None)).fingerprint
