"""A model whose tokenizer is only assumed says so wherever its tokens are shown."""

from tests import needs
from tests.terminal import run


def test_encode_labels_an_assumed_tokenizer(home):
    needs.tokenizer("o200k_base")
    assert "assumed" in run("encode", "-t", "gpt-6-astra", "hi").output
    assert "is assumed" in run("encode", "-t", "gpt-6-astra", "--ids", "hi").errors
    assumed, known = run("encode", "-t", "gpt-6-astra", "-t", "gpt-5", "--json", "hi").json
    assert (assumed["assumed"], "assumed" in known) == (True, False)


def test_the_leaderboard_suggests_a_familys_current_models(home):
    refused = run("leaderboard", "-t", "gemini")
    assert refused.status == 2 and "Gemini 3.5 Flash" in refused.errors
