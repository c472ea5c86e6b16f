"""What measuring gives, and where it is kept: the user's store and the shipped `stats/`."""

from .collection import Results
from .migrations import migrate
from .store import PRIVATE
from .tally import Result, Tally, TokenizerInfo, with_unique_names
