"""A trainer's labels can be decoded, though they hold -100."""

import pytest

import tokenloupe
from tests import needs
from tests.registry.publishers import publisher
from tokenizers_registry import UserError
from tokenloupe.model_input import tokenized

HELLO, WORLD = publisher("llama-3").encode("hello world", False)


@pytest.mark.parametrize(
    "pasted",
    [
        f"tensor([[ -100,  -100, {HELLO}, {WORLD},  -100]], device='cuda:0')",
        f"{{'labels': [-100, -100, {HELLO}, {WORLD}, -100], 'attention_mask': [1, 1, 1, 1, 1]}}",
    ],
)
def test_the_ignored_positions_are_left_out_and_counted(pasted):
    result = tokenized(needs.tokenizer("llama-3"), pasted, "ids")
    assert result.ids == [HELLO, WORLD]
    assert "Left out 3 of the 5 ids" in result.notices[0]
    with pytest.warns(Warning, match="Left out 3 of the 5 ids"):
        assert tokenloupe.decode(pasted, "llama-3") == "hello world"


def test_the_input_ids_come_before_the_labels_and_other_negative_ids_are_refused():
    llama = needs.tokenizer("llama-3")
    assert tokenized(llama, f"{{'labels': [-100], 'input_ids': [{HELLO}]}}", "ids").ids == [HELLO]
    assert tokenized(llama, "[-100, -100]", "ids").count == 0
    with pytest.raises(UserError, match="-1 is out of range"):
        tokenized(llama, "[-1, 5]", "ids")
