"""Rank stored results for the leaderboard. Nothing here loads a tokenizer or reads a built-in corpus."""

from .board import Board, Standing, rank
from .choosing import Selection, select, upload_title
from .headline import headline
from .naming import needed_row
from .rows import ROW_FIELDS, fields_of, long_rows, wide_fields, wide_rows
from .view import Filter, Group, View
