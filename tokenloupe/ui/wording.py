"""The library's messages, as the page says them. They are written for a terminal, and the page has no flags."""

import re

from tokenizers_registry.options import FORMATS, OPTIONS

_KEYS = "|".join(OPTIONS)


def _setting(key: str, value: str) -> str:
    shown = FORMATS.get(value, value) if key == "format" else value.title() if OPTIONS[key].type is bool else value
    return f"{OPTIONS[key].label} to “{shown}”"


_REWORDED = {
    r"add --no-header": "set Header to “No header”",
    r"--header makes it one": "To make it one, set Header to “First row”",
    r"add --no-quotes": "set Quotes to “Are text”",
    r"add --quotes": "set Quotes to “Enclose cells”",
    r"add --encoding (\S+\w)": r"set Encoding to “\1”",
    r"(?:add|name the) --delimiter": "fill in Delimiter",
    r"with --split files": "by setting Split to “Files”",
    r"Drop --column": "Empty the Column field",
    r"--column chooses, and may repeat": "The Column field chooses, and you may add another",
    r"--column, which may repeat": "the Column field; you may add another",
    r"(?<=\. )--(column|delimiter|encoding|split)\b|^--(delimiter|split)\b": lambda match: match[0][2:].title(),
    r"(?<= )--(column|delimiter|encoding|split)\b": lambda match: f"the {match[1].title()} field",
    r"`tab`": "the word tab",
    r"Drop --chat": "Untick “Whole conversations”",
    r" \(--\w+\)|, with fewer --workers": "",
    r"Give a name from `tokenloupe list`, or": "Choose one from the list, or give",
    r"Run `git lfs pull`, or download": "Download",
    r", or (?:run |to a folder that you give to )?`tokenloupe [^`]*`": "",
    r"(?:,? or)?(?: on)? the command line, which has no limit": "",
    r"this machine seems": "the server seems",
    r"the mirror, TIKTOKEN_CACHE_DIR or": "the server's mirror, its cache or",
    r"HF_HUB_OFFLINE is set": "the server is set to work offline",
    r"The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY": "The server's proxy",
    r" Use\.": " Choose a smaller one.",
    rf"(?:, as in|:) ({_KEYS})=([\w.-]*\w)": r", such as \2",
    rf"(?<=[Ss]et )({_KEYS})=([\w.-]*\w)": lambda match: _setting(match[1], match[2]),
    rf"(?<=[Ss]et )({_KEYS})=?(?= to |,)": lambda match: OPTIONS[match[1]].label,
    rf"(?<=[Tt]he option )({_KEYS})\b": lambda match: f"“{OPTIONS[match[1]].label}”",
}
_QUOTED = r"(?<!\w)'[^']*'(?!\w)"
_TERMINAL_ADVICE = re.compile(r"(?<![\w-])--[a-z]|`(?:tokenloupe|git|pip|hf) |Run: ")
# HF_TOKEN is not here: the library already words that advice for the owner or for a visitor.
_SETTING_ADVICE = re.compile(r"TOKENLOUPE_[A-Z]|HF_ENDPOINT|SSL_CERT_FILE|_PROXY\b|\b[Uu]nset it")
_SEE_SETTINGS = "Try again later. If you run the server, see Deployment in the manual."


def for_the_page(message: str) -> str:
    """Name the page's field in place of a flag, and drop a sentence of advice that only a terminal can follow.

    Advice about the server's environment gives way to a pointer to the manual, since a visitor cannot follow it.
    What the message quotes is the user's own text, and stays as it is.

    >>> for_the_page("The row '--header' is taken as the header. If it is data, add --no-header.")
    "The row '--header' is taken as the header. If it is data, set Header to “No header”."
    >>> for_the_page("Your registry has no 'x'. See `tokenloupe list`.")
    "Your registry has no 'x'."
    """
    quotations = re.findall(_QUOTED, message)
    numbers = iter(range(len(quotations)))
    text = re.sub(_QUOTED, lambda _: f"\0{next(numbers)}\0", message.replace("\0", ""))
    for pattern, replacement in _REWORDED.items():
        text = re.sub(pattern, replacement, text)  # type: ignore[call-overload]
    first, *others = re.split(r"(?<=[.?]) ", text)
    others = [sentence for sentence in others if not _TERMINAL_ADVICE.search(sentence)]
    kept = [sentence for sentence in others if not _SETTING_ADVICE.search(sentence)]
    text = " ".join([first, *kept] if kept == others else [first, *kept, _SEE_SETTINGS])
    return re.sub(r"\0(\d+)\0", lambda match: quotations[int(match[1])], text)
