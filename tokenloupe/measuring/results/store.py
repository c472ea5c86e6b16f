"""A user's results, in SQLite. Its transactions keep the file whole through a kill and between two runs at once."""

import errno
import json
import sqlite3
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal, TypeVar

from tokenizers_registry import UserError
from tokenizers_registry.notices import InEnvironment, Notice, Retry

from ...corpora import CorpusInfo
from .tally import METHOD_VERSION, Result, Tally, TokenizerInfo

VERSION = 1
"""The format of the file, kept as SQLite's `user_version`."""
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS tokenizers (name TEXT PRIMARY KEY, info TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS corpora (name TEXT PRIMARY KEY, info TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS results (
    tokenizer TEXT, corpus TEXT, method INTEGER, result TEXT NOT NULL, PRIMARY KEY (tokenizer, corpus, method)
);
CREATE TABLE IF NOT EXISTS checkpoints (
    tokenizer TEXT, corpus TEXT, method INTEGER, plan TEXT, shards INTEGER NOT NULL, tally BLOB NOT NULL,
    PRIMARY KEY (tokenizer, corpus, method, plan)
);
PRAGMA user_version = {VERSION};
COMMIT;
"""
# Earlier releases pass over this table, so it needs no new version.
_PAST_KEYS = "CREATE TABLE IF NOT EXISTS corpus_keys (name TEXT, key TEXT, PRIMARY KEY (name, key))"
_KEY = "tokenizer = ? AND corpus = ? AND method = ?"
PRIVATE = "private-"
"""Starts the key of a corpus of which only counts may be written. The words that its results quote stay in memory."""
_QUOTING = ("oov", "changes")
T = TypeVar("T")


class DamagedStoreError(UserError):
    """The file cannot be used."""


class Store:
    """Results are keyed by content. The two tables of names say which content each name last stood for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._quoted: dict[tuple[str, str], dict[str, Any]] = {}

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    raise UserError(f"{self.path} was written by a newer tokenloupe. Upgrade, or move that file away.")
                if version == 0:
                    database.executescript(_SCHEMA)
                database.execute("PRAGMA secure_delete = ON")
                with database:
                    yield database
        except (sqlite3.Error, OSError) as error:
            raise self._explained(error) from error

    def _explained(self, error: Exception) -> UserError:
        code = getattr(error, "sqlite_errorname", "")
        if code == "SQLITE_FULL" or getattr(error, "errno", 0) in {errno.ENOSPC, errno.EDQUOT}:
            return UserError(
                f"The disk is full, so {self.path} cannot be written.", Retry("Free some space, and run it again.")
            )
        if code in {"SQLITE_IOERR_WRITE", "SQLITE_IOERR_FSYNC"}:
            return UserError(
                f"{self.path} cannot be written. The disk may be full, or a quota used up: free some space."
            )
        if code.startswith("SQLITE_BUSY"):
            return UserError(f"Another program keeps {self.path} locked.", Retry("Close it, and try again."))
        if isinstance(error, OSError) or code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
            fix = InEnvironment("Check its permissions, or set TOKENLOUPE_HOME.")
            return DamagedStoreError(f"{self.path} cannot be used: {error}.", fix)
        return DamagedStoreError(f"{self.path} is damaged ({error}). Move that file away, and measure again.")

    def _read(self, parse: Callable[..., T], query: str, *arguments: object) -> list[T]:
        """A damaged file counts as empty, with a warning, so that it does not block the shipped results."""
        if not self.path.exists():
            return []
        try:
            with self._open() as database:
                rows = database.execute(query, arguments).fetchall()
            try:
                return [parse(*row) for row in rows]
            except (ValueError, TypeError, zlib.error) as error:
                raise self._explained(error) from error
        except DamagedStoreError as error:
            warnings.warn(Notice("Your own results are left out.", error), stacklevel=1)
            return []

    def tokenizers(self, without: str | None = None) -> list[TokenizerInfo]:
        """Every named tokenizer, or only those that were stored `without` a field."""
        query = "SELECT info FROM tokenizers WHERE json_type(info, '$.' || ?) IS NULL"
        return self._read(lambda info: TokenizerInfo(**json.loads(info)), query, without)

    def corpora(self) -> list[CorpusInfo]:
        """The named corpora that have at least one result."""
        query = "SELECT info FROM corpora WHERE json_extract(info, '$.key') IN (SELECT corpus FROM results)"
        return self._read(lambda info: CorpusInfo(**json.loads(info)), query)

    def results(self, corpus_keys: Iterable[str]) -> dict[tuple[str, str], dict[str, Any]]:
        """The stored results on these corpora, by tokenizer key and corpus key."""
        query = """SELECT tokenizer, corpus, result FROM results
            WHERE method = ? AND corpus IN (SELECT value FROM json_each(?))"""

        def parse(tokenizer: str, corpus: str, result: str) -> tuple[tuple[str, str], dict[str, Any]]:
            key = tokenizer, corpus
            return key, Result("", "", **json.loads(result)).stored() | self._quoted.get(key, {})

        return dict(self._read(parse, query, METHOD_VERSION, json.dumps(list(corpus_keys))))

    def save_names(self, tokenizers: Iterable[TokenizerInfo], corpora: Iterable[CorpusInfo]) -> None:
        with self._open() as database:
            _note_corpus_keys(database)
            named: dict[str, dict[str, Any]] = {
                "tokenizers": {info.label: info for info in tokenizers},
                "corpora": {info.name: info for info in corpora},
            }
            for table, infos in named.items():
                rows = [(ascii(name), json.dumps(asdict(info))) for name, info in infos.items()]
                database.executemany(f"REPLACE INTO {table} VALUES (?, ?)", rows)

    def forget(self, table: Literal["tokenizers", "corpora"], name: str) -> None:
        """Drop a name. Its results stay, so the same content is never measured again."""
        if self.path.exists():
            with self._open() as database:
                if table == "corpora":
                    _note_corpus_keys(database)
                if not database.execute(f"DELETE FROM {table} WHERE name = ?", [ascii(name)]).rowcount:
                    # A tokenizer is stored with its options, and shown without them while no other has its name.
                    database.execute(f"DELETE FROM {table} WHERE json_extract(info, '$.name') = ?", [name])

    def erase_corpus(self, name: str) -> None:
        """Drop a name, and wipe from the file the results of all that it ever stood for: they quote its words.

        Results that another name stands for stay.
        """
        if not self.path.exists():
            return
        with self._open() as database:
            _note_corpus_keys(database)
            database.execute("DELETE FROM corpora WHERE name = ?", [ascii(name)])
            unshared = (
                "SELECT key FROM corpus_keys WHERE name = ? EXCEPT SELECT json_extract(info, '$.key') FROM corpora"
            )
            for table in ("results", "checkpoints"):
                database.execute(f"DELETE FROM {table} WHERE corpus IN ({unshared})", [ascii(name)])
            database.execute("DELETE FROM corpus_keys WHERE name = ?", [ascii(name)])
            left = set(database.execute("SELECT tokenizer, corpus FROM results"))
            self._quoted = {key: words for key, words in list(self._quoted.items()) if key in left}
            database.commit()
            database.execute("VACUUM")  # Pages that were freed without `secure_delete` still hold their old content.

    def save_result(self, tokenizer: str, corpus: str, result: Result) -> None:
        key, fields = (tokenizer, corpus, METHOD_VERSION), result.stored()
        if corpus.startswith(PRIVATE):
            self._quoted[tokenizer, corpus] = {name: fields.pop(name) for name in _QUOTING if name in fields}
        with self._open() as database:
            database.execute("REPLACE INTO results VALUES (?, ?, ?, ?)", (*key, json.dumps(fields)))
            database.execute(f"DELETE FROM checkpoints WHERE {_KEY}", key)

    def checkpoint(self, tokenizer: str, corpus: str, plan: str) -> tuple[int, Tally] | None:
        """How many shards an interrupted run finished, and their tally."""
        query = f"SELECT shards, tally FROM checkpoints WHERE {_KEY} AND plan = ?"

        def parse(shards: int, tally: bytes) -> tuple[int, Tally]:
            return shards, Tally.from_json(json.loads(zlib.decompress(tally)))

        return next(iter(self._read(parse, query, tokenizer, corpus, METHOD_VERSION, plan)), None)

    def save_checkpoint(self, tokenizer: str, corpus: str, plan: str, shards: int, tally: Tally) -> None:
        if corpus.startswith(PRIVATE):
            return
        packed = zlib.compress(json.dumps(tally.to_json()).encode(), 1)
        with self._open() as database:
            row = (tokenizer, corpus, METHOD_VERSION, plan, shards, packed)
            database.execute("REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?, ?)", row)


def _note_corpus_keys(database: sqlite3.Connection) -> None:
    """Remember what each name stands for, before it may come to stand for something else."""
    database.execute(_PAST_KEYS)
    database.execute("INSERT OR IGNORE INTO corpus_keys SELECT name, json_extract(info, '$.key') FROM corpora")
