"""What was measured with a tokenizer that was misread is not shown under its name."""

import json
import sqlite3
from contextlib import closing

import pytest

import tokenloupe
from tests.registry.folders import MISREAD
from tokenizers_registry import add

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize(
    ("options", "released_key", "is_shown"),
    [({}, "1094f66b1b095dc4", False), ({"lowercase": False}, "b17b0e999f061add", True)],
)
def test_a_kept_tokenizers_results_stay_only_if_its_tokens_did(home, options, released_key, is_shown):
    add("kana", MISREAD / "bert-kana", **options)
    tokenloupe.measure("kana", "sample/ja")
    info = {"name": "kana", "key": released_key, "organization": "yours", "algorithm": "WordPiece", "vocab_size": 8}
    with closing(sqlite3.connect(home / "results.sqlite")) as database, database:
        database.execute("UPDATE tokenizers SET info = ?", [json.dumps(info | {"link": "", "is_kept": True})])
        database.execute("UPDATE results SET tokenizer = ?", [released_key])
    rows = tokenloupe.leaderboard("sample/ja", search="kana")
    assert rows.tokens.notna().any() == is_shown
