"""Run a job over a corpus on several cores: split it into shards, hand them to a pool, and collect the results."""

from .loop import Progress, ShardJob, run_jobs
from .pools import InlinePool, LocalPool, Pending, finished
from .shards import Shard, batched, shards_of, total_size
