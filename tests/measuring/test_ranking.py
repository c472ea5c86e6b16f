"""The measures and the ranking, on counts that are small enough to work out by hand."""

import math

import pytest

from tokenizers_registry import UserError
from tokenloupe import export, leaderboard
from tokenloupe.corpora import CorpusInfo, corpus_entries
from tokenloupe.measuring.results import Result, Results, TokenizerInfo
from tokenloupe.ranking import Filter, View, findings, headline, long_rows, measures, select, wide_fields, wide_rows

CORPORA = [CorpusInfo("prose", "prose", "p"), CorpusInfo("code", "code", "c", is_code=True)]
THAI, FRENCH, ENGLISH = (
    corpus_entries()[f"flores/{code}_{script}"].info
    for code, script in [("tha", "thai"), ("fra", "latn"), ("eng", "latn")]
)


def result(tokens, oov_chars=0, lossless=10):
    return Result("", "", 10, 2_000_000, 1000, tokens, 0, lossless, oov_chars, words=200, entropy=5.0)


@pytest.fixture
def view(tmp_path):
    """Gives the view of made-up results: for each tokenizer, a count or a `result` on each corpus in turn."""

    def view(rows, measure="bytes/token", corpora=CORPORA, weights=None, baseline=None, sizes={}, **shown):  # noqa: B006
        results = Results(tmp_path, stats_folder=tmp_path)
        results.store.save_names([TokenizerInfo(name, name, "", "BPE", sizes.get(name, 100)) for name in rows], corpora)
        for name, cells in rows.items():
            for corpus, cell in zip(corpora, cells, strict=False):
                results.store.save_result(name, corpus.key, result(cell) if isinstance(cell, int) else cell)
        selection = select([corpus.name for corpus in corpora], results, weights)
        return View(selection.board(measure, baseline), Filter(**shown))

    return view


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("b_tokens/g_bytes", 0.00025 * 1.073741824),
        ("t_tokens/t_bytes", 0.00025 * 1.099511627776),
        ("char/token", 2),
        ("bytes/token", 4000),
        ("oov_ratio", 0.005),
        ("lossless", 0.7),
        ("tokens/word", 2.5),
        ("relative", 0.8),
        ("premium", 1.25),
        ("renyi", 0.5),
    ],
)
def test_each_measure(name, value):
    corpus = CorpusInfo("a", "a", "a", has_spaces=True, english="en")
    cell = measures.Cell(result(500, 5, 7), corpus, 1024, english=result(400), baseline=result(625))
    assert measures.named(name).value(cell) == (pytest.approx(value), "")


def test_ranks_ties_and_reasons(view):
    rows = {
        "even": [400, 400],
        "uneven": [200, 800],
        "third": [result(500, oov_chars=10, lossless=0), 500],
        "forgets": [result(10, oov_chars=11), 10],
        "flattens": [10, result(10, lossless=8)],
        "partial": [10],
    }
    shown = view(rows, sizes={"uneven": 200, "third": 50})
    assert [
        (row["tokenizer"], row["rank"], row["unranked"]) for row in long_rows(shown) if row["corpus"] == "prose"
    ] == [
        ("even", 1, None),
        ("uneven", 1, None),
        ("third", 3, None),
        ("flattens", None, "gives back only 80% of code unchanged"),
        ("forgets", None, "loses 1.1% of the characters of prose"),
        ("partial", None, "has no result on code"),
    ]
    assert shown.standings[1].mean == pytest.approx(math.sqrt(10_000 * 2500))
    assert [row["rank"] for row in long_rows(View(shown.board, Filter("THIRD")))] == [3, 3]
    assert findings.pareto_front(shown) == ["third", "even"]
    assert (
        headline(shown) == "On prose and code, even and uneven need the fewest tokens. The next, third, needs 25% more."
    )


@pytest.mark.parametrize("weights", ["70,30", "70%, 30%", "0.7 0.3", [7, 3]])
def test_weights_decide_the_order(view, weights):
    shown = view({"a": [100, 900], "b": [200, 200], "c": [50, 4000]}, "relative", weights=weights, baseline="B")
    assert {each.tokenizer.name: each.mean for each in shown.standings} == {
        "a": pytest.approx(0.5**0.7 * 4.5**0.3),
        "b": 1,
        "c": pytest.approx(0.25**0.7 * 20**0.3),
    }
    # c has the best mean, though the mixed text takes it six times the tokens.
    assert [(each.tokenizer.name, each.rank, each.mix) for each in shown.standings] == [
        ("b", 1, 1),
        ("a", 2, pytest.approx(340 / 200)),
        ("c", 3, pytest.approx(1235 / 200)),
    ]
    assert headline(shown) == "On 70% prose and 30% code, B needs the fewest tokens. The next, a, needs 70% more."


def test_a_corpus_with_no_weight_is_not_needed_and_a_repeated_one_adds_up(view):
    assert [each.rank for each in view({"a": [100], "b": [200, 1]}, weights="1,0").standings] == [1, 2]
    assert view({"a": [100, 200, 100]}, corpora=[*CORPORA, CORPORA[0]], weights="1,2,1").board.weights == [0.5, 0.5]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"weights": "70"}, "one weight for each corpus"),
        ({"weights": "70,-30"}, "'-30' is not a weight"),
        ({"weights": "70,many"}, "'many' is not a weight"),
        ({"weights": [1, math.nan]}, "'nan' is not a weight"),
        ({"weights": "0,0"}, "add up to 0"),
        ({"weights": "1,inf"}, "add up to inf"),
        ({"baseline": "gpt2"}, "would have no effect on b_tokens.g_bytes. Choose the measure relative"),
        ({"baseline": "lama-3x", "measure": "relative"}, "has no results. Did you mean llama-3"),
        ({"tokenizers": ["lama-3x"]}, "has no results. Did you mean llama-3"),
        ({"tokenizers": "Claude 2"}, "not published"),
        ({"kind": "decoder"}, "chat, base, encoder"),
        ({"measure": "chars/token"}, "char/token"),
        ({"corpora": ["Thai"]}, "flores/tha_Thai"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(UserError, match=cause):
        leaderboard(**{"corpora": ["cc100/th", "cc100/en"], **options})


def test_the_same_counts_fold_after_filtering(view):
    rows = {"gpt2": [5, 5], "roberta": [5, 5], "mine": [5, 5], "swapped": [1, 25], "lossy": [result(5, lossless=9), 5]}
    assert sorted(group.names for group in view(rows).groups) == [["lossy"], ["mine", "gpt2", "roberta"], ["swapped"]]
    assert [group.names for group in view(rows, kind="encoder").groups] == [["roberta"]]
    assert len(long_rows(view(rows))) == 10
    # This measure depends on the size too, so one row could not hold both values.
    assert ["mine"] in [group.names for group in view(rows, "renyi", sizes={"mine": 7}).groups]


LOSSY = [result(50, lossless=7), 50]
FIELD = {
    "xlm-roberta": LOSSY,
    "llama-4": [100, 100],
    "llama-3": [125, 125],
    "o200k_base": [200, 200],
    "roberta": [500, 500],
}


@pytest.mark.parametrize(
    ("rows", "options", "sentence"),
    [
        (
            FIELD,
            {},
            ", encoders aside, Llama 4 Scout needs the fewest tokens: 50% fewer than GPT-5.",
        ),
        (FIELD, {"search": "llama"}, ", of those shown, Llama 4 Scout needs the fewest tokens: 50% fewer than GPT-5."),
        (
            FIELD,
            {"kind": "encoder"},
            ", of those shown, XLM-R needs the fewest tokens: 75% fewer than GPT-5. "
            "XLM-R changes 15.0% of the documents.",
        ),
        (FIELD, {"kind": "encoder", "lossless_only": True}, ", of those shown, RoBERTa ranks 5 of 5."),
        (
            {"a": [100_000] * 2, "b": [100_001] * 2},
            {},
            ", a needs the fewest tokens. The next, b, needs under 0.1% more.",
        ),
        ({"a": [1, 1], "b": [1, 1], "c": [2, 2]}, {}, ", a needs the fewest tokens. The next, c, needs 100% more."),
        (
            {"a": [1, 1], "b": LOSSY},
            {"measure": "lossless"},
            ", a leads on “Lossless documents”: 100.0%, against 85.0% for b.",
        ),
    ],
)
def test_the_headline_speaks_of_what_is_shown(view, rows, options, sentence):
    assert headline(view(rows, **options)) == f"On prose and code{sentence}"


def test_fairness_needs_every_selected_language(view):
    whole, partial = view({"whole": [100, 120, 380], "partial": [100, 110]}, corpora=[ENGLISH, FRENCH, THAI]).standings
    assert whole.fairness == (3.8, "Thai", pytest.approx((20 + 280 + 260) / (3 * 600)))
    assert partial.fairness is None


def test_the_table_as_shown(view):
    shown = view(
        {"a": [100, 120, 380], "b": [100, 120, 380], "c": [200, 240, 760], "d": [1]},
        "relative",
        [ENGLISH, FRENCH, THAI],
        "2,1,1",
        "c",
    )
    first, second, third, *unmeasured = wide_rows(shown)
    assert list(first) == list(unmeasured[0]) == wide_fields(shown.board)
    assert (first["same_counts"], first["mean"], first["flores/tha_Thai"]) == (["b"], pytest.approx(0.5), 0.5)
    assert (first["baseline"], first["weights"], first["worst_language"]) == ("c", [0.5, 0.25, 0.25], "Thai")
    assert (second["extra_tokens"], third["unranked"]) == (pytest.approx(1), "has no result on flores/fra_Latn")
    assert {"tokenizer": "llama-3", "unranked": "is not measured yet"}.items() <= next(
        row for row in unmeasured if row["tokenizer"] == "llama-3"
    ).items()


def test_the_shipped_results_by_kind_model_and_baseline():
    board = leaderboard(["cc100/th", "cc100/en"], "relative", baseline="GPT-4", weights=[70, 30], kind="chat")
    rows = board.set_index(["tokenizer", "corpus"])
    thai, english = (
        rows.tokens["llama-3", name] / rows.tokens["cl100k_base", name] for name in ("cc100/th", "cc100/en")
    )
    assert rows.value["llama-3", "cc100/th"] == thai
    assert rows["mean"]["llama-3", "cc100/en"] == pytest.approx(thai**0.7 * english**0.3)
    assert set(board.kind) == {"chat"}
    assert set(leaderboard(["cc100/en"], "relative", "gpt-4o").query("tokenizer == 'o200k_base'").value) == {1}
    assert "llama-3" in set(leaderboard(search="Llama-3.1-8B").tokenizer)


def test_losing_text_does_not_win_on_the_shipped_results():
    for corpus, name in [("cc100/zh-Hans", "t5"), ("code/python", "xlm-roberta")]:
        board = leaderboard([corpus]).set_index("tokenizer")
        assert board["rank"].isna()[name]
    assert board.lossless["xlm-roberta"] == 0


def test_a_measure_that_does_not_apply_is_empty_and_says_why(view):
    board = select(["flores/tha_Thai", "cc100/en"], Results()).board("tokens/word")
    assert board.empty == {"flores/tha_Thai": "it is written without spaces between words"}
    assert board.standings[0].rank == 1
    assert "not a parallel corpus" in select(["cc100/fr"], Results()).board("premium").empty["cc100/fr"]
    assert "the baseline is not measured" in headline(view({"a": [1, 1]}, "relative"))


@pytest.mark.parametrize("search", ["[a-z]+9", "*?", "\\"])
def test_search_is_plain_text(search):
    assert leaderboard(search=search).empty


def test_exports_keep_text_as_text():
    rows = [{"=name": name} for name in ("=1", "+1", "-1", "@a", ["=a", "b"], "a|<b>")]
    assert export.as_csv(rows, ["=name"]).splitlines() == ["'=name", "'=1", "'+1", "'-1", "'@a", '"\'=a, b"', "a|<b>"]
    assert export.as_markdown([{"a|b": "a|<b>"}], ["a|b"]).splitlines() == [r"| a\|b |", "| --- |", r"| a\|\<b\> |"]
