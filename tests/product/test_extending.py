"""What `extend` promises of any base, and what it refuses."""

import json
import re
import shutil
import warnings
from functools import cache
from itertools import permutations

import pytest
import sentencepiece
import tokenizers
from hypothesis import example, given
from hypothesis import strategies as st

import tokenloupe
from tests.needs import EXAMPLES, SAMPLE, SCRATCH
from tests.registry.publishers import from_tokenizers, publisher
from tests.registry.texts import HARD, texts
from tests.terminal import run
from tokenizers_registry import UserError, load
from tokenizers_registry.formats import learnt_from
from tokenloupe.corpora import open_corpus
from tokenloupe.training.holdout import split_held_out
from tokenloupe.training.learning import learn

pytestmark = pytest.mark.xdist_group("transformers")
CORPORA = ["sample/hi", "sample/th", "sample/ko", "sample/ru"]
DOCUMENTS = list(split_held_out([open_corpus(name) for name in CORPORA]))
HELD_OUT = [document for document, is_held_out in DOCUMENTS if is_held_out]
TEMPLATE = "{% for m in messages %}<|start|>{{ m.content }}{{ eos_token }}{% endfor %}"
ADDED = 120
mixed_texts = st.lists(
    texts | st.sampled_from([word for text, _ in DOCUMENTS for word in text.split()]), max_size=4
).map(" ".join)


@cache
def model_folder():
    """A base whose special tokens follow its model's vocabulary, as Qwen's do."""
    base = tokenizers.ByteLevelBPETokenizer()
    base.train([str(SAMPLE / "en.txt"), str(SAMPLE / "hi.txt")], vocab_size=330, show_progress=False)
    base.add_special_tokens(["<|start|>", "<|end|>"])
    (folder := SCRATCH / "base-model").mkdir()
    base.save(str(folder / "tokenizer.json"))
    config = {
        "tokenizer_class": "Qwen2Tokenizer",
        "eos_token": "<|end|>",
        "model_max_length": 77,
        "chat_template": TEMPLATE,
    }
    (folder / "tokenizer_config.json").write_text(json.dumps(config))
    return folder


@cache
def extended(name):
    """The base's own library, the result's folder, the report and the warnings."""
    own = from_tokenizers(tokenizers.Tokenizer.from_file(str(model_folder() / "tokenizer.json")))
    base, spec = (own, model_folder()) if name == "folder" else (publisher(name), name)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        report = tokenloupe.extend(spec, CORPORA, ADDED, folder := SCRATCH / f"extended-{name}", special=["<|mine|>"])
    return base, folder, report, " ".join(str(each.message) for each in caught)


@cache
def library(name):
    return tokenizers.Tokenizer.from_file(str(extended(name)[1] / "tokenizer.json"))


BASES = pytest.mark.parametrize("name", ["folder", "mistral-v3", "llama-3"])


@BASES
def test_every_id_keeps_its_meaning(name):
    base, folder, report, _ = extended(name)
    assert (report["added"], report["vocab_size"]) == (ADDED, base.size + ADDED + 1)
    old, new, ids = load(model_folder() if name == "folder" else name), load(folder), range(base.size)
    assert new.engine.pieces(ids) == old.engine.pieces(ids)
    assert old.engine.special_ids < new.engine.special_ids
    assert library(name).token_to_id("<|mine|>") == base.size + ADDED
    assert library(name).encode("").ids == old.encode("", add_special=True)


@BASES
def test_a_text_is_the_bases_tokens_joined_so_it_is_no_longer_and_as_lossless(name):
    base, folder, _, _ = extended(name)
    origins = {each["id"]: each["from"] for each in json.loads((folder / "new_tokens.json").read_bytes())}
    ours = from_tokenizers(library(name))

    @given(mixed_texts)
    @example(HARD["special tokens"])
    @example(HARD["white space"])
    def holds(text):
        before, after = base.encode(text, True), ours.encode(text, True)
        assert [part for id in after for part in origins.get(id, [id])] == before
        assert len(after) <= len(before)
        if base.decode(before) == text:
            assert ours.decode(after) == text

    holds()


@BASES
def test_every_new_token_is_what_its_own_text_merges_into(name):
    base, folder, _, _ = extended(name)
    model = json.loads((folder / "tokenizer.json").read_bytes())["model"]
    merging = tokenizers.models.BPE(model["vocab"], list(map(tuple, model["merges"])))
    for id in range(base.size, base.size + ADDED):
        assert [token.id for token in merging.tokenize(merging.id_to_token(id))] == [id]


@BASES
def test_the_report_is_of_the_held_out_text(name):
    base, folder, report, _ = extended(name)
    origins = {each["id"]: each["from"] for each in json.loads((folder / "new_tokens.json").read_bytes())}
    ids = [id for text in HELD_OUT for id in library(name).encode(text, add_special_tokens=False).ids]
    assert report["before"] == sum(len(base.encode(text, True)) for text in HELD_OUT) == report["curve"][0]["tokens"]
    assert report["before"] >= report["after"] == len(ids) == report["curve"][-1]["tokens"]
    uses = sorted(filter(None, map(ids.count, origins)), reverse=True)
    assert [each["uses"] for each in report["most_used"]] == uses[:60]
    assert uses or name == "llama-3"  # It knows these languages too well to gain from so few sentences.
    english = (SAMPLE / "en.txt").read_text(encoding="utf-8").splitlines()
    assert report["others"][0]["before"] == sum(len(base.encode(line, True)) for line in english)


def test_a_sentence_piece_base_gets_a_model_file_with_the_same_ids():
    theirs = sentencepiece.SentencePieceProcessor(str(extended("mistral-v3")[1] / "tokenizer.model"))
    ours = from_tokenizers(library("mistral-v3"))
    assert (theirs.vocab_size(), theirs.bos_id(), theirs.eos_id()) == (library("mistral-v3").get_vocab_size(), 1, 2)
    assert not (extended("folder")[1] / "tokenizer.model").exists()

    @given(mixed_texts)
    @example(HARD["special tokens"])
    @example(HARD["white space"])
    def holds(text):
        assert theirs.encode(text) == ours.encode(text, True)

    holds()


def test_a_second_round_lists_the_first_and_names_roles(tmp_path):
    from transformers import AutoTokenizer

    base, first, _, _ = extended("folder")
    shutil.copytree(first, saved := tmp_path / "saved")
    config = json.loads((saved / "tokenizer_config.json").read_bytes())
    config["extra_special_tokens"] = config.pop("additional_special_tokens")  # As transformers 5 saves it.
    (saved / "tokenizer_config.json").write_text(json.dumps(config))
    report = tokenloupe.extend(saved, ["sample/hi", "sample/ja"], 50, out := tmp_path / "out", special=["[PAD]", "<s>"])

    listed = json.loads((out / "new_tokens.json").read_bytes())
    assert [token["id"] for token in listed] == list(range(base.size, report["vocab_size"]))
    assert all(base.decode(token["from"]) == load(out).decode([token["id"]]) for token in listed)
    assert max(id for token in listed for id in token["from"]) < base.size
    assert learnt_from(load(out).source) == {open_corpus(name).key for name in [*CORPORA, "sample/ja"]}

    theirs = AutoTokenizer.from_pretrained(out)
    assert (theirs.pad_token, theirs.bos_token, theirs.eos_token) == ("[PAD]", "<s>", "<|end|>")
    assert theirs(["a", "a a"], padding=True)["input_ids"][0][-1] == report["vocab_size"] - 2
    # transformers 4 returns token_type_ids without the first, and cannot read the second as a list.
    config = json.loads((out / "tokenizer_config.json").read_bytes())
    assert config["model_input_names"] == ["input_ids", "attention_mask"]
    assert ("extra_special_tokens" in config, config["additional_special_tokens"]) == (False, ["<|mine|>"])

    (saved / "new_tokens.json").write_text('[{"id": 5, "piece": "other", "from": [1]}]')
    with pytest.raises(UserError, match="describes another tokenizer"):
        tokenloupe.extend(saved, "sample/ja", 50, tmp_path / "refused")


def test_the_curve_is_that_of_a_smaller_extension(tmp_path):
    """SentencePiece's is the hard case: new characters come between the merges."""
    size, tokens = extended("mistral-v3")[2]["curve"][-8].values()
    with pytest.warns(UserWarning, match="no chat template file"):
        assert tokenloupe.extend("mistral-v3", CORPORA, size, tmp_path)["after"] == tokens


def test_a_pattern_that_cuts_words_at_their_marks_is_named_as_the_limit(tmp_path):
    lines = map(" ".join, permutations(["नमस्ते", "दुनिया", "किताबें", "हिन्दी"]))
    (corpus := tmp_path / "a.txt").write_text("\n".join(lines), encoding="utf-8")
    errors = run("extend", "-t", model_folder(), "-c", corpus, "--add", 100, "-o", tmp_path / "out", "--json").errors
    assert re.search(r"limits the gain.* “o200k” makes 8 words.*% in code.* add --pattern o200k", errors)
    assert extended("folder")[3] == ""


def test_transformers_has_the_template_the_settings_and_a_new_pattern(tmp_path):
    from transformers import AutoTokenizer

    ran = run(
        "extend", "-t", model_folder(), "-c", "sample/hi", "--add", 5000, "-o", tmp_path, "--pattern", "o200k", "--json"
    )
    assert f"fills only {ran.json['added']:,} of the 5,000" in ran.errors
    assert "the new split pattern changes" in ran.errors
    theirs = AutoTokenizer.from_pretrained(tmp_path)
    assert (theirs.model_max_length, theirs.eos_token_id, theirs.chat_template) == (77, 331, TEMPLATE)
    assert theirs.apply_chat_template([{"role": "user", "content": "a"}])["input_ids"] == [330, 64, 331]
    first = (SAMPLE / "hi.txt").read_text(encoding="utf-8").splitlines()[0]
    assert len(theirs.encode(first)) <= len(first.split()) + 2


def test_a_merge_that_spells_an_entry_of_the_base_is_dropped_with_those_on_top():
    vocabulary = {spelling: id for id, spelling in enumerate(["a", "b", "c", "d", "ab"])}
    tokens = learn(tokenizers.models.BPE(vocabulary, []), vocabulary, {"abc": 9, "ab": 1, "cd": 2}, 5)
    assert [token.spelling for token in tokens] == ["cd"]


@pytest.mark.parametrize(
    ("base", "options", "message"),
    [
        (EXAMPLES / "wordpiece", {}, "cannot be extended. It is a WordPiece tokenizer, which has no merges"),
        ("mistral-v1", {"pattern": "o200k"}, "is a SentencePiece BPE, so it takes no split pattern"),
        ("mistral-v1", {"special": "<s>"}, "in the vocabulary already, as id 1"),
        ("llama-3", {"add": 0}, "from 1 to 500,000"),
        ("llama-3", {"add": 500_001}, "from 1 to 500,000"),
        ("llama-3", {"pattern": "o20k"}, "There is no pattern 'o20k'"),
        ("llama-3", {"pattern": "(a"}, "not a valid regex"),
    ],
)
def test_what_is_refused_writes_nothing(tmp_path, base, options, message):
    with pytest.raises(UserError, match=message):
        tokenloupe.extend(base, "sample/en", output=tmp_path / "out", **{"add": 10} | options)
    assert not list(tmp_path.iterdir())


def test_neither_the_base_nor_another_folder_is_written_into(tmp_path):
    shutil.copytree(model_folder(), base := tmp_path / "base")
    with pytest.raises(UserError, match="would be overwritten"):
        tokenloupe.extend(base, "sample/en", 10, base, force=True)
    with pytest.raises(UserError, match=r"is not empty: it holds base.*force=True"):
        tokenloupe.extend(base, "sample/en", 10, tmp_path)
