"""Model-written texts that tokenizers and their viewers get wrong, and a strategy that mixes their parts."""

from hypothesis import strategies as st

SPECIAL_SPELLINGS = [
    *("<|endoftext|>", "<|endofprompt|>", "<|eot_id|>", "<|eot|>", "<|im_start|>", "<|start|>", "<|en|>", "<|0.02|>"),
    *("<s>", "</s>", "<mask>", "<unk>", "<pad>", "<extra_id_0>", "[MASK]", "[UNK]", "[SEP]", "[INST]", "[unused3]"),
    *("[REFERENCE_DOC_3]", "|||EMAIL_ADDRESS|||"),
    *("<think>", "<｜User｜>", "<|user|>", "<|tool_call|>", "]<]start of image[>[", "<start_of_turn>", "<|im_middle|>"),
]

HARD = {
    "empty": "",
    "a space": " ",
    "prose": "It's 3.14159, isn't it? I'LL say: \"unhappily\" -- don't ! Seán's café.",
    "white space": "  a  b   c\t\td \n\n e\r\n\r\nf\rg \u00a0h\u2003i\u3000j\u0085k\u2028l  ",
    "code": "def f(x):\n\tif x:\r\n        return {'a': [1, 2]}  # done\n" + " " * 40 + "pass\n",
    "emoji": "💩 👨\u200d👩\u200d👧 🇮🇪🇯🇵🇺 1\ufe0f\u20e3 👍🏽x",
    "scripts": "你好，世界。 こんにちは 깰 한국어 नमस्ते दुनिया ภาษาไทยน้ำ مرحبا بالعالم שָׁלוֹם Ελλάς ΟΔΟΣ ᚠᚢ 𒀀𐍈",
    "normalized away": "cafe\u0301 ﬁn ½ ㍿ Ａ① İstanbul ẞ ǅ \u212b a\u0323\u0307 a\u0307\u0323 \u1112\u1161\u11ab ﷺ¨…",
    "invisible": "\ufeffa\u200bb\u00adc\u200d \u202ed\x00e\x04f\x1c\x7f\ufffd\ufdd0\ue000\U0010ffff",
    "control first": "\x01\x02ab cd</s>\x01ef",
    "mark first": "\u0301a \u0301b\n\u0301",
    "markers typed": "▁a ▁ b▁▁c Ġd ##e <0x41>",
    "special tokens": "a" + " b ".join(SPECIAL_SPELLINGS) + "".join(SPECIAL_SPELLINGS) + "  <mask>  <|endoftext",
    "long words": "a" * 150 + " " + "1234567890" * 12 + " " + "=" * 130 + " " + "語" * 110,
}

_CHARACTERS = sorted(set("".join(HARD.values())))
_WORDS = ["the", " the", "The", "ing", "'s", "'T", " 12", "   ", "\r\n", " .", "中文", "👨\u200d👩"]

texts = st.lists(
    st.sampled_from(_CHARACTERS) | st.sampled_from([*_WORDS, *SPECIAL_SPELLINGS]) | st.just(" ") | st.text(max_size=2),
    max_size=12,
).map("".join)

ENDLESS_TEMPLATE = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
