"""`count` and `cut`: a number of tokens, or so many tokens of a text."""

from .count import Count, Counting, check_finished, default_tokenizer, raise_if_all_refused, rows_with_notices
from .cut import longest_part
from .files import Listing
from .fitting import Fitted, fit
from .subtotals import Levels
