"""The tables of `results.sqlite`, and the upgrade of a file that an earlier release wrote.

Version 1 stored the characters and words that a tokenizer lost, whoever's text they came from. Version 2 stores them
only for the pinned built-in corpora.
"""

import json
import sqlite3
import zlib

from .stats import pinned_keys

VERSION = 2
"""The format of the file, kept as SQLite's `user_version`."""
_TABLES = """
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
DROP TABLE IF EXISTS corpus_keys;
"""


def upgrade(database: sqlite3.Connection) -> None:
    """Bring a new or older file to `VERSION`. The version is set last, so an upgrade that is killed is done again."""
    with database:
        database.executescript(_TABLES)
        _erase_users_words(database)
    database.execute("VACUUM")  # Earlier releases left old rows readable in the file's free pages.
    database.execute(f"PRAGMA user_version = {VERSION}")


def _erase_users_words(database: sqlite3.Connection) -> None:
    is_users, pinned = "corpus NOT IN (SELECT value FROM json_each(?))", [json.dumps(list(pinned_keys()))]
    database.execute(f"UPDATE results SET result = json_remove(result, '$.oov', '$.changes') WHERE {is_users}", pinned)
    for row, packed in database.execute(f"SELECT rowid, tally FROM checkpoints WHERE {is_users}", pinned).fetchall():
        try:
            tally = json.loads(zlib.decompress(packed)) | {"oov": {}, "changes": []}
        except (ValueError, TypeError, zlib.error):  # No run can resume from a damaged checkpoint.
            database.execute("DELETE FROM checkpoints WHERE rowid = ?", [row])
            continue
        packed = zlib.compress(json.dumps(tally).encode())
        database.execute("UPDATE checkpoints SET tally = ? WHERE rowid = ?", [packed, row])
