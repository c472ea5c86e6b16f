"""Out-of-vocabulary counts decide who is unranked. These references use nothing of ours."""

import io
import json

import pytest
import sentencepiece
import tokenizers

from tests import needs
from tokenizers_registry import load
from tokenloupe.measuring import Documents

SAMPLES = {path.stem: path.read_text().splitlines() for path in sorted(needs.SAMPLE.glob("*.txt"))}
ODD = ["a\x04b \u200b c", "👨‍👩‍👧 ok 𝒳y", "x ʬʬ y 𓀀z", "tab\there {braces} <tag> ^", "w" * 150]
CORPORA = SAMPLES | {"odd": ODD}


def measured(tokenizer):
    return {name: Documents(texts).tally(tokenizer.engine).counts["oov_chars"] for name, texts in CORPORA.items()}


def expected(lost_in):
    counts = {name: sum(map(lost_in, texts)) for name, texts in CORPORA.items()}
    assert any(counts.values())
    return counts


@pytest.mark.parametrize("name", ["bert-base-cased", "bert-base-multilingual-cased", "t5", "xlm-roberta", "smollm2"])
def test_against_the_publishers_offsets(name):
    ours = needs.tokenizer(name)
    theirs = tokenizers.Tokenizer.from_file(str(ours.source.path / "tokenizer.json"))
    theirs.encode_special_tokens = True
    unknown = {theirs.token_to_id(spelling) for spelling in ("[UNK]", "<unk>")}

    def lost_in(text):
        encoding = theirs.encode(text, add_special_tokens=False)
        spans = [range(*span) for id, span in zip(encoding.ids, encoding.offsets, strict=True) if id in unknown]
        lost = {index for span in spans for index in span}
        for index, character in enumerate(text):
            pieces = theirs.encode(character, add_special_tokens=False).tokens
            if not (character.isspace() or "".join(pieces).strip("▁")):
                lost.add(index)
        return len(lost)

    assert measured(ours) == expected(lost_in)


@pytest.mark.parametrize("algorithm", ["unigram", "bpe"])
def test_sentencepiece_loses_the_characters_that_it_was_not_trained_on(tmp_path, algorithm):
    settings = {"vocab_size": 100, "character_coverage": 1.0, "normalization_rule_name": "identity", "minloglevel": 2}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(SAMPLES["en"]), model_writer=(model := io.BytesIO()), model_type=algorithm, **settings
    )
    (tmp_path / "english.model").write_bytes(model.getvalue())
    alphabet = set("".join(SAMPLES["en"]))
    lost = expected(lambda text: sum(character not in alphabet for character in text))
    assert measured(load(tmp_path / "english.model")) == lost


def test_a_dictionary_loses_the_words_that_it_lacks(tmp_path):
    words = set(" ".join(SAMPLES["en"]).split())
    special_ids = {"bos": 0, "eos": 1, "unk": 2}
    (tmp_path / "words.json").write_text(json.dumps({"tokens": sorted(words), "special_ids": special_ids}))
    lost = expected(lambda text: sum(len(word) for word in text.split() if word not in words))
    assert measured(load(tmp_path / "words.json")) == lost
