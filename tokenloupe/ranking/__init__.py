"""Rank stored results for the leaderboard. Nothing here loads a tokenizer or reads a built-in corpus."""

from .board import Board, Standing, rank
from .choosing import select
from .naming import needed_row
from .rows import ROW_FIELDS, long_rows, wide_fields, wide_rows
from .view import Filter, Group, View
