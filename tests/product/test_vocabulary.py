import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import needs
from tests.registry.publishers import publisher
from tests.terminal import run
from tokenizers_registry import UserError, load
from tokenloupe.corpora import open_corpus
from tokenloupe.vocabulary import Query, Vocabulary, find, regex_search, summary


def vocabulary(name):
    return Vocabulary.of(needs.tokenizer(name))


@settings(max_examples=40)
@given(st.text("th e1<中\n", min_size=1, max_size=3))
def test_search_equals_a_plain_scan(text):
    tokenizer = needs.tokenizer("mistral-v3")
    entries = Vocabulary.of(tokenizer)
    pieces = {id: tokenizer.engine.piece(id).decode(errors="replace") for id in entries.ids.tolist()}
    assert find(entries, Query(text)).ids.tolist() == [id for id, piece in pieces.items() if text in piece]
    pattern = f"^{re.escape(text)}.?$"
    assert find(entries, Query(pattern, "regex")).ids.tolist() == [
        id for id in pieces if re.search(pattern, pieces[id])
    ]


def test_entries_and_filters():
    llama = vocabulary("llama-3")
    assert llama.pieces[:2000] == [needs.tokenizer("llama-3").piece(id) for id in range(2000)]
    assert find(llama, Query("5-7, 9", "id")).ids.tolist() == [5, 6, 7, 9]
    thai = llama.entries(find(llama, Query(script="thai", kind="text", min_length=4, max_length=4)).ids)
    assert thai and all(re.fullmatch(r"[\W\d\u0e00-\u0e7f]{4}", entry["piece"]) for entry in thai)
    assert len(find(llama, Query(kind="special")).ids) == 256
    assert summary.number_counts(llama) == {1: 10, 2: 100, 3: 1000}
    assert sum(summary.script_counts(llama).values()) == 128256


@pytest.mark.parametrize("by", ["text", "regex"])
@pytest.mark.parametrize("search", ["<0xA1>", "0x", "A1", ">"])
def test_search_does_not_match_the_label_of_a_byte(search, by):
    llama = vocabulary("llama-3")
    assert all(search.encode() in llama.engine.piece(id) for id in find(llama, Query(search, by)).ids.tolist())


@pytest.mark.parametrize(
    ("name", "search", "text"),
    [
        ("llama-3", "Ġworld", " world"),
        ("llama-3", "▁the", " the"),
        ("llama-3", "ĠcafÃ©", " café"),
        ("llama-3", "Ġcafé", " café"),
        ("llama-3", "ĊĊ", "\n\n"),
        ("llama-3", "ä¸Ńåįİ", "中华"),
        ("mistral-v3", "Ġworld", " world"),
        ("mistral-v3", "▁▁▁", "   "),
    ],
)
def test_search_understands_a_tokenizers_own_spelling(name, search, text):
    ids, note = find(vocabulary(name), Query(search))
    assert ids.tolist() == find(vocabulary(name), Query(text)).ids.tolist() != []
    assert repr(text) in note


def test_an_everyday_letter_is_not_taken_for_the_byte_alphabet():
    llama = vocabulary("llama-3")
    assert all("č" in entry["piece"] for entry in llama.entries(find(llama, Query("č")).ids))


def test_a_word_marker_finds_a_wordpiece_word(tmp_path):
    (tmp_path / "vocab.txt").write_text("[UNK]\nthe\n##the\nbathe\n")
    wordpiece = Vocabulary.of(load(tmp_path))
    assert [find(wordpiece, Query(search)).ids.tolist() for search in ("▁the", "##the", "the")] == [[1], [2], [1, 2, 3]]


@pytest.mark.parametrize(
    ("search", "by", "ids", "note"),
    [
        ("128,000", "id", [128_000], ""),
        ("128,000", "text", [128_000], "read as an id"),
        ("128_000", "id", [128_000], ""),
        ("127,999–128,001", "id", [127_999, 128_000, 128_001], "read as one id"),
        ("100,257", "id", [100_257], "read as one id"),
        ("100, 257", "id", [100, 257], ""),
        ("[100,257]", "id", [100, 257], ""),
        ("500,600", "id", [500, 600], "read as a list"),
        ("5,7,1917", "id", [5, 7, 1917], ""),
        ("1,000, 2,000", "id", [1000, 2000], ""),
    ],
)
def test_ids_as_people_write_them(search, by, ids, note):
    found = find(vocabulary("llama-3"), Query(search, by))
    assert (found.ids.tolist(), note in found.note, bool(found.note)) == (ids, True, bool(note))


@pytest.mark.parametrize("search", ["<0xE2><0x82>", "e2 82", "\\xE2\\x82"])
def test_search_by_bytes(search):
    llama = vocabulary("llama-3")
    expected = [id for id in llama.ids.tolist() if b"\xe2\x82" in llama.engine.piece(id)]
    assert find(llama, Query(search, "bytes")).ids.tolist() == expected != []


def test_blocked_ids():
    words = Vocabulary.of(load(needs.EXAMPLES / "words.json"))
    assert [entry["id"] for entry in words.entries(words.ids) if entry["blocked"]] == [0, 1, 2, 14]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        (Query("(", "regex"), "regex is not valid"),
        (Query("((a{999}){999}){999}", "regex"), "was stopped|can be run"),
        (Query(r"(.*)(.*)(.*)(.*)(.*)(.*)\6\5\4\3\2\1[^\s\S]", "regex"), "was stopped"),
        (Query("x", "id"), "not an id"),
        (Query("E", "bytes"), "two hexadecimal digits"),
        (Query(script="Lattin"), "Did you mean Latin"),
    ],
)
def test_bad_queries(query, cause, monkeypatch):
    monkeypatch.setattr(regex_search, "SECONDS", 1)
    with pytest.raises(UserError, match=cause):
        find(vocabulary("llama-3"), query)


def test_llama_3_holds_all_of_cl100k():
    counts = vocabulary("llama-3").overlap(vocabulary("cl100k_base"))
    assert counts == {"shared": 100_256, "only_first": 27_744, "only_second": 0}


def test_an_overlaps_count_is_the_length_of_its_list():
    """Mistral has every ASCII character twice: as text, and as a byte."""
    mistral, llama = vocabulary("mistral-v3"), vocabulary("llama-3")
    lists = [mistral.shared_with(llama), mistral.missing_from(llama), llama.missing_from(mistral)]
    assert [each.sum() for each in lists] == list(mistral.overlap(llama).values())
    assert publisher("mistral-v3").encode("(a", True)[-1] in mistral.ids[lists[0]]


def test_entries_are_compared_by_their_bytes(tmp_path):
    (tmp_path / "vocab.txt").write_text("[UNK]\nthe\n##the\nzzqqzz\n")
    wordpiece = Vocabulary.of(load(tmp_path))
    for name in ("llama-3", "mistral-v3"):
        other = vocabulary(name)
        assert wordpiece.overlap(other)["only_first"] == 1
        assert sorted(entry["piece"] for entry in other.entries(other.ids[other.shared_with(wordpiece)])) == [
            " the",
            "the",
        ]


def test_entries_that_their_own_text_never_encodes_to(tmp_path):
    # "ab" is merged first, so "a" + "bc" never forms.
    (tmp_path / "toy.model").write_text("minbpe v1\n\n0\n97 98\n98 99\n97 257\n")
    toy = Vocabulary.of(load(tmp_path / "toy.model"))
    assert toy.ids[toy.unreachable].tolist() == [258]


def test_entries_that_a_corpus_never_uses():
    corpus, llama = open_corpus("sample/de"), vocabulary("llama-3")
    used = {id for document in corpus.documents() for id in publisher("llama-3").encode(document, True)}
    assert set(llama.ids[summary.unused(needs.tokenizer("llama-3"), corpus)].tolist()) == set(range(128_000)) - used


def test_the_command_says_how_it_read_a_search_and_shows_no_empty_column():
    ran = run("vocab", "-t", "llama-3", "--search", "Ġworld")
    assert ran.output.splitlines()[:2] == ["id\tpiece\tkind\tscript", "1917\t' world'\ttext\tLatin"]
    assert "spelling of ' world'" in ran.errors
