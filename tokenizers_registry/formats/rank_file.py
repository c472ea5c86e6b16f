"""tiktoken's rank file: on each line, a token in Base64 and its rank."""

import binascii
import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..chat import named
from ..chat.template import Template
from ..engines.base import MAX_ID
from ..errors import FormatError, UserError, nearest, quoted
from ..notices import TokenizerOption
from ..sources import catalog
from ..sources.source import Options
from ..sources.tokenizer_file import TokenizerFile
from . import side_files
from .base import Contents

_TIDY = re.compile(r"(?:[A-Za-z0-9+/]++={0,2} [0-9]++\n)*+")
_RANGE = re.compile(r"(.*)\{(\d+)\.\.(\d+)\}(.*)")


def recognises(file: TokenizerFile) -> bool:
    return bool(re.match(r"([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]{2} \d+[ \t]*(\n|$)", file.head))


def read(file: TokenizerFile, options: Options) -> Contents:
    from ..engines.ranks import RankEngine

    ranks = _ranks(file)
    check_ranks(file, ranks)
    notices = _pattern_conflict(file, options)
    own_chat, options = options.get("chat"), _with_known(file, options)
    if "pattern" not in options:
        raise file.error(
            "is a rank file of no known tokenizer, and such files do not say how to split text.",
            TokenizerOption(
                "Set {} to a regex, or to a tokenizer whose pattern to borrow, such as cl100k_base.",
                "pattern",
                choices=["cl100k_base", "o200k_base", "gpt2"],
            ),
        )
    # A config names the ids after the ranks. To tiktoken, all such tokens are special.
    listed = side_files.added_tokens(file)
    taken = set(ranks.values()) if listed else set()
    added = {token.content: token.id for token in listed if token.id is not None and token.id not in taken}
    known = _expanded(options.get("special_tokens", {}))
    renamed = set(added.values())
    special_tokens = {content: id for content, id in known.items() if id not in renamed} | added
    empty = ranks.pop(b"", None)  # Whisper's last rank is an empty token, which tiktoken must not be given.
    engine = RankEngine(
        ranks,
        pattern_of(options["pattern"]),
        special_tokens,
        reserved={} if empty is None else {empty: b""},
        nfc=options.get("nfc", False),
        chunks=options.get("chunks"),
    )
    engine.prefix_ids = (known[options["bos"]],) if "bos" in options else ()
    template = None if own_chat else Template.beside(file)
    derived = [] if special_tokens == known else [added]
    settings = {"pattern": options["pattern"]}
    return Contents(
        engine, template or named(options.get("chat", ""), file), notices, settings=settings, derived=derived
    )


def has_pattern(file: TokenizerFile, options: Options) -> bool:
    return "pattern" in _with_known(file, options)


def pattern_file_of(path: Path) -> Path:
    """Return the path at which a rank file's split pattern is recorded. The rank format has no place for it."""
    return path.with_name(f"{path.name}.pattern.json")


def rank_files(path: Path, ranks: Mapping[bytes, int], pattern: str) -> dict[Path, bytes]:
    """Return the contents of a rank file and of its pattern file, by path."""
    content = b"".join(b"%b %d\n" % (binascii.b2a_base64(piece, newline=False), rank) for piece, rank in ranks.items())
    record = {"pattern": pattern, "ranks_sha256": hashlib.sha256(content).hexdigest()}
    return {path: content, pattern_file_of(path): json.dumps(record, indent=2).encode() + b"\n"}


def _with_known(file: TokenizerFile, options: Options) -> Options:
    """Add the catalog's options if the file is one of the catalog's, which is told by its hash and not its name."""
    if "pattern" not in options and (recorded := _recorded_pattern(file)):
        return {**options, "pattern": recorded}
    if "special_tokens" in options:
        return options
    return {**catalog.options_for_content(_content(file)), **options}


def _content(file: TokenizerFile) -> bytes:
    return (file.text.rstrip("\n") + "\n").encode()


def _recorded_pattern(file: TokenizerFile) -> str:
    """Return the pattern in the pattern file. One that was written for other ranks does not count."""
    record = file.config(pattern_file_of(file.path).name)
    is_current = record and record.get("ranks_sha256") == hashlib.sha256(_content(file)).hexdigest()
    return str(record.get("pattern") or "") if is_current else ""


def _pattern_conflict(file: TokenizerFile, options: Options) -> list[str]:
    """Return a notice if the pattern that is set is not the one that the ranks were trained with."""
    with suppress(FormatError):  # A broken pattern file must not stop someone who sets the pattern.
        recorded = "pattern" in options and _recorded_pattern(TokenizerFile(file.path))
        if recorded and recorded != pattern_of(options["pattern"]):
            return [f"{file.name} was trained with another pattern than the one that is set. Set none to use its own."]
    return []


def _ranks(file: TokenizerFile) -> dict[bytes, int]:
    if _TIDY.fullmatch(file.text):  # A file with no irregular line can be read in one go, in half the time.
        fields = file.text.split()
        with suppress(ValueError):
            return dict(zip(map(binascii.a2b_base64, fields[0::2]), map(int, fields[1::2]), strict=True))
    ranks = {}
    for number, line in enumerate(file.lines, 1):
        try:
            if line:
                token, rank = line.split()
                ranks[b"" if token == "=" else binascii.a2b_base64(token, strict_mode=True)] = int(rank)
        except ValueError as error:
            raise file.error(
                f"line {number} is not a Base64 token and a rank: {quoted(line)}. If it was cut short, copy it again."
            ) from error
    return ranks


def check_ranks(file: TokenizerFile, ranks: dict[bytes, int]) -> None:
    """Refuse ranks that would make tiktoken panic later."""
    if missing := [byte for byte in range(256) if bytes([byte]) not in ranks]:
        raise file.error(f"has no token for the byte 0x{missing[0]:02X}; all 256 are needed. Copy the whole file.")
    if len(set(ranks.values())) != len(ranks):
        raise file.error("gives one rank to two tokens. If it was cut short, copy it again.")
    if not 0 <= min(ranks.values()) <= max(ranks.values()) < MAX_ID:
        raise file.error(f"has a rank outside 0 to {MAX_ID:,}. Number the tokens from 0.")


def pattern_of(value: str) -> str:
    """Return the regex for the option `pattern`, which is either a regex or the name of a catalog entry."""
    from ..engines import patterns

    lenders = {
        name: entry.options["pattern"] for name, entry in catalog.entries().items() if "pattern" in entry.options
    }
    lenders |= dict.fromkeys(["gpt2", "roberta"], patterns.GPT2)
    if re.fullmatch(r"[\w-]*", value) and value.lower() not in lenders:
        raise UserError(
            f"The pattern {quoted(value)} is neither a useful regex nor a tokenizer with a pattern to borrow."
            f"{nearest(value, lenders)}"
        )
    return str(lenders.get(value.lower(), value))


def _expanded(special_tokens: dict[str, int]) -> dict[str, int]:
    """Expand each range such as `{7..8}` in the special tokens into one token for each number.

    >>> _expanded({"<a>": 0, "<x{7..8}>": 1})
    {'<a>': 0, '<x7>': 1, '<x8>': 2}
    """
    tokens: dict[str, int] = {}
    for spelling, first_id in special_tokens.items():
        if match := _RANGE.fullmatch(spelling):
            numbers = range(int(match[2]), int(match[3]) + 1)
            tokens |= {f"{match[1]}{number}{match[4]}": id for id, number in enumerate(numbers, first_id)}
        else:
            tokens[spelling] = first_id
    return tokens
