"""Compare the tokens of several texts, or of the same data written in several formats."""

from .formats import FORMAT_TITLES, Formats, formats_of
