"""Several measures, intervals, close calls and LaTeX, and a first view that cannot be misread."""

import random
import shutil
import subprocess

import pytest

from tests.registry.publishers import publisher
from tests.terminal import run
from tokenizers_registry import UserError
from tokenloupe import export, leaderboard, measure, train
from tokenloupe.api.caller import Caller
from tokenloupe.corpora import open_corpus
from tokenloupe.measuring.results import Result, Results, TokenizerInfo
from tokenloupe.ranking import printed

PAIR = ["-c", "flores/eng_Latn", "-c", "flores/mya_Mymr"]
HOSTILE = [r"\input{absent}", "[1cm]", "*", 'a_b & 100% #1 $x^2$ ~ <|> "q" !` --', "}{", "問い合わせ😀\x00\nþ é"]


def test_the_sentence_gives_a_range_and_compares_the_languages():
    ran = run("leaderboard", *PAIR, "-t", "llama-3", "-t", "Qwen")
    assert "Llama 3 from 1.1% more on English to 271% more on Burmese" in ran.errors
    assert "Burmese takes 3.2 times the tokens of English" in ran.errors
    rows = [line.split("\t")[:4] for line in ran.output.splitlines()[1:]]
    assert rows == [
        ["1", "GPT-5", "o200k_base", "baseline"],
        ["2", "Qwen-7B (NFC)", "qwen", "+73%"],
        ["3", "Llama 3", "llama-3", "+94%"],
    ]
    assert "from" not in run("leaderboard", *PAIR, "-t", "llama-3", "--weights", "1,1").errors.splitlines()[0]


def test_the_default_table_fits_and_has_no_encoders():
    view = leaderboard.run(Caller()).result
    widths = [max(map(len, [column.title, *column.cells])) for column in printed.columns(view.for_people)]
    assert sum(widths) + 2 * (len(widths) - 1) <= 100
    assert "encoder" in {each.kind for each in view.standings} - {each.kind for each in view.for_people.standings}


def test_each_measure_has_its_own_rows_and_ranks():
    both = run("leaderboard", *PAIR, "--measure", "renyi", "--measure", "relative", "--json").json
    assert both == [
        row for name in ("renyi", "relative") for row in run("leaderboard", *PAIR, "--measure", name, "--json").json
    ]
    table = run("leaderboard", *PAIR, "--measure", "renyi", "--measure", "relative", "-t", "llama-3").output
    assert "Burmese renyi" in table and "Burmese relative" in table


def test_intervals_agree_with_a_plain_bootstrap_of_the_publishers_counts(home):
    options = {"tokenizers": "llama-3", "baseline": "mistral-v3", "intervals": True}
    (row,) = leaderboard("sample/th", "relative", **options).to_dict("records")
    documents = list(open_corpus("sample/th").documents())
    pairs = [[len(publisher(name).encode(text, True)) for name in ("llama-3", "mistral-v3")] for text in documents]
    generator = random.Random(1)
    totals = (map(sum, zip(*generator.choices(pairs, k=len(pairs)), strict=True)) for _ in range(4000))
    ratios = sorted(ours / theirs for ours, theirs in totals)
    assert (row["low"], row["high"]) == pytest.approx((ratios[100], ratios[3900]), abs=0.005)
    assert row["low"] < row["value"] < row["high"]
    with pytest.raises(UserError, match="Choose the measure relative"):
        leaderboard("sample/th", tokenizers="llama-3", intervals=True)


@pytest.mark.wide
def test_a_small_own_corpus_has_close_calls_and_a_tokenizer_that_learnt_from_it_a_warning(home, tmp_path):
    # Llama 3 needs far fewer tokens than Mistral for digits, and more for this word.
    number, word = "1234567", "Napoleon"
    assert len(publisher("llama-3").encode(word, True)) > len(publisher("mistral-v3").encode(word, True))
    (mixed := tmp_path / "mixed.txt").write_text("\n".join([number] * 3 + [word] * 17))
    (digits := tmp_path / "digits.txt").write_text("\n".join([number] * 20))
    train([digits], output=(mine := tmp_path / "mine"), vocab_size=260)
    measure(["llama-3", "mistral-v3", mine], [mixed, digits], workers=1)
    pair = ["-t", "llama-3", "--baseline", "mistral-v3"]
    assert "too close to call" in run("leaderboard", "-c", mixed, *pair).errors
    assert "too close to call" not in run("leaderboard", "-c", digits, *pair).errors
    assert "mine learnt from digits.txt" in run("leaderboard", "-c", digits, "--json").errors
    assert "learnt" not in run("leaderboard", "-c", mixed, "--json").errors

    mixed.unlink()
    assert "With only 20 documents" in run("leaderboard", "-c", mixed, *pair).errors


def test_labels_reach_every_form(home):
    japanese, store = open_corpus("sample/ja"), Results().store
    store.save_names([TokenizerInfo("rebuilt", "rebuilt", "", "", None, is_unofficial=True)], [])
    store.save_result("rebuilt", japanese.key, Result("", "", 20, 1000, 400, 300, 0, None, 0, 20, None))
    models = ["-c", "sample/ja", "-t", "rebuilt", "-t", "gpt-6-astra", "-t", "llama-3"]
    rows = run("leaderboard", *models, "--json").json
    assert {row["tokenizer"]: (row.get("unofficial"), row.get("assumed")) for row in rows} == {
        "rebuilt": (True, None),
        "o200k_base": (None, True),
        "llama-3": (None, None),
    }
    assert "unofficial" in run("leaderboard", *models, "--csv").output.splitlines()[0]
    for table in (run("leaderboard", *models).output, run("leaderboard", *models, "--latex").output):
        assert "rebuilt (unofficial)" in table and "gpt-6-astra (assumed)" in table


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="It needs pdflatex, with the package booktabs.")
def test_the_latex_compiles_whatever_the_names(tmp_path):
    hostile = export.as_latex(HOSTILE[:2], [[name, name] for name in HOSTILE], [1], " ".join(HOSTILE))
    tables = hostile + leaderboard().attrs["latex"]
    source = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}\listoftables{tables}\end{{document}}"
    (tmp_path / "paper.tex").write_text(source, encoding="utf-8")
    for _ in range(2):  # The second run reads the captions back for the list of tables.
        ran = subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True, input=b"")
        assert ran.returncode == 0, ran.stdout.decode(errors="replace")
