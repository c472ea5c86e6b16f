"""Check the records of a training set.

`kinds` defines the faults, with the help of `rules` for the tokenizer and `columns` for the record as its file has it.
`judging` looks for them in a worker, `checked` sums them up, and `splitting` writes the clean file and the rejects.
"""

from .checked import CheckedRecords, FoundRecord, check_records
from .kinds import KINDS
from .rules import Rules
from .splitting import check_outputs, write_split
