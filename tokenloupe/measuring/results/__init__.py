"""The results of measuring, and the two places where they are kept: the user's store and the shipped `stats/`."""

from .collection import Results
from .lookup import MeasuredCorpus, look_up
from .migrations import migrate
from .store import PRIVATE
from .tally import Result, Tally, TokenizerInfo, with_unique_names
