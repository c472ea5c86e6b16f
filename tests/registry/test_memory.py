"""How much memory may be used, and what a killed process leaves."""

import os
import signal
import subprocess
import sys
import time

import pytest
import tokenizers

from tokenizers_registry import UserError, load
from tokenizers_registry.engines.hugging_face import HuggingFaceEngine
from tokenizers_registry.engines.ranks import RankEngine
from tokenizers_registry.system import Worker, WorkerForEachCaller, close_idle_workers, on_behalf_of, usable_memory
from tokenizers_registry.system.cgroups import memory_limits

GB = 2**30


@pytest.mark.parametrize(
    ("listing", "files", "least"),
    [
        ("0::/\n", {"memory.max": 2 * GB, "memory.high": "max"}, 2 * GB),
        ("0::/pod/app\n", {"pod/app/memory.max": "max", "pod/memory.max": 3 * GB}, 3 * GB),
        ("0::/app\n", {"app/memory.max": 4 * GB, "app/memory.high": GB}, GB),
        ("5:cpu,cpuacct:/docker/a\n4:memory:/docker/a\n0::/\n", {"memory/memory.limit_in_bytes": GB}, GB),
        ("0::/app\n", {"app/memory.max": "max"}, None),
        (None, {}, None),
    ],
)
def test_a_containers_limit_is_found(tmp_path, listing, files, least):
    files = {f"sys/fs/cgroup/{name}": f"{value}\n" for name, value in files.items()}
    for name, content in (files | ({"proc/self/cgroup": listing} if listing else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    assert min(memory_limits(tmp_path), default=None) == least


def test_the_setting_overrides_the_machine(monkeypatch):
    for setting, size in {"2GB": 2 * GB, "1.5 GiB": 1.5 * GB, "512m": GB / 2}.items():
        monkeypatch.setenv("TOKENLOUPE_MEMORY", setting)
        assert usable_memory() == size
    for setting in ("2", "much", "-1GB"):
        monkeypatch.setenv("TOKENLOUPE_MEMORY", setting)
        with pytest.raises(UserError, match=r"TOKENLOUPE_MEMORY .* such as 4GB"):
            usable_memory()


def test_callers_workers_are_few_and_end_when_idle():
    workers = WorkerForEachCaller(Worker)

    def process_of(caller):
        with on_behalf_of(caller):
            return workers.current.call(os.getpid)

    first, second, third, first_again, fourth = map(process_of, "abcad")
    assert len({first, second, third}) == 3
    assert (first_again, fourth) == (first, second)
    close_idle_workers(0)
    assert process_of("a") != first
    close_idle_workers(0)


@pytest.mark.skipif(os.name != "posix", reason="It sends signals.")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_a_killed_train_leaves_no_text(tmp_path, ending):
    (temporary := tmp_path / "tmp").mkdir()
    (corpus := tmp_path / "notes.txt").write_text("".join(f"patient {n} has {n * n}\n" for n in range(200_000)))
    command = [
        sys.executable,
        "-m",
        "tokenloupe",
        "train",
        "-c",
        corpus,
        "--vocab-size=900",
        "-o",
        tmp_path / "out.json",
    ]
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(temporary)}) as process:
        while not list(temporary.glob("*/held*")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(getattr(signal, ending))
    deadline = time.monotonic() + 60
    while list(temporary.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not list(temporary.iterdir())


def test_only_identical_rank_tables_are_shared():
    ranks, pattern = load("llama-3").engine.ranks, "(?s).+"
    swapped = ranks | {b" the": ranks[b" cat"], b" cat": ranks[b" the"]}
    first, same, other = (RankEngine(dict(each), pattern, {"<x>": 200_000}) for each in (ranks, ranks, swapped))
    assert (same.ranks is first.ranks, other.ranks is first.ranks) == (True, False)
    del first
    assert same.encode_many([" the", " cat"]).lists() == [[ranks[b" the"]], [ranks[b" cat"]]]
    assert other.encode_many([" the", " cat"]).lists() == [[ranks[b" cat"]], [ranks[b" the"]]]


def test_models_that_differ_in_one_merge_or_an_added_token_keep_their_ids():
    vocab = {piece: id for id, piece in enumerate(["a", "b", "c", "ab", "bc", *map(str, range(20_000))])}

    def made(merges, added):
        tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(vocab, merges))
        tokenizer.add_tokens(added)
        return tokenizer

    merges = [("a", "b"), ("b", "c")]
    kinds = [(merges, []), (merges, ["cab"]), (merges[::-1], [])]
    engines = [HuggingFaceEngine(made(*kind)) for kind in kinds]
    expected = [made(*kind).encode("abccab").ids for kind in kinds]
    assert len(set(map(tuple, expected))) == 3
    assert [engine.encode("abccab", False).tolist() for engine in engines] == expected
