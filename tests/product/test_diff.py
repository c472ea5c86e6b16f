"""`diff` finds each fault that a conversion may bring in, at its stage and with a shortest text, and invents none."""

import json
from functools import cache
from itertools import count

import pytest
import tokenizers

from tests import needs
from tests.gguf_format import writing
from tests.terminal import run
from tokenizers_registry import UserError
from tokenloupe import diff

NO_ENTRIES = {"only_first": 0, "only_second": 0, "other_id": 0}


@cache
def _trained():
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE())
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = tokenizers.decoders.ByteLevel()
    trainer = tokenizers.trainers.BpeTrainer(vocab_size=900, initial_alphabet=writing.BYTES, show_progress=False)
    texts = [(needs.SAMPLE / f"{name}.txt").read_text(encoding="utf-8") for name in ("en", "zh")]
    tokenizer.train_from_iterator([*texts, "2024 1234 " * 50], trainer)
    tokenizer.add_special_tokens(["<|end|>", "<|user|>"])
    return tokenizer.to_str()


@pytest.fixture
def variant(tmp_path):
    """Saves the tokenizer after some changes to its JSON, and gives its folder."""
    numbers = count()

    def save(*changes, **config):
        data = json.loads(_trained())
        for change in changes:
            change(data)
        (folder := tmp_path / f"v{next(numbers)}").mkdir()
        (folder / "tokenizer.json").write_text(json.dumps(data))
        (folder / "tokenizer_config.json").write_text(json.dumps(config))
        return folder

    return save


def swap_ids(data):
    vocabulary = data["model"]["vocab"]
    vocabulary["Ġthe"], vocabulary["ing"] = vocabulary["ing"], vocabulary["Ġthe"]


def lose_merge(left, right):
    return lambda data: data["model"]["merges"].remove([left, right])


def split_by(pattern):
    def change(data):
        split = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}
        data["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": [split, data["pre_tokenizer"]]}

    return change


def normalize(name):
    return lambda data: data.update(normalizer={"type": name})


def lose_special(data):
    data["added_tokens"].pop()


def add_prefix_space(data):
    data["pre_tokenizer"]["add_prefix_space"] = True


def swallow_spaces(data):
    data["added_tokens"][0]["lstrip"] = True


def take_words_whole(data):
    data["model"]["ignore_merges"] = True


def check_examples(report, first, second):
    """The ids are the library's own, they differ, and no character of a text can go."""
    pair = [tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json")) for folder in (first, second)]
    assert report["examples"]
    for example in report["examples"]:
        text = example["text"]
        assert [each.encode(text).ids for each in pair] == [example["first"], example["second"]]
        assert example["first"] != example["second"]
        for shorter in (text[:place] + text[place + 1 :] for place in range(len(text))):
            assert pair[0].encode(shorter).ids == pair[1].encode(shorter).ids, example


@pytest.mark.parametrize(
    ("change", "stage", "cause", "texts", "entries"),
    [
        (swap_ids, "ids", "the same tokens have other ids", ["ing", " the"], {"other_id": 2}),
        (lose_merge("Ġ", "t"), "model", "merges or scores differ", [" t"], {}),
        (split_by(r"\p{N}{1,3}(?=\p{N})"), "split", "only v1 splits between", None, {}),
        (normalize("NFC"), "normalizer", "only v1 applies NFC", None, {}),
        (normalize("Lowercase"), "normalizer", "only v1 lowercases", ["A"], {}),
        (lose_special, "special", "only v0 takes the text as a special", ["<|user|>"], {"only_first": 1}),
        (swallow_spaces, "special", "white space beside a special", [" <|end|>"], {}),
        (add_prefix_space, "split", "only v1 puts a space in front", None, {}),
    ],
    ids=["swapped ids", "lost merge", "digits", "NFC", "lowercase", "lost special", "lstrip", "prefix space"],
)
def test_a_fault_is_found_and_named(change, stage, cause, texts, entries, variant):
    first, second = variant(), variant(change)
    report = diff(first, second)
    assert (report["same"], report["entries"]) == (False, NO_ENTRIES | entries)
    assert 0 < report["texts"]["differing"] < report["texts"]["tried"]
    assert all(example["stage"] == stage and cause in example["cause"] for example in report["examples"]), report
    assert cause in report["verdict"]
    assert [example["text"] for example in report["examples"]] == texts if texts else len(report["examples"]) <= 2
    check_examples(report, first, second)


def test_every_lost_merge_is_found_also_where_words_are_taken_whole(variant):
    """Among them are merges of parts of characters, whose entries have no text of their own."""
    whole = variant(take_words_whole)
    for left, right in json.loads(_trained())["model"]["merges"][5::60]:
        if not (left + right).removeprefix("Ġ").isdigit():
            report = diff(whole, variant(take_words_whole, lose_merge(left, right)))
            assert {example["stage"] for example in report["examples"]} == {"model"}, (left, right)


def test_several_faults_are_told_apart(variant):
    first, second = variant(), variant(swap_ids, normalize("NFC"), lose_special, lose_merge("Ġ", "a"))
    report = diff(first, second)
    assert [example["stage"] for example in report["examples"]] == ["special", "normalizer", "model", "ids", "ids"]
    counts = {example["cause"]: example["count"] for example in report["examples"]}
    assert sum(counts.values()) + report["texts"]["unsorted"] == report["texts"]["differing"]
    check_examples(report, first, second)


@pytest.mark.parametrize(
    ("change", "stage"), [(normalize("Lowercase"), "normalizer"), (split_by(r"\p{Lu}"), "split")], ids=["case", "split"]
)
def test_a_cause_with_many_texts_hides_no_other(change, stage, variant):
    capitals = [letter for letter in map(chr, range(0x100, 0x600)) if letter.isupper() and letter != letter.lower()]

    def add_short_entries(data):
        """Each takes a trace of its own, and is shorter than the text that shows the lost merge."""
        spell = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False).pre_tokenize_str
        data["model"]["ignore_merges"], data["added_tokens"] = True, []
        for letter in capitals:
            data["model"]["vocab"].setdefault(spell(f" {letter}")[0][0], len(data["model"]["vocab"]))

    report = diff(variant(add_short_entries), variant(add_short_entries, change, lose_merge("in", "g")))
    assert report["texts"]["unsorted"] > 0
    assert {example["stage"] for example in report["examples"]} == {stage, "model"}


def test_a_corpus_finds_what_the_built_in_texts_do_not(variant, tmp_path):
    def replace_a_name(data):
        data["normalizer"] = {"type": "Replace", "pattern": {"String": "Zyxx"}, "content": "Z"}

    first, second = variant(), variant(replace_a_name)
    without = diff(first, second)
    assert without["same"]
    assert f"on the {without['texts']['tried']:,} texts tried" in without["verdict"]

    (corpus := tmp_path / "mine.txt").write_text("plain\n" + "much text " * 5000 + "Zyxx" + " and more" * 5000)
    report = diff(first, second, corpus)
    assert report["texts"] == {"tried": without["texts"]["tried"] + 2, "differing": 1, "unsorted": 0}
    assert [(example["text"], example["stage"]) for example in report["examples"]] == [("Zyxx", "normalizer")]
    corpus.write_text("")
    with pytest.raises(UserError, match="has no text"):
        diff(first, second, corpus)


def add_bos(data):
    processor = tokenizers.processors.TemplateProcessing("<|end|> $0", special_tokens=[("<|end|>", 900)])
    data["post_processor"] = json.loads(processor.__getstate__())


def not_special(data):
    data["added_tokens"][1]["special"] = False


@pytest.mark.parametrize(
    ("changes", "config", "name", "second"),
    [
        ([add_bos], {}, "added BOS", "<|end|> (900)"),
        ([not_special], {}, "special tokens", "1 in all"),
        ([], {"chat_template": None}, "chat template", "none"),
        ([], {"chat_template": "{{ eos_token }}!"}, "chat template", "{{ eos_token }}!"),
        ([], {"eos_token": "<|user|>"}, "chat template", "eos_token = <|user|>"),
    ],
)
def test_a_difference_in_the_tables_alone(changes, config, name, second, variant):
    usual = {"chat_template": "{{ eos_token }}", "eos_token": "<|end|>"}
    report = diff(variant(**usual), variant(*changes, **usual | config))
    assert (report["same"], report["texts"]["differing"], report["examples"]) == (False, 0, [])
    (setting,) = (each for each in report["settings"] if each["name"] == name)
    assert second in setting["second"]
    assert name in report["verdict"]


def test_one_tokenizer_in_two_formats_is_the_same(variant, tmp_path):
    folder = variant()
    converted = writing.write(
        tmp_path / "model.gguf", **writing.from_tokenizer_json(folder / "tokenizer.json", "gpt-2")
    )
    report = diff(folder, converted)
    assert (report["same"], report["entries"], report["settings"], report["examples"]) == (True, NO_ENTRIES, [], [])


def test_two_names_of_one_tokenizer_are_shown_as_such():
    report = diff("mistral-v1", "Mistral-7B-v0.1")
    assert (report["same"], report["tokenizers"]) == (True, ["mistral-v1", "Mistral-7B-v0.1 (mistral-v1)"])


def test_gpt2_is_r50k_base():
    report = diff(needs.tokenizer("gpt2"), needs.tokenizer("r50k_base"))
    assert (report["same"], report["entries"], report["texts"]["differing"]) == (True, NO_ENTRIES, 0)
    assert report["texts"]["tried"] > 50_000


@pytest.mark.filterwarnings("ignore:vocab.txt has no capitals")
def test_any_two_formats_can_be_compared():
    names = ["gpt2-pair", "minbpe.model", "wordpiece", "words.json", "tokenizer.json", "xsbpe.model"]
    for first, second in zip(names, [*names[1:], names[0]], strict=True):
        assert diff(needs.EXAMPLES / first, needs.EXAMPLES / first)["same"]
        for example in diff(needs.EXAMPLES / first, needs.EXAMPLES / second)["examples"]:
            assert example["first"] != example["second"]


def test_the_command_prints_the_report_and_tells_by_its_status(variant):
    first, second = variant(), variant(swap_ids, normalize("NFC"), lose_special)
    done = run("diff", "-t", first, "-t", second, "--json")
    assert (done.status, json.loads(done.output)) == (1, diff(first, second))
    lines = run("diff", "-t", first, "-t", second).output.splitlines()
    assert lines[0] == diff(first, second)["verdict"]
    assert any(line.startswith("normalizer: only v1 applies NFC") for line in lines)
    assert any(line.startswith("1 entry or special token only in v0\t'<|user|>' 901\t-") for line in lines)

    done = run("diff", "-t", first, "-t", first, "-c", "sample/en")
    assert done.status == 0
    assert done.output.startswith("No difference was found between the first and the second")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Give -t twice"),
        (["-t", "no-such-tokenizer"], "There is no tokenizer"),
        (["-t", needs.SAMPLE / "en.txt"], "in no known format"),
        (["-t", needs.EXAMPLES / "words.json", "-c", "no-such-corpus"], "There is no corpus"),
        (["-t", needs.EXAMPLES / "words.json", "--set", "pre"], "has no value"),
        (["--no-such-option"], "No such option"),
    ],
)
def test_bad_input_has_the_status_2(arguments, cause):
    done = run("diff", "-t", needs.EXAMPLES / "words.json", *arguments)
    assert (done.status, done.output) == (2, "")
    assert cause in done.errors
