"""How long a corpus's documents, or its whole conversations, are under each tokenizer."""

from .documents import Place, Record, counted_apart, documents_at, record_batches, record_shards, shard_bytes_for
from .run import measure_lengths
from .sizes import Size, end_token, sizes_of
from .tally import Lengths
