"""The store forgets for good, and its troubles are named and block nothing else."""

import shutil
import sqlite3
import zlib
from contextlib import closing

import pytest

from tests import terminal
from tests.needs import EXAMPLES, ROOT
from tokenizers_registry import UserError, load
from tokenloupe import leaderboard, measure, measuring
from tokenloupe.corpora import CorpusInfo, open_corpus
from tokenloupe.measuring.results import Result, Results, Tally, TokenizerInfo

LOSSY = EXAMPLES / "words.json"


def save(store, name, key, word):
    store.save_names([TokenizerInfo("mine", "t", "yours", "BPE", 9)], [CorpusInfo(name, name, key)])
    store.save_result("t", key, Result("", "", 1, 8, 8, 2, 0, 1, 0, 2, 1.0, changes=[(word, "", 1)] * 900))
    store.save_checkpoint("other", key, "plan", 1, Tally())


def bytes_of_the_store(home):
    """Return all that the store's files hold, with the checkpoints unpacked."""
    content = b"".join(path.read_bytes() for path in home.glob("results.sqlite*"))
    with closing(sqlite3.connect(home / "results.sqlite")) as database:
        return content + b"".join(zlib.decompress(row[0]) for row in database.execute("SELECT tally FROM checkpoints"))


def test_erasing_a_corpus_keeps_only_what_another_name_stands_for(home):
    store = Results().store
    for name, key in [("diary", "monday"), ("first", "shared"), ("copy", "shared")]:
        save(store, name, key, "word")
    store.erase_corpus("diary")
    store.erase_corpus("first")
    assert [word for word in (b"diary", b"first", b"monday") if word in bytes_of_the_store(home)] == []
    assert {key for _, key in store.results(["monday", "shared"])} == {"shared"}


def test_no_word_of_a_users_file_is_written_and_its_lost_characters_are_found_again(home, tmp_path, monkeypatch):
    monkeypatch.setattr("tokenloupe.measuring.run.CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr("tokenloupe.parallel.shards.SHARD_BYTES", 100)
    (path := tmp_path / "diary.txt").write_text("the Zyzzyx 王\n" + "the train\n" * 300 + "the 鑫\n")

    def stop_midway(share, name):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        measuring.measure([load(LOSSY).source], [open_corpus(str(path))], workers=1, progress=stop_midway)
    assert b'"frequencies"' in bytes_of_the_store(home)
    for _ in ("resumed", "stored"):
        assert not [word for word in (b"Zyzzyx", b"u738b", b"u946b") if word in bytes_of_the_store(home)]
        assert {"王", "鑫"} <= set(measure(LOSSY, path, workers=1).oov_charset[0])


def test_the_words_that_earlier_releases_stored_are_erased_from_the_files_bytes(home):
    path = shutil.copy(ROOT / "tests/released/4033d16/home/results.sqlite", home)
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        (packed,) = database.execute("SELECT tally FROM checkpoints").fetchone()
        # The first release left deleted rows in free pages.
        database.execute("PRAGMA secure_delete = OFF")
        database.execute("INSERT INTO results VALUES ('t', 'c', 1, ?)", ["Freed " * 9000])
        database.execute("DELETE FROM results WHERE corpus = 'c'")
    words = [b"Zyzzyx", b"Xylem", b"chaque", b"u738b", b"u9f98", b"Freed", b'"28173"', packed[5000:5050]]
    assert all(word in bytes_of_the_store(home) for word in words)
    Results()
    assert [word for word in words if word in bytes_of_the_store(home)] == []
    assert [file.name for file in home.glob("results.sqlite*")] == ["results.sqlite"]
    assert b"u3002" in bytes_of_the_store(home)  # This is from the built-in sample/ja, which is nobody's secret.


def test_an_earlier_store_that_cannot_be_written_is_still_read(home, monkeypatch):
    shutil.copy(ROOT / "tests/released/4033d16/home/results.sqlite", home)
    before = bytes_of_the_store(home)
    monkeypatch.setattr("os.access", lambda path, mode: False)  # Permissions would not stop root.
    assert "diary.txt" in [corpus.name for corpus in Results().own_corpora()]
    assert bytes_of_the_store(home) == before


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)


DAMAGE = {
    "no database": lambda path: path.write_bytes(b"nonsense" * 100),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "a missing table": lambda path: run_sql(path, "DROP TABLE tokenizers"),
    "a broken row": lambda path: run_sql(path, "UPDATE tokenizers SET info = '{'"),
    "a row of another shape": lambda path: run_sql(path, "UPDATE tokenizers SET info = '{}'"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_store_blocks_neither_the_list_nor_the_shipped_results(home, damage):
    shipped = leaderboard()
    save(store := Results().store, "mine.txt", "key", "word")
    DAMAGE[damage](store.path)
    with pytest.warns(UserWarning, match=r"results\.sqlite is damaged.*Move that file away"):
        assert leaderboard().equals(shipped)
    assert "llama-3" in terminal.run("list").output


def test_measuring_names_a_damaged_store_and_leaves_it_alone(home):
    (home / "results.sqlite").write_text("nonsense" * 100)
    assert "is damaged" in terminal.run("measure", "-t", EXAMPLES / "tokenizer.json", "-c", "sample/en").errors
    assert (home / "results.sqlite").read_text() == "nonsense" * 100


def test_a_full_disk_is_named(home, monkeypatch):
    save(store := Results().store, "a", "first", "word")
    connect = sqlite3.connect

    def with_no_room(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 1")  # SQLite then fails just as it does on a full disk.
        return database

    monkeypatch.setattr(sqlite3, "connect", with_no_room)
    with pytest.raises(UserError, match=r"The disk is full.*Free some space"):
        save(store, "b" * 9000, "second", "word")
    assert len(store.results(["first", "second"])) == 1
