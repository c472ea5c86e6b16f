"""Count the tokens of a text or a request, or shorten it until it fits."""

from .count import Count, Counting, Counts, check_finished, raise_if_all_refused
from .cut import Cut, cut_request, cut_text, longest_part
from .files import Listing
from .fitting import CannotFitError, Fitted, fit
from .subtotals import Levels
