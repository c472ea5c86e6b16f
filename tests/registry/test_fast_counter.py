"""gigatoken counts only where it gives the publishers' tokens."""

import base64
import itertools
import json
import random
from collections import Counter
from functools import cache

import pytest
import tiktoken
import tokenizers

import tokenloupe
from tokenizers_registry import load
from tokenizers_registry.engines import DisagreementError, FastCounter, count_tokens, counting
from tokenizers_registry.engines.fast_counter import counter, recipes
from tokenizers_registry.engines.patterns import for_tokenizers
from tokenizers_registry.text import Joined
from tokenizers_registry.text.pieces import to_alphabet

from .. import needs
from .publishers import publisher

pytest.importorskip("gigatoken")

BYTES = [bytes([byte]) for byte in range(256)]
# With these entries, tokens show where the words end: a probe joins its neighbour unless the pattern parts them.
PROBES = [bytes([byte]) for byte in "aA1!' \n/中".encode()]
PAIRS = list(dict.fromkeys(pair for probe in PROBES for byte in BYTES for pair in [(probe, byte), (byte, probe)]))
SCHEMES = [pytest.param(regexes, id=f"{name}-{at}") for at, (regexes, name) in enumerate(recipes._schemes().items())]


@cache
def around_every_character():
    """Ideographs, syllables and private use come in long uniform runs, so a few stand for each."""
    runs = [*range(0x3410, 0x9F90), *range(0xAC10, 0xD790), *range(0xE010, 0xF8F0), *range(0x20010, 0x110000)]
    points = sorted({*range(0x20010)} - {*runs, *range(0xD800, 0xE000)} | {*runs[::997]})
    return ["a_a A_Aa 1_1 !_! 中_中 a'_a \n_  _ ".replace("_", chr(point)) for point in points]


def mixtures():
    parts = ["a", "A", "1", "!", "'", "s", "LL", " ", "\n", "\r", "/", "中", "\u0301", "\t", "\xa0", "ǅ", "あ", "\x04"]
    yield from map("".join, itertools.product(parts, repeat=3))
    chance = random.Random(0)
    for _ in range(1200):  # Long ones too, because gigatoken scans 64 bytes at a time.
        yield "".join(part * chance.choice([1, 1, 1, 2, 7, 70]) for part in chance.choices(parts, k=12))


def with_tiktoken(folder, regex):
    ranks = {piece: rank for rank, piece in enumerate([*BYTES, *(left + right for left, right in PAIRS)])}
    lines = (f"{base64.b64encode(piece).decode()} {rank}\n" for piece, rank in ranks.items())
    (folder / "ranks.tiktoken").write_text("".join(lines))
    encoding = tiktoken.Encoding("probe", pat_str=regex, mergeable_ranks=ranks, special_tokens={})
    return load(folder / "ranks.tiktoken", pattern=regex), lambda texts: map(encoding.encode_ordinary, texts)


def with_tokenizers(folder, regexes):
    spellings = map(to_alphabet, [*BYTES, *(left + right for left, right in PAIRS)])
    merges = [(to_alphabet(left), to_alphabet(right)) for left, right in PAIRS]
    own = tokenizers.Tokenizer(tokenizers.models.BPE({entry: id for id, entry in enumerate(spellings)}, merges))
    stages = tokenizers.pre_tokenizers
    splits = [stages.Split(tokenizers.Regex(regex), "isolated") for regex in regexes]
    own.pre_tokenizer = stages.Sequence([*splits, stages.ByteLevel(add_prefix_space=False, use_regex=False)])
    own.decoder = tokenizers.decoders.ByteLevel()
    own.save(str(folder / "tokenizer.json"))
    return load(folder / "tokenizer.json"), lambda texts: (each.ids for each in own.encode_batch_fast(texts))


def counted(tokenizer, texts):
    """The fast counter's frequencies, and the texts that it took."""
    count = FastCounter.of(tokenizer.engine).count(Joined(texts))
    left = set(count.left)
    return Counter(dict(enumerate(count.frequencies.tolist()))), [text for text in texts if text not in left]


@pytest.mark.parametrize("regexes", SCHEMES)
def test_each_pattern_splits_as_the_publishers_engines_do(tmp_path, regexes):
    # All patterns draw on one table of classes. Two of them use every class between them, and get every character.
    step = 1 if recipes._schemes()[regexes] in {"o200k", "deepseek_v3"} else 23
    texts = [*around_every_character()[::step], *mixtures()]
    engines = []
    if recipes._schemes()[regexes] not in {"qwen35", "deepseek_v3"}:  # Those come only as a tokenizer.json.
        engines.append(with_tiktoken(tmp_path, *regexes))
    if all(regex == for_tokenizers(regex) for regex in regexes) and "&&" not in regexes[0]:
        engines.append(with_tokenizers(tmp_path, regexes))
    for tokenizer, encode in engines:
        frequencies, taken = counted(tokenizer, texts)
        assert len(taken) > 7000 + 30_000 // step
        assert frequencies == Counter(itertools.chain.from_iterable(encode(taken)))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("llama-3", "newer than Unicode 13: \U0001fae0"),
        ("llama-3", "the separator: \x1e"),
        ("llama-3", "a" * 30_000),
        ("mistral-v3", "a word marker: ▁"),
        ("mistral-v3", " entries of one score"),
    ],
    ids=lambda value: value[:20],
)
def test_a_text_that_it_could_get_wrong_is_left_to_the_engine(name, text):
    assert counted(load(name), ["plain text", text])[1] == ["plain text"]


def test_an_unknown_pipeline_has_no_counter(tmp_path):
    tokenizer, _ = with_tokenizers(tmp_path, [r"\p{N}"])
    assert FastCounter.of(tokenizer.engine) is None
    with_tokenizers(tmp_path, [recipes.patterns.QWEN_3_5])
    file = json.loads((tmp_path / "tokenizer.json").read_bytes())
    (tmp_path / "tokenizer.json").write_text(json.dumps(file | {"normalizer": {"type": "Lowercase"}}))
    assert FastCounter.of(load(tmp_path / "tokenizer.json").engine) is None


def test_the_sample_catches_a_counter_that_is_wrong(tmp_path, monkeypatch):
    monkeypatch.setattr(recipes, "_schemes", lambda: {(recipes.patterns.GPT2,): "o200k"})
    tokenizer, _ = with_tiktoken(tmp_path, recipes.patterns.GPT2)
    with pytest.raises(DisagreementError):
        counted(tokenizer, ["aA 1111"])


def test_it_is_built_afresh_to_keep_memory_flat(tmp_path, monkeypatch):
    monkeypatch.setattr(counter, "CHARACTERS_PER_BUILD", 10)
    fast = FastCounter.of(with_tiktoken(tmp_path, recipes.patterns.GPT2)[0].engine)
    first, built = fast.count(Joined(["a text of some length"])), fast._tokenizer
    assert fast.count(Joined(["a text of some length"])).frequencies.tolist() == first.frequencies.tolist()
    assert fast._tokenizer is not built


@pytest.mark.parametrize("name", ["gpt2", "roberta", "qwen3", "deepseek-v3"])
def test_a_long_text_is_counted_in_passages_as_the_publisher_counts_it(name, monkeypatch):
    engine = needs.tokenizer(name).engine
    monkeypatch.setattr(counter, "_CHARACTERS_PER_ID", 0)
    monkeypatch.setattr(counting, "_PASSAGE", 7)
    monkeypatch.setattr(engine, "encode_in_parts", None)  # Counting on the engine alone would fail.
    prose = "\n".join(path.read_text(encoding="utf-8") for path in sorted(needs.SAMPLE.glob("*.txt")))
    refused = "a<think>b <mask> <|endoftext|>\x1e \U0001fae9 cafe\u0301 1234567,\r\n\r\n  it's"
    for text in (prose + refused * 5 + prose[:500], "\x1e"):
        assert count_tokens(engine, text) == (len(publisher(name).encode(text, True)), 0)


@pytest.mark.parametrize("disagrees", [False, True])
def test_a_folders_files_are_counted_together_as_the_publisher_counts_each(tmp_path, monkeypatch, disagrees):
    texts = {path.name: path.read_text(encoding="utf-8") for path in needs.SAMPLE.glob("*.txt")}
    texts |= {"empty.txt": "", "refused.txt": "a\x1eb <|endoftext|>"}
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode())
    (tmp_path / "binary.bin").write_bytes(b"\x00\x01\xff" * 9)
    tokenizer, built, build, encode = needs.tokenizer("gpt2"), [], FastCounter.of, FastCounter._encode
    monkeypatch.setattr(counter, "_CHARACTERS_PER_ID", sum(map(len, texts.values())) * 0.9 / tokenizer.vocab_size)
    monkeypatch.setattr(FastCounter, "of", lambda engine: built.append(1) or build(engine))
    monkeypatch.setattr(FastCounter, "_encode", lambda self, joined: encode(self, joined)[disagrees:])
    with pytest.warns(UserWarning, match="Skipped 1 binary file"):
        (row,) = tokenloupe.count(paths=tmp_path, tokenizers=tokenizer)
    expected = {str(tmp_path / name): len(publisher("gpt2").encode(text, True)) for name, text in texts.items()}
    assert ({file["path"]: file["tokens"] for file in row["files"]}, built) == (expected, [1])


def test_a_long_text_is_counted_again_on_the_engine_after_a_disagreement(monkeypatch):
    monkeypatch.setattr(counter, "_CHARACTERS_PER_ID", 0)
    encode = FastCounter._encode
    monkeypatch.setattr(FastCounter, "_encode", lambda self, joined: encode(self, joined)[1:])
    text = "The morning train was late again. " * 200
    assert count_tokens(needs.tokenizer("gpt2").engine, text).tokens == len(publisher("gpt2").encode(text, True))
