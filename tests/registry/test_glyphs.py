"""A segment never starts with a sign that a font would have to draw on a dotted circle."""

import pytest

from tests import needs

from .invariants import check_structure
from .publishers import publisher


@pytest.mark.parametrize(
    "syllables",
    [
        pytest.param(["လေ", "ယာ", "ဉ်", "မှူး"], id="Burmese vowel signs and tones"),
        pytest.param(["က", "မ္ဘာ"], id="Burmese stacked consonants"),
        pytest.param(["ខ្មែ", "រ"], id="Khmer"),
        pytest.param(["ಕ", "ನ್ನ", "ಡ"], id="Kannada"),
        pytest.param(["ශ්\u200dරී"], id="Sinhala"),
        pytest.param(["\n", "ာ"], id="a sign with no letter before it"),
    ],
)
def test_a_syllable_stays_in_one_segment(syllables):
    result = check_structure(needs.tokenizer("llama-3"), publisher("llama-3"), "".join(syllables))
    assert [segment.text for segment in result.segments] == syllables
