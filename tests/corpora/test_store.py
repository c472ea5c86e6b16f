"""The store forgets for good, and its troubles are named and block nothing else."""

import sqlite3
from contextlib import closing

import pytest

from tests import terminal
from tests.needs import EXAMPLES
from tokenizers_registry import UserError
from tokenloupe import leaderboard
from tokenloupe.corpora import CorpusInfo
from tokenloupe.measuring.results import Result, Results, Tally, TokenizerInfo


def save(store, name, key, word):
    store.save_names([TokenizerInfo("mine", "t", "yours", "BPE", 9)], [CorpusInfo(name, name, key)])
    store.save_result("t", key, Result("", "", 1, 8, 8, 2, 0, 1, 0, 2, 1.0, changes=[(word, "", 1)] * 900))
    store.save_checkpoint("other", key, "plan", 1, Tally())


def test_erasing_a_corpus_leaves_none_of_its_words_in_the_file(home):
    store = Results().store
    save(store, "diary", "monday", "secret")
    save(store, "diary", "tuesday", "hidden")
    save(store, "diary", "shared", "common")
    save(store, "copy", "shared", "common")
    save(store, "other", "earlier", "public")
    save(store, "other", "later", "public")
    store.erase_corpus("diary")
    content = b"".join(path.read_bytes() for path in home.glob("results.sqlite*"))
    assert [word for word in (b"diary", b"secret", b"hidden", b"monday") if word in content] == []
    assert {key for _, key in store.results(["monday", "shared", "earlier", "later"])} == {"earlier", "later", "shared"}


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
        save(store, "b", "second", "word")
    assert len(store.results(["first", "second"])) == 1
