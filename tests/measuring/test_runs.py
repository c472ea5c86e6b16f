"""A run gives the same counts however it is split, and loses nothing when it is stopped."""

import json
import os
import random
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import psutil
import pyarrow
import pyarrow.parquet
import pytest

from devtools.running import free_port
from tests import needs
from tests.registry.publishers import publisher
from tokenizers_registry import UserError
from tokenloupe import leaderboard, measure, measuring
from tokenloupe.corpora import open_corpus
from tokenloupe.measuring import tasks
from tokenloupe.parallel import pools, shards

from . import plain_loop

NAME = "mistral-v3"
SMALL_SHARD = 50_000
WORDS = " ".join(path.read_text() for path in sorted(needs.SAMPLE.glob("*.txt"))).split()


def write_corpus(path, lines):
    chance = random.Random(0)
    documents = [" ".join(chance.choices(WORDS, k=12)) for _ in range(lines)]
    path.write_text("\n".join(documents))
    return documents


def expected(documents, name=NAME):
    counts, _ = plain_loop.counts(publisher(name), documents)
    return {key: value for key, value in counts.items() if key != "words"}


def command(path, patch="pass"):
    """Start `tokenloupe measure` with small shards and a checkpoint after each, once `patch` has run."""
    program = f"""
import signal, sys
from tokenloupe import cli
from tokenloupe.measuring import run
from tokenloupe.parallel import shards
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell has background tests ignore Ctrl-C.
shards.SHARD_BYTES, run.CHECKPOINT_SECONDS = {SMALL_SHARD}, -1
{patch}
cli.main()
"""
    arguments = [sys.executable, "-c", program, "measure", "-t", NAME, "-c", str(path), "--json"]
    return subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


PAUSE_AFTER_THE_FIRST_SHARD = """
add = run._Job.add
run._Job.add = lambda *arguments: (add(*arguments), print("paused", flush=True), sys.stdin.read())
"""


@pytest.fixture
def counted_shards(monkeypatch):
    """The shards that workers are given."""
    seen = []
    for kind in (pools.LocalPool, pools.InlinePool):

        def spy(pool, function, *arguments, submit=kind.submit):
            seen.extend(function.args[2:3] if getattr(function, "func", None) is tasks.count else [])
            return submit(pool, function, *arguments)

        monkeypatch.setattr(kind, "submit", spy)
    return seen


def test_a_small_corpus_starts_no_worker_unless_a_server_counts_it(home, tmp_path, monkeypatch):
    documents = write_corpus(path := tmp_path / "a.txt", 50)
    assert isinstance(measuring.pool_for(path.stat().st_size, None, background=True), pools.LocalPool)
    monkeypatch.setattr(pools.LocalPool, "submit", None)
    assert measure(NAME, path).tokens[0] == expected(documents)["tokens"]


def test_any_number_of_workers_and_shards_gives_one_result(home, tmp_path, monkeypatch):
    documents = write_corpus(tmp_path / "a.txt", 2000)
    results = []
    for workers, size in [(1, 2**21), (3, 20_000)]:
        monkeypatch.setattr(shards, "SHARD_BYTES", size)
        source = needs.tokenizer(NAME).source
        results += measuring.measure([source], [open_corpus(str(tmp_path / "a.txt"))], workers=workers, force=True)
    assert results[0] == results[1]
    assert results[0].to_dict().items() >= expected(documents).items()


def test_nothing_is_measured_twice_and_a_changed_file_afresh(home, tmp_path, counted_shards):
    (path := tmp_path / "a.txt").write_text("one two")
    assert measure(NAME, path).tokens[0] == measure(NAME, path).tokens[0] == 2
    assert len(counted_shards) == 1
    assert leaderboard([path]).tokens.tolist() == [2]
    path.write_text("one two three")
    with pytest.raises(UserError, match="no results"):
        leaderboard([path])
    assert measure(NAME, path).tokens[0] == 3


def test_an_empty_corpus_is_an_error(home, tmp_path):
    (tmp_path / "a.txt").write_text("\n \n")
    with pytest.raises(UserError, match="has no text"):
        measure(NAME, tmp_path / "a.txt")


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_leaves_no_worker_and_resumes(home, tmp_path, counted_shards, monkeypatch, ending):
    monkeypatch.setattr(shards, "SHARD_BYTES", SMALL_SHARD)
    documents = write_corpus(path := tmp_path / "a.txt", 3000)
    with command(path, PAUSE_AFTER_THE_FIRST_SHARD) as process:
        assert process.stdout.readline() == b"paused\n"
        workers = psutil.Process(process.pid).children()
        process.send_signal(ending)
        process.wait(60)
        # The workers share the command's standard error, so it ends only when they all have.
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert workers

    (result,) = measure(NAME, path).to_dict("records")
    assert len(counted_shards) == len(list(shards.shards_of(open_corpus(str(path))))) - 1 > 0
    assert result.items() >= expected(documents).items()


def test_two_runs_at_once(home, tmp_path):
    documents = write_corpus(tmp_path / "a.txt", 3000)
    for process in [command(tmp_path / "a.txt") for _ in range(2)]:
        (result,) = json.loads(process.communicate(timeout=100)[0])
        assert result.items() >= expected(documents).items()


def test_the_first_store_format_opens_and_a_newer_one_is_left_alone(home):
    tokenizer = {"name": "old", "key": "t", "organization": "yours", "algorithm": "BPE", "vocab_size": 9}
    counts = {"documents": 1, "bytes": 8, "chars": 8, "tokens": 2, "unknown_tokens": 0, "lossless_documents": 1}
    with closing(sqlite3.connect(home / "results.sqlite", isolation_level=None)) as database:
        database.executescript(
            """CREATE TABLE tokenizers (name TEXT PRIMARY KEY, info TEXT); CREATE TABLE corpora (name, info);
            CREATE TABLE results (tokenizer, corpus, method, result); PRAGMA user_version = 1;"""
        )
        database.execute("INSERT INTO tokenizers VALUES ('old', ?)", [json.dumps(tokenizer)])
        database.execute("INSERT INTO corpora VALUES ('c', ?)", ['{"name": "gone.txt", "title": "", "key": "c"}'])
        stored = json.dumps({**counts, "oov_chars": 0, "words": 2, "entropy": 1.0})
        database.execute("INSERT INTO results VALUES ('t', 'c', 1, ?)", [stored])
        with pytest.warns(UserWarning, match="cannot be found now"):
            assert leaderboard(["gone.txt"], "bytes/token")[["tokenizer", "value"]].values.tolist() == [["old", 4.0]]
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(UserError, match="newer tokenloupe"):
        leaderboard()


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers on loopback."""
    port = free_port()
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, *local, "--nthreads", "1", "--no-nanny", "--local-directory", str(tmp_path)]
    commands = [[*dask, "scheduler", "--port", str(port), *local], worker, worker]
    processes = [subprocess.Popen(command, stderr=subprocess.DEVNULL, env=os.environ) for command in commands]
    try:
        from distributed import Client

        with Client(address, timeout=90) as client:
            client.wait_for_workers(2, timeout=90)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_survives_the_death_of_a_worker(home, tmp_path, cluster, monkeypatch):
    address, workers = cluster
    (folder := tmp_path / "corpus").mkdir()
    documents = write_corpus(folder / "a.txt", 12_000)
    pyarrow.parquet.write_table(pyarrow.table({"text": documents}), folder / "b.parquet", row_group_size=2000)
    monkeypatch.setattr(shards, "CLUSTER_SHARD_BYTES", 100_000)
    killed_at = []

    def kill_one_midway(share, name):
        if share > 0.2 and not killed_at:
            workers[0].kill()
            killed_at.append(share)

    source, corpus = needs.tokenizer(NAME).source, open_corpus(str(folder))
    (result,) = measuring.measure([source], [corpus], scheduler=address, progress=kill_one_midway)
    assert killed_at[0] < 0.9
    assert result.to_dict().items() >= expected(documents * 2).items()


def test_tokenizers_that_do_not_fit_the_memory_take_turns(home, tmp_path, monkeypatch):
    monkeypatch.setenv("TOKENLOUPE_MEMORY", "1MB")
    documents, names = write_corpus(path := tmp_path / "corpus.txt", 50), [NAME, "mistral-v1"]
    jobs, run_jobs = [], measuring.run.run_jobs
    monkeypatch.setattr(measuring.run, "run_jobs", lambda given, *rest: (jobs.extend(given), run_jobs(given, *rest)))
    rows = measure(names, [path]).to_dict("records")
    assert len(jobs) == 2
    assert [(row["tokenizer"], row["tokens"]) for row in rows] == [
        (name, expected(documents, name)["tokens"]) for name in names
    ]
