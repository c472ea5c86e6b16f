"""`leaderboard` in the terminal. The ranking itself is in tests/measuring."""

import csv

import pytest

from tests.terminal import run
from tokenloupe import leaderboard

MIX = ["-c", "flores/tha_Thai", "-c", "flores/eng_Latn", "--weights", "70,30", "--measure", "relative"]


def table(ran):
    return list(csv.DictReader(ran.output.splitlines(), delimiter="\t"))


def test_the_table_folds_rows_and_shows_the_mean_that_it_ranks_by():
    ran = run("leaderboard", *MIX, "--baseline", "Llama 3.1", "--search", "mistral-v", "--wide")
    rows = run("leaderboard", *MIX, "--baseline", "Llama 3.1", "--search", "mistral-v", "--json").json
    baseline, shown = table(ran)
    assert (baseline["model"], baseline["vs Llama 3.1"], shown["#"]) == ("Llama 3.1", "baseline", "2")
    assert sorted([shown["tokenizer"], *shown["same counts"].split(", ")]) == sorted({row["tokenizer"] for row in rows})
    assert len(rows) == 6
    assert shown["mean"] == f"{rows[0]['value'] ** 0.7 * rows[1]['value'] ** 0.3:.3f}" == f"{rows[0]['mean']:.3f}"
    assert (shown["worst in"], shown["models"][:10]) == ("Thai", "Mistral 7B")
    assert "Tokens relative to Llama 3.1 (relative)" in ran.errors
    assert "On 70% Thai and 30% English, of those shown," in ran.errors


def test_the_wide_form_and_entries_with_no_results():
    rows = list(csv.DictReader(run("leaderboard", *MIX, "--kind", "encoder", "--csv", "--wide").output.splitlines()))
    assert {row["kind"] for row in rows} == {"encoder"}
    reasons = {row["tokenizer"]: row["unranked"] for row in rows}
    assert (reasons["roberta"], reasons["t5"][:5], reasons["nllb"]) == ("", "loses", "is not measured yet")
    assert "tokenloupe measure -t bloom -c cc100/en" in run("leaderboard", "--search", "bloom").errors


def test_a_missing_corpus_hides_nothing_from_people_and_is_refused_to_programs():
    arguments = ["leaderboard", "-c", "no-such-file.txt", "-c", "cc100/fr"]
    ran, for_programs = run(*arguments), run(*arguments, "--json")
    assert (ran.status, for_programs.status, for_programs.output) == (2, 2, "")
    assert "no corpus 'no-such-file.txt'" in ran.errors
    assert table(ran) == table(run("leaderboard", "-c", "cc100/fr")) != []


def test_it_takes_the_options_that_a_corpus_was_read_with(home, tmp_path):
    (path := tmp_path / "pairs.txt.csv").write_text("the cat|le chat noir\nthe dog|le chien blanc\n")
    reading = ["-c", path, "--delimiter", "|", "--no-header", "--column", "2"]
    (measured,) = run("measure", "-t", "llama-3", *reading, "--json").json
    ran = run("leaderboard", *reading, "--json")
    assert [(row["tokenizer"], row["tokens"]) for row in ran.json] == [("llama-3", measured["tokens"])]
    assert f"{path}: " in ran.errors
    assert leaderboard(path, delimiter="|", header=False, column="2").tokens.tolist() == [measured["tokens"]]
    with pytest.warns(UserWarning, match="the baseline is not measured"):
        leaderboard(path, "relative", delimiter="|", header=False, column="2")
