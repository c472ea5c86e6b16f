"""Find what is wrong with a tokenizer (`model/`), and with the records that it is to train on (`records/`)."""

from .finding import Finding, first_places
from .records import CheckedRecords, write_split
from .report import CheckReport, check_options, for_checking
