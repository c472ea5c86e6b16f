"""Each file format gives the tokens of the library that defined it."""

import io
import json
import shutil
import zipfile
from itertools import pairwise

import pytest
import regex
import sentencepiece
import tiktoken
import tiktoken.load
import tokenizers
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import decoders, models, normalizers, pre_tokenizers, trainers

from tests import needs
from tests.needs import EXAMPLES
from tokenizers_registry import UserError, load
from tokenizers_registry.engines.ranks import RankEngine
from tokenizers_registry.sources import catalog

from . import invariants
from .publishers import from_sentencepiece, from_tiktoken, from_tokenizers, publisher
from .texts import HARD, texts

LINES = [line for code in ("en", "de", "zh", "hi") for line in (needs.SAMPLE / f"{code}.txt").read_text().splitlines()]


def agrees(tokenizer, reference):
    for text in [*HARD.values(), *LINES[::7]]:
        invariants.check(tokenizer, reference, text)
        invariants.check_explanation(tokenizer, text)


PIPELINES = {
    "byte-level with a prefix space": (None, pre_tokenizers.ByteLevel(add_prefix_space=True), decoders.ByteLevel()),
    "NFKC and Metaspace": (normalizers.NFKC(), pre_tokenizers.Metaspace(), decoders.Metaspace()),
    "lower case without accents": (
        normalizers.Sequence([normalizers.NFD(), normalizers.Lowercase(), normalizers.StripAccents()]),
        pre_tokenizers.Whitespace(),
        None,
    ),
    "Llama 2's": (normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]), None, None),
}
MODELS = {
    "BPE": lambda: (models.BPE(unk_token="<unk>"), trainers.BpeTrainer, {}),
    "BPE that drops": lambda: (models.BPE(), trainers.BpeTrainer, {}),
    "WordPiece": lambda: (models.WordPiece(unk_token="<unk>"), trainers.WordPieceTrainer, {}),
    "Unigram": lambda: (models.Unigram(), trainers.UnigramTrainer, {"unk_token": "<unk>"}),
    "WordLevel": lambda: (models.WordLevel(unk_token="<unk>"), trainers.WordLevelTrainer, {}),
}


@pytest.mark.parametrize("pipeline", PIPELINES)
@pytest.mark.parametrize("model", MODELS)
def test_tokenizer_json_of_any_make(tmp_path, model, pipeline):
    empty, trainer, options = MODELS[model]()
    built = tokenizers.Tokenizer(empty)
    built.normalizer, built.pre_tokenizer, built.decoder = PIPELINES[pipeline]
    built.train_from_iterator(LINES, trainer(vocab_size=900, special_tokens=["<unk>"], show_progress=False, **options))
    built.add_special_tokens([tokenizers.AddedToken("<mask>", lstrip=True)])
    built.add_tokens(["[INST]"])
    built.save(str(tmp_path / "any name"))
    tokenizer, reference = load(tmp_path / "any name"), from_tokenizers(built)
    for text in [*HARD.values(), *LINES[::7]]:
        invariants.check_structure(tokenizer, reference, text)
        words = tokenizer.explain(text)["words"]
        assert [id for word in words for id in word["ids"]] == reference.encode(text, False)
    if not (model == "Unigram" and pipeline.startswith("byte-level")):  # That one says "No replay".
        invariants.check_explanation(tokenizer, LINES[0])


@pytest.mark.parametrize("kind", ["unigram", "bpe"])
@pytest.mark.parametrize("byte_fallback", [False, True])
def test_sentencepiece_model(tmp_path, kind, byte_fallback):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(LINES),
        model_writer=model,
        model_type=kind,
        vocab_size=900,
        hard_vocab_limit=False,
        byte_fallback=byte_fallback,
        minloglevel=2,
    )
    (tmp_path / "mine").write_bytes(model.getvalue())
    reference = from_sentencepiece(sentencepiece.SentencePieceProcessor(model_proto=model.getvalue()))
    agrees(load(tmp_path / "mine"), reference)
    given(texts)(lambda text: invariants.check(load(tmp_path / "mine"), reference, text))()


@pytest.mark.parametrize("name", ["mistral-tekken", "mistral-v3", "llama-3", "cl100k_base"])
def test_a_known_file_is_recognised_under_any_name(tmp_path, name):
    shutil.copy(needs.tokenizer(name).source.path, tmp_path / "download")
    agrees(load(tmp_path / "download"), publisher(name))


@pytest.mark.parametrize("names", [("encoder.json", "vocab.bpe"), ("vocab.json", "merges.txt")])
def test_gpt2_pair_as_a_folder_or_either_file(tmp_path, names):
    model = json.loads((needs.tokenizer("gpt2").source.path / "tokenizer.json").read_text())["model"]
    (tmp_path / names[0]).write_text(json.dumps(model["vocab"]))
    merges = [merge if isinstance(merge, str) else " ".join(merge) for merge in model["merges"]]
    (tmp_path / names[1]).write_text("\n".join(["#version: 0.2", *merges]))
    for path in (tmp_path / name for name in names):
        assert load(path).encode("hello world") == [31373, 995]
    agrees(load(tmp_path), publisher("gpt2"))


@pytest.mark.parametrize("name", ["bert-base-cased", "bert-base-uncased"])
def test_vocab_txt_alone_tells_its_case(tmp_path, name):
    tokenizers.Tokenizer.from_file(str(needs.tokenizer(name).source.path / "tokenizer.json")).model.save(str(tmp_path))
    agrees(load(tmp_path / "vocab.txt"), publisher(name))


@pytest.mark.parametrize(
    ("options", "text", "pieces"),
    [
        ({}, "The é中中 cats!", ["The", "é", "中", "中", "cat", "##s", "!"]),
        ({"lowercase": True}, "The é", ["the", "e"]),
        ({"lowercase": True, "strip_accents": False}, "The é", ["the", "é"]),
        ({"chinese_chars": False}, "中中", ["中", "##中"]),
        ({"basic_tokenize": False}, "cat! !", ["[UNK]", "!"]),
        ({"prefix": "@@"}, "cats", ["cat", "@@s"]),
        ({"max_word_chars": 3}, "cat cats", ["cat", "[UNK]"]),
        ({"unk": "<?>"}, "dog", ["<?>"]),
        ({"mask": "<?>"}, "cat<?>", ["cat", "<?>"]),
    ],
)
def test_wordpiece_options(tmp_path, options, text, pieces):
    entries = ["[UNK]", "[CLS]", "[SEP]", "<?>", "The", "the", "é", "e", "中", "##中", "cat", "##s", "@@s", "!"]
    (tmp_path / "vocab.txt").write_text("\n".join(entries))
    assert load(tmp_path, **options).encode(text) == list(map(entries.index, pieces))


def test_a_config_beside_vocab_txt_decides_the_case(tmp_path):
    (tmp_path / "vocab.txt").write_text("[UNK]\nThe\nthe\n")
    (tmp_path / "tokenizer_config.json").write_text('{"do_lower_case": true}')
    assert load(tmp_path / "vocab.txt").encode("The") == [2]


@pytest.mark.parametrize("pattern", ["cl100k_base", r"\S+|\s"])
def test_an_unknown_rank_file_needs_a_pattern(monkeypatch, pattern):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    path = EXAMPLES / "ranks.tiktoken"
    with pytest.raises(UserError, match="Set pattern"):
        load(path)
    spelled = catalog.entries()[pattern].options["pattern"] if pattern in catalog.entries() else pattern
    ranks = tiktoken.load.load_tiktoken_bpe(str(path))
    encoding = tiktoken.Encoding("toy", pat_str=spelled, mergeable_ranks=ranks, special_tokens={})
    agrees(load(path, pattern=pattern), from_tiktoken(encoding))


@settings(max_examples=25)
@given(texts | st.sampled_from(LINES))
def test_a_first_text_needs_only_its_own_entries(text):
    fresh = RankEngine(load("llama-3").engine.ranks, catalog.entries()["llama-3"].options["pattern"], {})
    assert fresh.encode(text, True).tolist() == publisher("llama-3").encode(text, True)
    assert "_encoding" not in vars(fresh) or not text


def merged_by_the_book(text, pattern, merges):
    """Apply each merge in turn, left to right, to each match of the pattern."""
    found = []
    for chunk in regex.findall(pattern, text) if pattern else [text]:
        ids = list(chunk.encode())
        for new, pair in enumerate(merges, 256):
            while pair in pairwise(ids):
                at = list(pairwise(ids)).index(pair)
                ids[at : at + 2] = [new]
        found += ids
    return found


@pytest.mark.parametrize("name", ["minbpe.model", "xsbpe.model"])
@given(text=texts | st.sampled_from(LINES))
def test_home_trained_bpe(name, text):
    _, pattern, specials, *rest = (EXAMPLES / name).read_text().splitlines()
    merges = [tuple(map(int, line.split())) for line in rest[int(specials) :]]
    assert load(EXAMPLES / name).encode(text, plain_special=True) == merged_by_the_book(text, pattern, merges)


@settings(max_examples=200)
@given(st.data())
def test_any_merges_run_exactly_on_the_compiled_engine(tmp_path_factory, data):
    merges = []
    for count in range(data.draw(st.integers(1, 10))):
        ids = st.sampled_from([97, 98, *range(256, 256 + count)])
        merges.append(data.draw(st.tuples(ids, ids).filter(lambda pair: pair not in merges)))
    path = tmp_path_factory.mktemp("merges") / "toy.model"
    path.write_text("minbpe v1\n\n0\n" + "".join(f"{left} {right}\n" for left, right in merges))
    text = data.draw(st.text("ab", max_size=24))
    assert load(path).encode(text) == merged_by_the_book(text, "", merges)


def test_a_real_xsbpe_model():
    tokenizer = load(needs.need_mirror() / "tokenizers" / "dune-20256.model")
    assert tokenizer.encode("The desert wind carried sand across the basin.") == [332, 1451, 3250, 1789, 7757, 8773, 46]
    assert tokenizer.encode("naïve 😀") == [8523, 195, 175, 325, 240, 159, 152, 128]


def test_word_dictionary(tmp_path):
    for tokenizer in (load(EXAMPLES / "words.json"), load(EXAMPLES / "words.txt", format="words")):
        assert tokenizer.encode(" the\tcat flew\n") == [3, 5, 2]
        assert tokenizer.encode("the", add_special=True) == [0, 3, 1]
        assert tokenizer.vocab_size == 15
        invariants.check_explanation(tokenizer, "the cat flew")
    assert load(EXAMPLES / "words.json").engine.blocked_ids == {0, 1, 2, 14}

    (tmp_path / "bare.json").write_text('{"tokens": ["the", "cat"]}')
    result = load(tmp_path / "bare.json").tokenize("the dog cat")
    assert result.ids == [0, 1]
    assert [(segment.text, segment.tokens) for segment in result.segments] == [
        ("the", [0]),
        (" dog ", []),
        ("cat", [1]),
    ]


def test_a_repository_with_no_tokenizer_json():
    from transformers import AutoTokenizer

    needs.need_hub()
    tokenizer = load("facebook/wav2vec2-base-960h")
    reference = AutoTokenizer.from_pretrained(tokenizer.source.path)
    for text in ["HELLO WORLD", "IT'S  A é B ", *HARD.values()]:
        result = tokenizer.tokenize(text)
        assert result.ids == reference.encode(text, add_special_tokens=False)
        assert "".join(segment.text for segment in result.segments) == text
    assert [(token.start, token.end) for token in tokenizer.tokenize("HI YO").tokens] == list(pairwise(range(6)))


def test_padding_and_truncation_in_the_file_are_switched_off():
    needs.need_hub()
    tokenizer = load("sentence-transformers/all-MiniLM-L6-v2")
    assert (tokenizer.count("word"), tokenizer.count("word " * 300)) == (1, 300)


def test_added_tokens_that_only_the_config_lists(tmp_path):
    shutil.copy(EXAMPLES / "tokenizer.json", tmp_path)
    added = {"320": {"content": "<think>", "special": True}}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps({"added_tokens_decoder": added}))
    assert load(tmp_path).encode("<think>") == [320]


SAVED = [
    ("tokenizer.json", {}),
    ("gpt2-pair", {}),
    ("wordpiece", {}),
    ("ranks.tiktoken", {"pattern": "gpt2"}),
    ("minbpe.model", {}),
    ("xsbpe.model", {}),
    ("words.json", {}),
    ("words.txt", {"format": "words"}),
]
SAVINGS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "a last line of spaces": lambda text: (text + "  \n").encode(),
    "spaces at line ends": lambda text: text.replace("\n", "  \n").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(("name", "options"), SAVED)
def test_how_a_file_was_saved_changes_nothing(tmp_path, name, options, saving):
    original = EXAMPLES / name
    for path in original.iterdir() if original.is_dir() else [original]:
        (tmp_path / path.name).write_bytes(SAVINGS[saving](path.read_text(encoding="utf-8")))
    saved, clean = load(tmp_path, **options), load(original, **options)
    assert saved.vocab_size == clean.vocab_size
    assert saved.encode(" ".join(LINES) + " secret") == clean.encode(" ".join(LINES) + " secret")


def test_a_zip_of_a_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "mine.zip", "w") as archive:
        for path in (EXAMPLES / "gpt2-pair").iterdir():
            archive.write(path, f"model/{path.name}")
        archive.writestr("__MACOSX/model/._vocab.json", "\0")
    reference = tokenizers.Tokenizer.from_file(str(EXAMPLES / "tokenizer.json"))
    assert load(tmp_path / "mine.zip").encode(LINES[0]) == reference.encode(LINES[0]).ids


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bad_byte_is_reported_at_its_line(tmp_path, encoding):
    (tmp_path / "words.txt").write_bytes("a\nb\n".encode(encoding) + b"\xff")
    with pytest.raises(ValueError, match="line 3"):
        load(tmp_path / "words.txt", format="words")
