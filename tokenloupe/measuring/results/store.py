"""A user's results in SQLite, whose transactions keep the file whole through a kill or two runs at once.

The characters and words that a tokenizer loses are written only for the pinned built-in corpora. From a user's own
text they would outlive the file that they came from, so they are found in that file again when they are asked for.
"""

import errno
import json
import os
import sqlite3
import warnings
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Literal, TypeVar

from tokenizers_registry import UserError
from tokenizers_registry.notices import InEnvironment, Notice, Retry

from ...corpora import CorpusInfo
from . import schema
from .stats import pinned_keys
from .tally import METHOD_VERSION, Result, Tally, TokenizerInfo

_KEY = "tokenizer = ? AND corpus = ? AND method = ?"
PRIVATE = "private-"
"""The start of a pasted text's key. Such a text gets no checkpoints, because they say which tokens it uses."""
T = TypeVar("T")


class DamagedStoreError(UserError):
    """The store's file is damaged or cannot be opened."""


class Store:
    """Stores results under hashes of their content. Two more tables say which content each name last stood for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lost_text: dict[tuple[str, str], dict[str, Any]] = {}

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > schema.VERSION:
                    raise UserError(f"{self.path} was written by a newer tokenloupe. Upgrade, or move that file away.")
                database.execute("PRAGMA secure_delete = ON")
                # A store that cannot be written is still read: every version has the same tables.
                if version < schema.VERSION and os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK):
                    schema.upgrade(database)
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
        """Run a query and parse its rows. A damaged file gives a warning and no rows, so shipped results still show."""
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
        """List every named tokenizer, or only those whose row lacks the field named by `without`."""
        query = "SELECT info FROM tokenizers WHERE json_type(info, '$.' || ?) IS NULL"
        return self._read(lambda info: TokenizerInfo(**json.loads(info)), query, without)

    def corpora(self) -> list[CorpusInfo]:
        """List the named corpora that have at least one result."""
        query = "SELECT info FROM corpora WHERE json_extract(info, '$.key') IN (SELECT corpus FROM results)"
        return self._read(lambda info: CorpusInfo(**json.loads(info)), query)

    def results(self, corpus_keys: Iterable[str]) -> dict[tuple[str, str], dict[str, Any]]:
        """Return the stored results on these corpora, by tokenizer key and corpus key."""
        query = """SELECT tokenizer, corpus, result FROM results
            WHERE method = ? AND corpus IN (SELECT value FROM json_each(?))"""

        def parse(tokenizer: str, corpus: str, result: str) -> tuple[tuple[str, str], dict[str, Any]]:
            key = tokenizer, corpus
            return key, Result("", "", **json.loads(result)).stored() | self._lost_text.get(key, {})

        return dict(self._read(parse, query, METHOD_VERSION, json.dumps(list(corpus_keys))))

    def save_names(self, tokenizers: Iterable[TokenizerInfo], corpora: Iterable[CorpusInfo]) -> None:
        with self._open() as database:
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
                if not database.execute(f"DELETE FROM {table} WHERE name = ?", [ascii(name)]).rowcount:
                    # A tokenizer is stored with its options, and shown without them while no other has its name.
                    database.execute(f"DELETE FROM {table} WHERE json_extract(info, '$.name') = ?", [name])

    def erase_corpus(self, name: str) -> None:
        """Delete a corpus's name with its results and checkpoints, unless another name has the same content."""
        if not self.path.exists():
            return
        keys = "SELECT json_extract(info, '$.key') FROM corpora"
        with self._open() as database:
            for table in ("results", "checkpoints"):
                unshared = f"{keys} WHERE name = :name EXCEPT {keys} WHERE name != :name"
                database.execute(f"DELETE FROM {table} WHERE corpus IN ({unshared})", {"name": ascii(name)})
            database.execute("DELETE FROM corpora WHERE name = ?", [ascii(name)])
            left = set(database.execute("SELECT tokenizer, corpus FROM results"))
            self._lost_text = {key: text for key, text in list(self._lost_text.items()) if key in left}

    def save_result(self, tokenizer: str, corpus: str, result: Result) -> None:
        """Store a result in place of its checkpoints. What it quotes from a user's corpus stays in memory alone."""
        key, fields = (tokenizer, corpus, METHOD_VERSION), result.stored()
        if corpus not in pinned_keys():
            self._lost_text[tokenizer, corpus] = {name: fields.pop(name) for name in fields.keys() & {"oov", "changes"}}
        with self._open() as database:
            database.execute("REPLACE INTO results VALUES (?, ?, ?, ?)", (*key, json.dumps(fields)))
            database.execute(f"DELETE FROM checkpoints WHERE {_KEY}", key)

    def checkpoint(self, tokenizer: str, corpus: str, plan: str) -> tuple[int, Tally] | None:
        """Return how many shards an interrupted run finished, and their tally, or None if there was no such run."""
        query = f"SELECT shards, tally FROM checkpoints WHERE {_KEY} AND plan = ?"

        def parse(shards: int, tally: bytes) -> tuple[int, Tally]:
            return shards, Tally.from_json(json.loads(zlib.decompress(tally)))

        return next(iter(self._read(parse, query, tokenizer, corpus, METHOD_VERSION, plan)), None)

    def save_checkpoint(self, tokenizer: str, corpus: str, plan: str, shards: int, tally: Tally) -> None:
        if corpus.startswith(PRIVATE):
            return
        if corpus not in pinned_keys():
            tally = replace(tally, oov=Counter(), changes=Counter())
        packed = zlib.compress(json.dumps(tally.to_json()).encode(), 1)
        with self._open() as database:
            row = (tokenizer, corpus, METHOD_VERSION, plan, shards, packed)
            database.execute("REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?, ?)", row)
