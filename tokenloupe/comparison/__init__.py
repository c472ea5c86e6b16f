"""The work of `diff`: find out whether two tokenizers are the same, and where they differ."""

from .report import Report, allowed_names, compare
from .wording import example_tables, table_rows
