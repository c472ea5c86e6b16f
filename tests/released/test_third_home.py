"""The home folder that the release 4033d16 wrote opens whole."""

import shlex
import shutil
from pathlib import Path

import pytest

from .release import FOLDER, MARK, assert_kept, mark_stored_counts, recorded, write_long_corpus

STORED = recorded("4033d16/home")


@pytest.fixture(autouse=True)
def third_home(released_home):
    shutil.rmtree(released_home)
    shutil.copy(FOLDER / "4033d16" / "inputs" / "diary.txt", ".")
    return shutil.copytree(FOLDER / "4033d16" / "home", released_home)


def marked(rows):
    return [row | {"chars": row["chars"] + MARK} for row in rows]


@pytest.mark.parametrize("line", STORED["measure"])
def test_a_stored_result_is_found_with_its_lost_characters(third_home, as_json, line):
    mark_stored_counts(third_home)
    assert_kept(marked(STORED["measure"][line]), as_json(*shlex.split(line)))


@pytest.mark.parametrize("line", STORED["leaderboard"])
def test_the_leaderboard_has_files_uploads_and_pasted_text(as_json, line):
    assert_kept(STORED["leaderboard"][line], as_json(*shlex.split(line)))


def test_an_interrupted_run_resumes(third_home, as_json):
    mark_stored_counts(third_home)
    write_long_corpus(path := Path("long.txt"))
    path.write_bytes(Path("diary.txt").read_bytes() + path.read_bytes())
    assert_kept(marked(STORED["resumed"]), as_json("measure", "-t", "my-pieces", "-c", "long.txt", "--workers", "1"))
