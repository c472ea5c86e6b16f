"""What the releases left in this folder, and how today's product is compared with it."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

FOLDER = Path(__file__).parent
INPUTS = FOLDER / "inputs"
MARK = 1_000_000
"""Added to the stored counts of a copy. A count that holds it came from the store, since no measuring gives it."""

_MAY_CHANGE = {"note", "notices", "verdict", "cause", "unchecked", "rank", "tried", "differing", "count"}
"""Wording may improve, a rank moves as the catalog grows, and `diff` may try more texts."""


def recorded(name):
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))


def of_each_release(name):
    """Return one recording for each release. A later release's file holds only what that release added."""
    return [recorded(name), recorded(f"d9c291f/{name}"), recorded(f"4033d16/{name}")]


def assert_kept(released, today, where="the result"):
    """Today's JSON holds all of the released JSON. An object may gain fields."""
    if isinstance(released, dict):
        for field, value in released.items():
            assert field in today, f"{where} lost the field {field}"
            if field in _MAY_CHANGE:
                assert type(today[field]) is type(value), f"{where}.{field}"
            else:
                assert_kept(value, today[field], f"{where}.{field}")
    elif isinstance(released, list):
        assert (type(today), len(today)) == (list, len(released)), where
        for index, pair in enumerate(zip(released, today, strict=True)):
            assert_kept(*pair, f"{where}[{index}]")
    elif isinstance(released, float):
        assert round(today, 9) == round(released, 9), where
    else:
        assert (type(today), today) == (type(released), released), where


def assert_rows_kept(released, today, *key):
    """Each released row is among today's. The catalog may add others."""
    by_key = {tuple(row[field] for field in key): row for row in today}
    assert released
    for row in released:
        name = tuple(row[field] for field in key)
        assert name in by_key, f"the row {name} is gone"
        assert_kept(row, by_key[name], f"the row {name}")


def copy_home(folder):
    return Path(shutil.copytree(FOLDER / "home", folder / "home"))


def add_second_home(home, *, results):
    """Puts in what the second release stored. With `results`, its results replace the first's."""
    ignore = None if results else shutil.ignore_patterns("results.sqlite")
    shutil.copytree(FOLDER / "d9c291f" / "home", home, ignore=ignore, dirs_exist_ok=True)


def mark_stored_counts(home):
    """Call it before the product opens the copy, while the file still has the release's format."""
    with closing(sqlite3.connect(home / "results.sqlite")) as database, database:
        database.execute(
            "UPDATE results SET result = json_set(result, '$.chars', json_extract(result, '$.chars') + ?)", [MARK]
        )
        for (packed,) in database.execute("SELECT tally FROM checkpoints").fetchall():
            tally = json.loads(zlib.decompress(packed))
            tally["counts"]["chars"] += MARK
            marked = zlib.compress(json.dumps(tally).encode())
            database.execute("UPDATE checkpoints SET tally = ? WHERE tally = ?", [marked, packed])


def write_long_corpus(path):
    """The corpus of the interrupted run. It needs several shards, which is too much to commit."""
    lines = (INPUTS / "notes.txt").read_bytes().splitlines()
    path.write_bytes(b"".join(b"%d %s\n" % (number, lines[number % len(lines)]) for number in range(110_000)))
