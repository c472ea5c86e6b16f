"""The work of `diff`: find out whether two tokenizers are the same, and where they differ."""

from . import wording
from .report import Report, allowed_names, compare
