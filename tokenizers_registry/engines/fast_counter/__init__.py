"""Count large corpora on gigatoken or tokie, several times faster, wherever that gives the publisher's own tokens."""

from .counter import FastCounter
from .sampling import DisagreementError
from .words import FastWords
