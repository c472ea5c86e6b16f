"""A trained tokenizer's ranking, and a word dictionary's second form."""

import json
import sys
from contextlib import closing

from tests.needs import EXAMPLES, SAMPLE
from tests.registry.publishers import publisher
from tokenizers_registry import load
from tokenizers_registry.sources import Source, resolve
from tokenloupe.corpora import open_corpus
from tokenloupe.measuring import count_each
from tokenloupe.parallel import LocalPool
from tokenloupe.training.folder import as_word_level
from tokenloupe.training.ranking import ranked


def test_one_that_fails_to_load_does_not_stop_the_ranking(tmp_path):
    (tmp_path / "tokenizer.json").write_text('{"model": {"type": "BPE", "vocab"')
    sources = [
        Source("broken", tmp_path / "tokenizer.json"),
        Source("words", EXAMPLES / "words.json"),
        resolve("mistral-v3", {}),
    ]
    corpus = open_corpus("sample/en")
    with closing(LocalPool(1)) as pool:
        failure, *counts = count_each(sources, corpus, pool, lambda *_: None)
    assert "cut short" in str(failure.error)

    lines = (SAMPLE / "en.txt").read_text(encoding="utf-8").splitlines()
    tokens = sum(len(publisher("mistral-v3").encode(line, True)) for line in lines)
    first, second = ranked([(each.tokenizer, each.tally.result("", "")) for each in counts], corpus.info)
    assert (first["name"], first["rank"], first["bytes_per_token"]) == (
        "mistral-v3",
        1,
        len("".join(lines).encode()) / tokens,
    )
    assert (second["name"], second["rank"], second["reason"][:5]) == ("words", None, "loses")


def test_transformers_gives_a_word_dictionarys_ids(tmp_path):
    from transformers import PreTrainedTokenizerFast

    dictionary = json.dumps({"tokens": ["the", "<unk>", "a<eos>", "é,"], "special_ids": {"bos": 0, "eos": 1, "unk": 2}})
    (tmp_path / "words.json").write_text(dictionary)
    (exported := tmp_path / "exported.json").write_text(as_word_level(dictionary), encoding="utf-8")
    theirs = PreTrainedTokenizerFast(tokenizer_file=str(exported))
    assert theirs("the <unk> a<eos> é, é")["input_ids"] == [0, 3, 4, 5, 6, 2, 1]

    spaces = [chr(code) for code in range(sys.maxunicode) if chr(code).isspace()]
    text = "the".join([*spaces, " the\u180e", " the\u200b", " the\ufeff", ""])
    assert theirs(text, add_special_tokens=False)["input_ids"] == load(tmp_path / "words.json").encode(text)
