"""Find how many tokens each record of a corpus has. `lengths` and `check` both go through `tally_records`."""

from .documents import Examine, Place, Record, counted_apart, documents_at
from .run import RecordTally, SizedRecord, tally_records
from .sizes import NoChatFormatError, Size, end_token, sizes_of
from .tally import Lengths, measure_lengths
