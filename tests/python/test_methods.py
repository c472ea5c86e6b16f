"""`encode_batch`, `token_to_id`, `decode` and `show`, and that `import tokenloupe` is enough."""

import math
import re
from html.parser import HTMLParser

import numpy as np
import pytest
import sentencepiece
import transformers

import tokenloupe
from tokenizers_registry.engines.fast_counter import counter
from tokenloupe import UserError, load
from tokenloupe.cli import app
from tokenloupe.corpora import open_corpus

ODD = ["", " ", "  two  spaces ", "\n", "a <|eot_id|> b", "x[SEP] y [MASK]", "<s> <mask>", "\ufdd0", "é e\u0301 😀"]


@pytest.fixture(scope="module")
def texts():
    """Enough of them for each distinct word to be encoded once."""
    return ODD + [*open_corpus("sample/en").documents(), *open_corpus("sample/hi").documents()] * 70


def test_every_command_has_its_function():
    for command in app.registered_commands:
        assert callable(getattr(tokenloupe, command.name or command.callback.__name__))
    assert tokenloupe.overlap("mistral-v3", "mistral-v3")["shared"] > 30_000
    assert "llama-3" in [entry["name"] for entry in tokenloupe.list_tokenizers()]


@pytest.mark.parametrize(("many", "fast"), [(False, False), (True, False), (False, True), (True, True)])
def test_a_batch_is_what_the_publisher_gives(texts, many, fast, monkeypatch):
    from llama_models.llama3.tokenizer import Tokenizer

    monkeypatch.setattr(counter, "_CHARACTERS_PER_ID", 0 if fast else math.inf)
    texts = texts if many else ODD
    llama = Tokenizer.get_instance()
    for plain, allowed in ((False, "all"), (True, set())):
        expected = [llama.encode(text, bos=True, eos=False, allowed_special=allowed) for text in texts]
        assert load("llama-3").encode_batch(texts, add_special=True, plain_special=plain) == expected
    mistral = load("mistral-v3")
    assert mistral.encode_batch(iter(texts)) == sentencepiece.SentencePieceProcessor(str(mistral.files[0])).encode(
        texts
    )


@pytest.mark.parametrize("plain", [False, True])
def test_a_batch_is_what_transformers_gives(texts, plain):
    words = sorted({word for text in texts for word in text.split()})[::2]
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "[", "]", *words]
    own = transformers.BertTokenizer({word: id for id, word in enumerate(vocabulary)})
    own.add_tokens(["two  spaces"] if plain else [])
    expected = own(texts, truncation=True, max_length=9, split_special_tokens=plain)["input_ids"]
    assert load(own).encode_batch(texts, add_special=True, max_length=9, plain_special=plain) == expected
    assert load(own).decode(expected[5], skip_special=True) == own.decode(expected[5], skip_special_tokens=True)


def test_a_batch_is_no_single_text():
    with pytest.raises(UserError, match="use encode"):
        load("llama-3").encode_batch("hello")
    assert load("llama-3").encode_batch([]) == []


def test_a_piece_leads_back_to_its_id():
    llama, mistral = load("llama-3"), load("mistral-v3")
    assert all(llama.token_to_id(llama.piece(id)) == id for id in range(0, llama.vocab_size, 7))
    own = sentencepiece.SentencePieceProcessor(str(mistral.files[0]))
    for piece in ("A", "<0x41>", "<0xF0>", "▁the", "[INST]", "<unk>"):
        assert mistral.token_to_id(piece) == own.piece_to_id(piece)
    assert mistral.token_to_id("no such piece") is None


@pytest.mark.parametrize(
    ("method", "option", "ours"),
    [
        ("encode", "add_special_tokens", "add_special,"),
        ("count", "text_pair", "pair"),
        ("tokenize", "split_special_tokens", "plain_special"),
        ("decode", "skip_special_tokens", "skip_special,"),
        ("encode_batch", "max_lenght", "max_length"),
    ],
)
def test_another_library_s_option_is_answered_with_ours(method, option, ours):
    with pytest.raises(UserError, match=f"no option {option}. .*{ours}") as caught:
        getattr(load("llama-3"), method)("a", **{option: True})
    assert isinstance(caught.value, TypeError)


class Drawn(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.tags, self.tokens, self.text = set(), [], ""
        self.feed(shown._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if "title" in dict(attributes):
            self.tokens.append(dict(attributes))

    def handle_data(self, data):
        self.text += data

    @property
    def strengths(self):
        return [[float(each) for each in re.findall(r"/ ([\d.]+)\)", token["style"])] for token in self.tokens]


def test_values_colour_the_tokens_and_text_stays_text():
    text = "<script>alert(1)</script> 🦩"
    result = load("llama-3").tokenize(text, add_special=True)
    values = [None, -math.inf, *(-np.arange(len(result) - 2) / 4)]
    drawn = Drawn(result.show(values))
    assert drawn.tags == {"div", "b", "span"}
    assert drawn.text.endswith("<|begin_of_text|>" + text)
    hovers = [line for token in drawn.tokens for line in token["title"].splitlines()]
    assert hovers[:2] == ["no value (id 128000)", f"-inf (id {result.ids[1]})"]
    assert [float(line.split()[0]) for line in hovers[1:]] == values[1:]
    nothing, strongest, *rest = drawn.strengths
    rising = [each for stripes in rest for each in stripes]
    assert (nothing, strongest, len(rest[-1])) == ([], rising[-1:], 3)
    assert rising == sorted(set(rising))


def test_a_mask_has_two_colours():
    chat = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
    result = load("llama-3").tokenize_chat(chat, finished=True)
    drawn = Drawn(result.show(np.array(result.assistant_mask, bool)))
    assert [int(each > 0.5) for (each,) in drawn.strengths] == result.assistant_mask


@pytest.mark.parametrize(("values", "fix"), [([1], "put None before"), ([[1, 2]], "one row"), (["1", "2"], "numbers")])
def test_values_that_do_not_fit_are_refused(values, fix):
    with pytest.raises(UserError, match=fix):
        load("llama-3").tokenize("hello world").show(values)


def test_reports_read_in_a_notebook(tmp_path):
    hostile = "<img src=x>"
    report = tokenloupe.check("llama-3", records=["a b c", hostile * 9], limit=9)
    assert report["verdict"] in Drawn(report).text
    assert "records:2" in Drawn(report).text
    difference = tokenloupe.diff("mistral-v3", "mistral-v7")
    assert "only in mistral-v7" in Drawn(difference).text
    greek = [f"Η θάλασσα {hostile} είναι ήσυχη στις {day}" for day in range(60)]
    extended = tokenloupe.extend("mistral-v3", records=greek, add=10, output=tmp_path / "a&lt;b")
    drawn = Drawn(extended)
    assert "a&lt;b" in drawn.text
    assert f"{extended['after']:,} instead of {extended['before']:,}" in drawn.text
    assert "img" not in drawn.tags
