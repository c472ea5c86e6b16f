"""A shortlist, the true cost of a mix, and normalizing told from losing, on the shipped results."""

import unicodedata

import pytest

from tests import needs
from tests.registry.publishers import publisher
from tests.registry.texts import HARD
from tests.terminal import run
from tokenloupe import leaderboard, measure, shipped
from tokenloupe.api.caller import Caller
from tokenloupe.corpora import open_corpus
from tokenloupe.measuring.results import stats
from tokenloupe.ranking import findings, headline

THAI, ENGLISH = "flores/tha_Thai", "flores/eng_Latn"


def view(corpora=(THAI,), weights=None, measure="bytes/token", baseline=None, **shown):
    return leaderboard.run(Caller(), corpora, measure, weights=weights, baseline=baseline, **shown).result


def saving(name, other):
    tokens = leaderboard(THAI).set_index("tokenizer").tokens
    share = abs(1 - tokens[name] / tokens[other])
    return f"{share:.0%}" if share >= 0.1 else f"{share:.1%}"


def test_a_search_for_several_compares_them_by_the_typed_names():
    shown = view(search="Gemini, DeepSeek, Qwen, GPT-5, Claude 2, nonesuch")
    qwen, gemini, deepseek = (saving(name, "o200k_base") for name in ("qwen3.5", "gemma-3", "deepseek-v3"))
    assert headline(shown) == (
        f"Against GPT-5, Qwen3.5 needs {qwen} fewer tokens, Gemini {gemini} fewer and DeepSeek {deepseek} fewer, "
        "on Thai."
    )
    assert list(map(shown.label, shown.groups)) == ["Qwen3.5", "Gemini", "DeepSeek", "GPT-5", "Qwen3"]
    assert ["not published" in each for each in shown.not_found] == [True, False]
    assert view(search="Llama, gpt-4o").baseline_label == "gpt-4o"
    assert set(leaderboard(THAI, search="GPT-4, llama 3").tokenizer) == {"cl100k_base", "llama-3"}


def test_a_shortlist_hides_no_loss_and_no_gap():
    shown = view(tokenizers=["XLM-R", "T5", "BLOOM", "GPT-4"], baseline="ChatGPT")
    first, *notes = headline(shown).split(". ")
    assert first.startswith("Against ChatGPT, XLM-R needs")
    assert f"and GPT-4 needs {saving('cl100k_base', 'o200k_base')} more" in first
    assert [note[:15] for note in notes] == ["XLM-R changes 6", "T5 is unranked:", "BLOOM is not me"]


def test_the_terminal_keeps_a_shortlists_rows_and_their_ranks():
    rows = run("leaderboard", "-c", THAI, "-t", "gpt-4o", "-t", "Llama-3.1-8B", "--baseline", "gpt-4", "--json").json
    ranks = leaderboard(THAI).set_index("tokenizer")["rank"]
    assert [(row["tokenizer"], row["rank"], row["baseline"]) for row in rows] == [
        (name, ranks[name], "cl100k_base") for name in ("o200k_base", "llama-3")
    ]


def test_a_mix_costs_what_the_publishers_count_for_the_mixed_text(home):
    thai, english = (list(open_corpus(name).documents()) for name in ("sample/th", "sample/en"))

    def tokens(name):
        return sum(len(publisher(name).encode(text, True)) for text in 7 * thai + 3 * english)

    rows = leaderboard(["sample/th", "sample/en"], tokenizers="llama-3", baseline="mistral-v3", weights=[70, 30])
    assert rows["mix"].tolist() == [pytest.approx(tokens("llama-3") / tokens("mistral-v3"))] * 2
    assert (rows.weight.tolist(), set(rows.weight_of), set(rows.baseline)) == (
        [0.7, 0.3],
        {"sentences"},
        {"mistral-v3"},
    )


def test_a_weight_is_a_share_of_the_characters_unless_all_corpora_are_parallel():
    corpora = [THAI, "code/python"]
    rates = leaderboard(corpora, "char/token").set_index(["tokenizer", "corpus"]).value

    def tokens(name):
        return 0.7 / rates[name, THAI] + 0.3 / rates[name, "code/python"]

    # Thai has no tokens a word, and is in the mix all the same.
    for name in ("relative", "tokens/word"):
        shown = view(corpora, "70,30", name)
        assert shown.board.standing_of("llama-3").mix == pytest.approx(tokens("llama-3") / tokens("o200k_base"))
        mixes = [each.mix for each in shown.standings if each.rank]
        assert mixes == sorted(mixes)
    assert findings.weights_meaning(shown.board) == "A weight is a share of the characters."
    assert view([THAI, ENGLISH, "code/python"], "70,30,0").board.mix.unit == "sentences"


def test_a_corpus_of_weight_0_counts_in_no_loss_and_no_rank():
    columns = ["tokenizer", "rank", "unranked"]
    for options in ({}, {"lossless_only": True}):
        beside = leaderboard([ENGLISH, THAI, "code/python"], weights=[1, 0, 0], **options).query("corpus == @ENGLISH")
        assert beside[columns].reset_index(drop=True).equals(leaderboard(ENGLISH, **options)[columns])


def test_normalizing_is_no_loss(home, tmp_path):
    shown = view(["cc100/ar"], tokenizers=["qwen3"])
    assert shown.standings[0].lossless < 1
    assert "changes" not in headline(shown)
    assert "NFC" in findings.normalizing_note(shown)

    (code := tmp_path / "accents.py").write_text("name = 'e\u0301'\n", encoding="utf-8")
    measure([needs.tokenizer("qwen3")], [code])
    assert leaderboard(code)[["rank", "lossless"]].values.tolist() == [[1, 0]]


@pytest.mark.parametrize("name", ["qwen3", "qwen", "pythia", "xlm-roberta", "smollm2"])
def test_only_what_decodes_to_nfc_is_said_to_normalize(name):
    reference = publisher(name)
    decodings = {text: reference.decode(reference.encode(text, True)) for text in [*HARD.values(), "e\u0301 \ufb01"]}
    does = all(decoded == unicodedata.normalize("NFC", text) for text, decoded in decodings.items())
    assert needs.tokenizer(name).engine.only_normalizes == does
    assert stats.read(shipped.STATS).tokenizers[name].only_normalizes == does
