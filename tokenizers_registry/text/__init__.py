"""Pure functions on text and arrays: offsets, graphemes, segments, alignment and pieces."""

from .alignment import changes
from .graphemes import grapheme_boundaries
from .ids import parse_ids, parse_labels
from .joined import Joined
from .notebook import NO_MATH
from .offsets import bounds, code_points, covered, integers, to_utf16
from .pieces import WORD_MARKER, Kind, from_alphabet, is_fragment, readable, to_alphabet
from .surrogates import well_formed
from .tables import IS_SPACE, Integers, Mask, character_table
from .words import Words, distinct_words
