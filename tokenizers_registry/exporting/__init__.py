"""Rewrite a BPE of any format as a `tokenizer.json` and a config that give the same ids."""

from ..engines.patterns import GPT2 as GPT2_PATTERN
from .config import config_of
from .sentence_piece import sentence_piece_of
from .stages import BYTE_LEVEL, Json, added_token, bpe_file, byte_level_splitter, is_known_pattern, single_regex
from .tokenizer_json import is_byte_level, plain_runner, tokenizer_json_of
