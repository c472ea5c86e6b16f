"""The built-in texts on which two tokenizers are compared, with or without a corpus."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import filterfalse, product

from tokenizers_registry import Tokenizer

from .pair import Pair, Side, special_tokens

_SPACES = [" ", "\t", "\n", "\r\n", "\r", "\v", "\f", "\x1c", "\x85", "\xa0", "\u2003", "\u2028", "\u202f", "\u3000"]
_SYMBOLS = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
_KINDS = [
    "a",
    "B",
    "é",
    "Ж",
    "1",
    "٣",
    "²",
    " ",
    "  ",
    "\n",
    "\t",
    ".",
    "'",
    "/",
    "_",
    "~",
    "$",
    "中",
    "の",
    "\u0301",
    "😀",
]
"""One character of each kind that split patterns tell apart."""

_WRITTEN = [
    # Digits
    *("3.14159", "1,234,567.89", "-42", "1e-10", "0x1F", "v2.0.1", "2024-02-29", "12:30pm", "10th", "H2O", "100%"),
    *("１２３４５", "١٢٣٤٥", "१२३४५", "๑๒๓๔", "x²³", "½¾", "ⅩⅡ", "①②"),
    # Case
    *("Hello World", "HELLO", "camelCase", "HTTPServer", "snake_case", "McDonald", "İstanbul", "ẞß", "ǅ", "ΟΔΟΣ"),
    *("ПриветМир", "ÉcoleÉté", "aÉb", "O'Reilly", "l'été", "rock'n'roll", "it’s", "''s", " 's"),
    # Combining marks, and what normal forms change
    *("cafe\u0301", "café", "A\u030a", "\u212b", "\u2126", "a\u0323\u0307", "a\u0307\u0323", "\u0301a", " \u0301"),
    *("\u1112\u1161\u11ab", "か\u3099", "\u0958", "\uf900", "ﬁn", "Ａｂ", "ｶﾀｶﾅ", "㍿", "™", "…", "¨", "<\u0338"),
    # Invisible characters, and text that looks like a tokenizer's own markers
    *("a\x00b", "a\x04b", "a\x7fb", "\ufeffa", "a\u200bb", "a\u200cb", "a\xadb", "\u202ea", "\ufffd", "\ue000"),
    *("▁a", "a▁b", "Ġa", "##a", "a</w>", "<0x41>", "<s>", "</s>", "<unk>", "[CLS]", "<|endoftext|>", "<|im_start|>"),
    # Scripts
    *("你好，世界。", "東京タワーへ行きます", "안녕하세요 세계", "नमस्ते दुनिया", "আমি বাংলায় কথা বলি", "வணக்கம் உலகம்"),
    *("ภาษาไทยไม่มีช่องว่าง", "សួស្តីពិភពលោក", "مَرْحَبًا بالعالم", "می\u200cخواهم", "שָׁלוֹם עולם", "Привет, мир!"),
    *("Καλημέρα κόσμε", "Tiếng Việt có dấu", "Größe und Maß", "¿Qué tal?", "გამარჯობა", "ሰላም", "ᚠᚢᚦ", "𠀀𒀀𐍈"),
    *("💩", "👍🏽", "👨\u200d👩\u200d👧", "🇮🇪", "1\ufe0f\u20e3", "❤\ufe0f"),
    # Code and prose
    "def f(x):\n    if x:\n\t\treturn {'a': [1, 2]}  # done\n",
    '<a href="https://example.org/a?b=1&c=2">link</a>\r\n',
    "};\n\n// comment\n/* more */\n",
    "She said: \"It isn't far — we'll walk (about 12.5 km).\"",
]


def awkward(tokenizers: Sequence[Tokenizer]) -> list[str]:
    """Return model-written texts that bring out differences in special tokens, normalizers and splitting."""
    return list(dict.fromkeys([*_KINDS, *_WRITTEN, *_patterns(), *_around_special(tokenizers)]))


def _patterns() -> Iterator[str]:
    for space, count in product(_SPACES, (1, 2, 3)):
        yield from (shape.format(space * count) for shape in ("{}", "{}a", "a{}", "a{}b", "a.{}b", "1{}2"))
    for count in (4, 5, 8, 9, 16, 17, 25, 33, 65):
        yield from (f"a{space * count}{after}" for space in " \t\n" for after in ("", "b"))
    for count, digits in product(range(1, 13), ("123456789012", "100000000000", "202420252026")):
        yield from (f"{before}{digits[:count]}" for before in ("", " ", "a", "$"))
    for ending, case in product(("s", "t", "re", "ve", "m", "ll", "d"), (str.lower, str.upper, str.title)):
        yield from (f"{before}'{case(ending)}{after}" for before in ("we", "WE", "") for after in ("", "ry"))
    for symbol in _SYMBOLS:
        yield from (shape.replace("_", symbol) for shape in ("a_b", " _a", "___", "_\n", "1_2", "(_)", " _ "))
    yield from map("".join, product(_KINDS, repeat=2))
    yield from (f"the{one}{other}the" for one, other in product(_KINDS, repeat=2))
    yield from (character * 130 for character in "a1=語")


def _around_special(tokenizers: Sequence[Tokenizer]) -> Iterator[str]:
    """Yield each special token inside a text, since some swallow spaces. A numbered series is tried only once."""
    for special in map(special_tokens, tokenizers):
        for spelling in {re.sub(r"\d+", "", spelling): spelling for spelling in special}.values():
            yield from (f"a{spelling}b", f"a {spelling} b")


def of_entries(pair: Pair) -> list[str]:
    """Return the text of every entry of both tokenizers."""
    texts = []
    for meaning in filter(None, dict.fromkeys(pair.first.meanings + pair.second.meanings)):
        try:
            texts.append(meaning.decode())
        except UnicodeDecodeError:
            texts += _completed(meaning)
    return list(dict.fromkeys(texts))


def _completed(fragment: bytes) -> Iterator[str]:
    """Complete an entry that starts or ends inside a character, once as a letter and once as a symbol.

    >>> list(_completed(b"a\\xe4\\xb8")), list(_completed(b"\\x81b"))
    (['a丰'], ['㐁b', '⠁b'])
    """
    leading = len(fragment) - len(fragment.lstrip(bytes(range(0x80, 0xC0))))
    for start in [[b""], [b"\xe3\x90", b"\xe2\xa0"], [b"\xe9", b"\xe2"], [b"\xf0"]][min(leading, 3)]:
        for end in (b"", b"\xb0", b"\xb0\xb0", b"\x9f\xb0", b"\x9f\x98\x80"):
            with suppress(UnicodeDecodeError):
                yield (start + fragment + end).decode()
                break


def inside_words(pair: Pair, texts: list[str]) -> list[str]:
    """Make each text part of a longer word, by adding a rare letter or symbol that is unlikely to merge with it.

    The result is empty if the entries' own texts already reveal every missing merge.
    """
    if not any(map(_hides_merges, pair.sides)):
        return []
    ordinary = filterfalse(pair.holds_special, texts)
    return ["ǂ" + text if text[0].isalpha() else text + ("ǂ" if text[-1].isalpha() else "¤") for text in ordinary]


def _hides_merges(side: Side) -> bool:
    """Tell whether an entry's own text can skip its merges, through an added word marker or a whole-word lookup."""
    if side.tokenizer.algorithm not in {"BPE", "Unigram"} or side.tokenizer.format in {"tiktoken", "tekken"}:
        return False  # A rank file has nothing but its entries.
    word = next((meaning for meaning in side.meanings if meaning and len(meaning) > 2 and meaning.isalpha()), b"abc")
    explained = side.tokenizer.explain(word.decode())["words"]
    return any(word["text"].startswith(" ") or len(word["steps"]) == 1 for word in explained)
