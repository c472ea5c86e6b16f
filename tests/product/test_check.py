"""`check` names each planted fault, and writes the other records unchanged."""

import gzip
import json

import pandas
import pyarrow
import pyarrow.parquet
import pytest

import tokenloupe
from tests import needs
from tests.terminal import run
from tokenizers_registry import UserError
from tokenloupe.document_lengths import documents

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TOY = needs.EXAMPLES / "tokenizer.json"


def chat(*texts, **more):
    roles = ("user", "assistant") * len(texts)
    return {"messages": [{"role": role, "content": text} for role, text in zip(roles, texts, strict=False)], **more}


PLANTED = [
    (chat("When is high tide?", "<think>Hm.</think> At noon.", id=1), []),
    (chat("Say much.", "wave " * 80), ["too_long"]),
    (chat("wave " * 80, "Yes."), ["too_long"]),
    (chat("Nobody answers."), ["nothing_trained"]),
    (chat("Anything?", " "), ["empty_answer"]),
    (chat("What ends a turn?", "It is <|eot_id|>."), ["special_token_in_text"]),
    (chat("When is high tide?", "<think>Hm.</think> At noon.", id=2, score=0.5), ["duplicate"]),
    ({"messages": [{"role": "narrator", "content": "Once"}]}, ["refused"]),
    (chat("Hi", "Hello", "And now?"), ["unanswered"]),
    (chat("A wave \ud83c", "Yes."), ["unloadable"]),
    ({"other": 1}, ["refused"]),
]


def test_each_planted_fault_is_named_and_the_rest_is_kept_byte_for_byte(tmp_path):
    lines = [f" {json.dumps(record)}\r\n".encode() for record, _ in PLANTED] + [b'{"messages": [cut off']
    (path := tmp_path / "train.jsonl").write_bytes(b"\xef\xbb\xbf" + lines[0] + b"\r\n" + b"".join(lines[1:]))
    keep, rejects = tmp_path / "clean.jsonl", tmp_path / "rejects.jsonl"
    done = run("check", "-t", "llama-3", "-c", path, "--limit", 60, "--keep", keep, "--rejects", rejects, "--json")
    report, expected = json.loads(done.output), {}
    for number, kinds in enumerate([*(kinds for _, kinds in PLANTED), ["refused"]], 1):
        for kind in kinds:
            expected.setdefault(kind, []).append(f"{path}:{number}")
    assert (done.status, report["ok"], report["records"], report["kept"]) == (1, False, 12, 2)
    assert {each["kind"]: each["where"] for each in report["findings"]} == expected
    assert "2 would lose the end token, and 1 would lose the whole answer" in report["findings"][0]["message"]

    assert keep.read_bytes() == lines[0] + lines[8]  # `json` refuses a byte-order mark.
    rejected = list(map(json.loads, rejects.read_text().splitlines()))
    assert [(each["record"], each["kinds"]) for each in rejected[:7]] == PLANTED[1:8]
    assert (rejected[-1]["record"], rejected[-1]["tokens"]) == ('{"messages": [cut off', None)
    assert tokenloupe.check("llama-3", keep, limit=60)["ok"]


def test_an_allowed_kind_is_a_warning_and_is_kept(tmp_path):
    (path := tmp_path / "a.txt").write_text("one\n\none\ntwo")
    done = run("check", "-t", "llama-3", "-c", path, "--allow", "duplicate", "--keep", tmp_path / "b.txt")
    assert done.status == 0
    assert "warning: duplicate\n  1 record repeats" in done.output and f"{path}:3" in done.output
    assert "too_long was not checked. Give the most tokens with --limit." in done.output
    assert (tmp_path / "b.txt").read_text() == "one\n\none\ntwo"
    assert run("check", "-t", "llama-3", "--allow", "duplicates").status == 2


ROWS = [{"id": 1, "text": 'a "b"\nc'}, {"id": 2, "text": "d"}, {"id": 3, "text": 'a "b"\nc'}, {"id": 4, "text": "é"}]
TEXTS = {
    "a.csv": ('May\n\nid;text\r\n1;"a\nb"\r\n2;"a\nb"\r\n\r\n3;c', 'May\n\nid;text\r\n1;"a\nb"\r\n3;c'),
    "a.json": ('[\n {"text": "\\u00e9", "n": 1.10},\n {"text": "é"}\n]\n', '[\n {"text": "\\u00e9", "n": 1.10}\n]\n'),
    "first.json": (
        '{"v": 1, "data": [{"text": ""}, {"text": "a"}], "z": 2}',
        '{"v": 1, "data": [{"text": "a"}], "z": 2}',
    ),
    "frame.json": ('{"text": {"0": "a", "1": "a"}, "n": {"0": 5, "1": 6}}', '{"text": {"0": "a"}, "n": {"0": 5}}'),
}


@pytest.mark.parametrize("name", TEXTS)
def test_tables_and_json_keep_their_own_text(tmp_path, name):
    (path := tmp_path / name).write_bytes(TEXTS[name][0].encode())
    tokenloupe.check(TOY, path, keep=tmp_path / f"clean-{name}")
    assert (tmp_path / f"clean-{name}").read_bytes() == TEXTS[name][1].encode()


def test_parquet_keeps_its_schema(tmp_path):
    schema = pyarrow.schema([("id", pyarrow.int8()), ("text", pyarrow.large_string())], {"made": "here"})
    pyarrow.parquet.write_table(
        pyarrow.Table.from_pylist(ROWS, schema), path := tmp_path / "a.parquet", row_group_size=3
    )
    tokenloupe.check(TOY, path, keep=tmp_path / "b.parquet", rejects=tmp_path / "c.jsonl")
    kept = pyarrow.parquet.read_table(tmp_path / "b.parquet")
    assert kept.schema.equals(schema, check_metadata=True) and kept.to_pylist() == [*ROWS[:2], ROWS[3]]
    assert json.loads((tmp_path / "c.jsonl").read_text())["record"] == ROWS[2]


def test_duplicates_are_found_across_shards_and_files(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "_EXAMPLE_SHARD_BYTES", 300)
    lines = [json.dumps({"prompt": f"{number % 30} +", "completion": " 1"}) + "\n" for number in range(45)]
    (tmp_path / "a.jsonl").write_text("".join(lines[:20]).rstrip())
    (tmp_path / "b.jsonl.gz").write_bytes(gzip.compress("".join(lines[20:]).encode()))
    report = tokenloupe.check(TOY, [tmp_path / "a.jsonl", tmp_path / "b.jsonl.gz"], keep=tmp_path / "c.jsonl.gz")
    assert report["findings"][0]["where"] == [f"{tmp_path}/b.jsonl.gz:{number}" for number in range(11, 26)]
    assert gzip.decompress((tmp_path / "c.jsonl.gz").read_bytes()).decode() == "".join(lines[:30])


def test_what_cannot_be_written_is_refused_first(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"text": "a"}')
    (tmp_path / "link.jsonl").symlink_to(path)
    pandas.DataFrame(ROWS).to_excel(tmp_path / "a.xlsx")
    for corpus, outputs, message in [
        (path, {"keep": tmp_path / "link.jsonl"}, "is an input"),
        (path, {"rejects": TOY}, "is an input"),
        (path, {"keep": tmp_path / "b.jsonl", "rejects": tmp_path / "b.jsonl"}, "Name two files"),
        (path, {"keep": tmp_path / "b.parquet"}, r"Name it b\.jsonl"),
        (tmp_path / "a.xlsx", {"keep": tmp_path / "b.xlsx"}, "Those of JSON Lines, JSON, CSV"),
    ]:
        with pytest.raises(UserError, match=message):
            tokenloupe.check(TOY, corpus, **outputs)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["a.jsonl", "a.xlsx", "link.jsonl"]


def test_a_set_saved_by_datasets_comes_back_and_its_images_tell_records_apart(tmp_path):
    import datasets

    rows = [chat("What is <image>?", "A cat.", images=[name]) for name in ("a.png", "b.png", "a.png")]
    rows[1]["messages"][1]["id"] = "m1"  # Messages with differing keys are stored as Arrow's JSON type.
    saved = datasets.Dataset.from_list(rows, on_mixed_types="use_json")
    saved.to_parquet(tmp_path / "a.parquet")
    report = tokenloupe.check("llama-3", tmp_path / "a.parquet", keep=tmp_path / "b.parquet")
    assert {each["kind"]: each["count"] for each in report["findings"]} == {"duplicate": 1, "lost_text": 3}
    kept = datasets.Dataset.from_parquet(str(tmp_path / "b.parquet"), cache_dir=str(tmp_path))
    assert (kept.features, list(kept)) == (saved.features, rows[:2])


def test_an_earlier_clean_file_survives_a_check_that_keeps_nothing(tmp_path):
    (path := tmp_path / "a.txt").write_text("one two three\n")
    (keep := tmp_path / "clean.txt").write_text("good\n")
    done = run("check", "-t", "llama-3", "-c", path, "--limit", 1, "--keep", keep, "--rejects", tmp_path / "r.jsonl")
    assert (done.status, keep.read_text()) == (1, "good\n")
    assert "clean.txt still has its earlier content" in done.errors and str(keep) not in done.output
    assert json.loads((tmp_path / "r.jsonl").read_text())["record"] == "one two three"
    with pytest.warns(UserWarning, match="new.txt was not written"):
        tokenloupe.check("llama-3", path, limit="0.001k", keep=tmp_path / "new.txt")
    assert not (tmp_path / "new.txt").exists()


def test_the_outputs_are_written_through_links_and_stay_private(tmp_path):
    (path := tmp_path / "a.txt").write_text("one\none\n")
    path.chmod(0o640)
    (real := tmp_path / "real.txt").touch(0o600)
    (keep := tmp_path / "clean.txt").symlink_to(real)
    tokenloupe.check(TOY, path, keep=keep, rejects=(rejects := tmp_path / "r.jsonl"))
    assert (keep.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "one\n", 0o600)
    assert rejects.stat().st_mode & 0o007 == 0
