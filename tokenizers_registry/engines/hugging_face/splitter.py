"""Decide at which of the places that `places.py` proposes a text can be split, for a `tokenizers` pipeline."""

import unicodedata
from functools import cached_property

from .. import patterns
from ..places import WHITE_SPACE, ends_word, touches_token
from .pipeline import Pipeline


class Splitter:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._normalizers = {stage["type"] for stage in pipeline.normalizers}

    def splits_between(self, before: str, after: str) -> bool:
        is_apart = self._ends_word if self._pipeline.stages_keep_words_apart else self._is_never_merged
        return is_apart(before, after) and not self._touches_added_token(before, after)

    def _ends_word(self, before: str, after: str) -> bool:
        pipeline = self._pipeline
        if pipeline.is_byte_level:
            # DeepSeek's last regex joins a digit to the next word, unless its first regex has split the digits off.
            regexes = tuple(filter(None, (stage.get("pattern", {}).get("Regex") for stage in pipeline.splitters)))
            return ends_word(before, after) and (
                patterns.DEEPSEEK_V3[2] not in regexes or regexes == patterns.DEEPSEEK_V3
            )
        if after in WHITE_SPACE:
            return pipeline.normalize(after).isspace() and (after != "\r" or pipeline.normalize("\r\n").isspace())
        is_bert = pipeline.splitters[0]["type"] == "BertPreTokenizer" and self._normalizers <= {"BertNormalizer"}
        return is_bert and not after.isalnum()

    def _is_never_merged(self, before: str, after: str) -> bool:
        """Tell whether a SentencePiece-style BPE never joins two characters, because no entry has them side by side."""
        pair = (before + after).replace(" ", self._pipeline.marker)
        if not self._only_marks_spaces or None in map(self._pipeline.model.token_to_id, pair):
            return False
        return pair not in self._spellings

    @cached_property
    def _only_marks_spaces(self) -> bool:
        """Whether the model is a BPE whose text is unchanged, except that spaces become word markers."""
        pipeline = self._pipeline
        if pipeline.algorithm != "BPE" or pipeline.prefix or pipeline.suffix or pipeline.model.ignore_merges:
            return False
        space = {"String": " "}
        marking = [
            {"type": "Prepend", "prepend": pipeline.marker},
            {"type": "Replace", "pattern": space, "content": pipeline.marker},
        ]
        idle = {"type": "Split", "pattern": space, "behavior": "MergedWithPrevious", "invert": False}
        has_replaced = marking[1] in pipeline.normalizers
        splitters = [stage["type"] for stage in pipeline.splitters if not (has_replaced and stage == idle)]
        is_marked = splitters == ["Metaspace"] or (has_replaced and not splitters)
        return is_marked and all(stage in marking for stage in pipeline.normalizers)

    @cached_property
    def _spellings(self) -> str:
        return "\0".join(self._pipeline.tokenizer.get_vocab(False))

    def _touches_added_token(self, before: str, after: str) -> bool:
        """Tell whether an added token could match here. A special one matters only by hiding an ordinary one."""
        tokens = self._pipeline.added.values()
        if all(token.special for token in tokens):
            return False
        if self._normalizers - {"NFC"} and any(token.normalized for token in tokens):
            return True
        return touches_token(self._added_spellings, before, after)

    @cached_property
    def _added_spellings(self) -> set[str]:
        spellings = {token.content for token in self._pipeline.added.values()}
        return spellings | {unicodedata.normalize("NFC", spelling) for spelling in spellings}
