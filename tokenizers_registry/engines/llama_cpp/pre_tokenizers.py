"""What each value of `tokenizer.ggml.pre` means: how text is split into words before BPE.

The patterns say what llama.cpp does, which is not always what the model's own pattern does. For instance, it takes
every letter beyond ASCII as both upper and lower case, and does not count `~` as a symbol.
"""

from .splitting import HAN, PreTokenizer

_KANJI_AND_KANA = r"[\u4e00-\u9fa5\u3040-\u30ff]+"
_DEEPSEEK_SCRIPTS = r"[\u0800-\u9fa5\uac00-\ud7ff]+"
_DEEPSEEK_CASED = (
    r"A-Za-z\xb5\xc0-\xd6\xd8-\xf6\xf8-\u01ba\u01bc-\u01bf\u01c4-\u0293\u0295-\u02af\u0370-\u0373\u0376\u0377"
    r"\u037b-\u037d\u037f\u0386\u0388-\u038a\u038c\u038e-\u03a1\u03a3-\u03f5\u03f7-\u0481\u048a-\u052f\u0531-\u0556"
    r"\u10a0-\u10c5\u13a0-\u13f5\u13f8-\u13fd\u1c90-\u1cba\u1cbd-\u1cbf\u1d00-\u1d2b\u1d6b-\u1d77\u1d79-\u1d9a"
    r"\u1e00-\u1f15\u1f18-\u1f1d\u1f20-\u1f45\u1f48-\u1f4d\u1f50-\u1f57\u1f59\u1f5b\u1f5d\u1f5f-\u1f7d\u1f80-\u1fb4"
    r"\u1fb6-\u1fbc\u1fbe\u1fc2-\u1fc4\u1fc6-\u1fcc\u1fd0-\u1fd3\u1fd6-\u1fdb\u1fe0-\u1fec\u1ff2-\u1ff4\u1ff6-\u1ffc"
    r"\u2102\u2107\u210a-\u2113\u2115\u2119-\u211d\u2124\u2126\u2128\u212a-\u212d\u212f-\u2134\u2139\u213c-\u213f"
    r"\u2145-\u2149\u214e\u2183\u2184\u2c00-\u2c7b\u2c7e-\u2ce4\u2ceb-\u2cee\u2cf2\u2cf3\ua640-\ua66d\ua680-\ua69b"
    r"\ua722-\ua76f\ua771-\ua787\ua78b-\ua78e\uab70-\uabbf\ufb00-\ufb06\ufb13-\ufb17\uff21-\uff3a\uff41-\uff5a"
    r"\U00010400-\U0001044f\U000104b0-\U000104d3\U000104d8-\U000104fb\U00010c80-\U00010cb2\U00010cc0-\U00010cf2"
    r"\U000118a0-\U000118df\U0001e900-\U0001e943"
)
_AFMOE_SCRIPTS = (
    r"[\u0e40-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u2f00-\u2fdf\u3040-\u30ff\u3400-\u4dbf\u4e00-\ufaff"
    r"\uff65-\uff9f]+"
)
_YOUTU_SCRIPTS = (
    r"[\uac00-\ud7a3\u3131-\u318e]+|[！…“”‘’—：；，\u3001-\u303f\ufe30-\ufe4f]+|[\u3105-\u312f]+|" + _KANJI_AND_KANA
)

_ENDING = "'(?:[sStTmMdD]|[rRvV][eE]|[lL][lL])"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_OTHERS = r" ?[^\s\p{L}\p{N}]+"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_UPPER, _LOWER = r"[\p{L}--a-z]", r"[\p{L}--A-Z]"
_CASED_WORD = f"{_LEAD}(?:{_UPPER}*{_LOWER}+|{_UPPER}+{_LOWER}*)"
_SYMBOL = r"[\p{P}\p{S}--~]"
_DIGIT, _THREE_DIGITS = r"\p{N}", r"\p{N}{1,3}"
_THOUSANDS = r"(?r)\P{N}*\p{N}{1,3}"
_ASCII_THOUSANDS = r"(?<=(?<![0-9])[0-9]{0,2})(?=(?:[0-9]{3})++(?![0-9]))", r"\G[0-9]{3}(?=[0-9]{3})"
"""Split before a number's first whole group of three digits, then before the rest. One regex would be quadratic."""
_ANY_WORD = "(?s).+"

_GPT2 = rf"'s|'t|'re|'ve|'m|'ll|'d| ?\p{{L}}+| ?\p{{N}}+|{_OTHERS}|\s+(?!\S)|\s+"
_BLOOM = r" ?[^(\s|.,!?…。，、।۔،)]+"
_LINES = r"[^\n]+|\n+"
_DEEPSEEK_V3 = rf"[!-/:-@\[-`{{-~][A-Za-z]+|[^\r\n\p{{L}}{_SYMBOL}]?[\p{{L}}\p{{M}}]+| ?{_SYMBOL}+[\r\n]*|{_SPACES}"
_JAIS_SPACES = "|".join([r"\s*[\r\n]+", *(rf"\s{{{2**n}}}(?!\S)" for n in range(9, 1, -1)), r"\s{1,2}(?!\S)|\s"])


def _like_gpt4(digits: str, letters: str = r"\p{L}+", others: str = rf"{_OTHERS}[\r\n]*", spaces: str = _SPACES) -> str:
    return f"{_ENDING}|{_LEAD}{letters}|{digits}|{others}|{spaces}"


def _like_gpt4o(digits: str, word: str = f"{_CASED_WORD}(?:{_ENDING})?", after_others: str = r"[\r\n/]*") -> str:
    return f"{word}|{digits}|{_OTHERS}{after_others}|{_SPACES}"


_MARKED_WORD = rf"{_LEAD}[\p{{L}}\p{{M}}]+(?:{_ENDING})?"
_CASED_MARKED_WORD = (
    _LEAD + r"(?:{0}*{1}+|{0}+{1}*)".format(r"[\p{L}\p{M}--a-z]", r"[\p{L}\p{M}--A-Z]") + f"(?:{_ENDING})?"
)
_KIMI_WORD = rf"[{HAN}]+|{_LEAD}[\p{{L}}--[{HAN}]]+(?:{_ENDING})?"

_BY_NAMES = {
    "default": PreTokenizer((r"[\p{P}$+<=>^~|]+", _GPT2, r"\p{N}+", "[0-9]{3}")),
    "gpt-2 phi-2 mpt olmo jais trillion granite-docling exaone4 gigachat a.x-4.0 mellum modern-bert roberta-bpe "
    "jina-es jina-de jina-v1-en jina-v2-es jina-v2-de jina-v2-code": PreTokenizer((_GPT2,)),
    "starcoder refact command-r smollm codeshell exaone minerva-7b mellum2": PreTokenizer((_DIGIT, _GPT2)),
    "falcon": PreTokenizer((r"[\p{P}$+<=>^~|`]+", _GPT2, "[0-9]{3}")),
    "llama3 llama-v3 llama-bpe falcon3 falcon-h1 pixtral midm-2.0 lfm2 jina-v5-nano": PreTokenizer(
        (_like_gpt4(_THREE_DIGITS),), _ANY_WORD, adds_bos=True
    ),
    "dbrx smaug-bpe glm4 chatglm-bpe": PreTokenizer((_like_gpt4(_THREE_DIGITS),)),
    "glm5": PreTokenizer((_like_gpt4(_THREE_DIGITS),), _ANY_WORD),
    "qwen2 deepseek-r1-qwen stablelm2 hunyuan solar-open megrez kormo f2llmv2 grok-2 bailingmoe bailingmoe2 "
    "llada-moe": PreTokenizer((_like_gpt4(_DIGIT),)),
    "qwen35": PreTokenizer((_like_gpt4(_DIGIT, r"[\p{L}\p{M}]+", r" ?[^\s\p{L}\p{M}\p{N}]+[\r\n]*"),)),
    "seed-coder": PreTokenizer((_like_gpt4(_DIGIT, others=_OTHERS),)),
    "exaone-moe": PreTokenizer((_like_gpt4(_DIGIT, r"\p{L}(?:\p{M}| ?\p{L})*", rf"{_OTHERS}[\r\n/]?"),)),
    "jais-2": PreTokenizer((_like_gpt4(_THREE_DIGITS, spaces=_JAIS_SPACES),)),
    "laguna": PreTokenizer((_LINES, _like_gpt4(_DIGIT))),
    "minicpm5": PreTokenizer((_THREE_DIGITS, _like_gpt4(r"\p{N}+")), _ANY_WORD),
    "gpt-4o llama4 kanana2 minimax-m2 talkie": PreTokenizer((_like_gpt4o(_THREE_DIGITS),)),
    "granite-embed-multi-97m": PreTokenizer((_like_gpt4o(_THREE_DIGITS, _CASED_MARKED_WORD),), _ANY_WORD),
    "superbpe": PreTokenizer((r"\p{N}+", *_ASCII_THOUSANDS)),
    "tekken": PreTokenizer((_like_gpt4o(_DIGIT, _CASED_WORD),), _ANY_WORD, adds_bos=True),
    "kimi-k2": PreTokenizer((_like_gpt4o(_THREE_DIGITS, _KIMI_WORD, r"[\r\n]*"),)),
    "tiny_aya cohere2moe": PreTokenizer((_THOUSANDS, _like_gpt4o(_THREE_DIGITS, _MARKED_WORD))),
    "youtu": PreTokenizer((_YOUTU_SCRIPTS, _like_gpt4o(_DIGIT, _MARKED_WORD)), _ANY_WORD),
    "deepseek-llm": PreTokenizer(
        (
            r"[\r\n]",
            rf"\s?[{_DEEPSEEK_CASED}]+",
            r"\s?[!-/:-~！-／：-～‘-‟\u3000-\u3002]+",
            r"(?<!\s)\s+\Z",
            _DEEPSEEK_SCRIPTS,
            r"\p{N}+",
        )
    ),
    "deepseek-coder": PreTokenizer((r"[\r\n]", r"\s?\p{L}+", r"\s?\p{P}+", _DEEPSEEK_SCRIPTS, _DIGIT)),
    "deepseek-v3 hunyuan-dense joyai-llm": PreTokenizer((_THREE_DIGITS, _KANJI_AND_KANA, _DEEPSEEK_V3)),
    "afmoe": PreTokenizer((_THOUSANDS, _AFMOE_SCRIPTS, _DEEPSEEK_V3)),
    "bloom poro-chat gpt3-finnish": PreTokenizer((_BLOOM,)),
    "viking": PreTokenizer((_BLOOM, _DIGIT)),
    "chameleon": PreTokenizer(
        ("<sentinel:[0-9]+>", "IMGIMG[A-I]{1,4}Z", r"[\t\n]|    |  ", _DIGIT, r"[\p{P}!-/:-@\[-`{-~]", _GPT2),
        adds_bos=True,
    ),
    "gemma4 granite-embed-multi-311m": PreTokenizer(
        (_LINES,), r"\n+", adds_bos=True, byte_level=False, marks_spaces=True
    ),
    "sarvam-moe": PreTokenizer((_LINES,), byte_level=False, marks_spaces=True),
    "whitespace": PreTokenizer((r"\S+",), byte_level=False),
}
PRE_TOKENIZERS = {name: rules for names, rules in _BY_NAMES.items() for name in names.split()}
_WORD_PATTERNS = {
    PRE_TOKENIZERS[name].patterns[-1]
    for name in ("gpt-2", "llama3", "qwen2", "qwen35", "gpt-4o", "tekken", "kimi-k2", "deepseek-v3")
}


def splits_before_spaces(rules: PreTokenizer) -> bool:
    """Tell whether the last pattern ends words before spaces, and no earlier one matches a space or looks ahead."""
    *first, last = rules.patterns
    return last in _WORD_PATTERNS and set(first) <= {_DIGIT, _THREE_DIGITS, _KANJI_AND_KANA}
