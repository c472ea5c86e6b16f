"""Count corpora under tokenizers, shard by shard, in worker processes or on a cluster."""

from . import tasks
from .counting import Documents
from .pools import LocalPool, Pending, result_of, shards_ahead
from .run import measure
from .shards import Shard, batched, estimated_size, shards_of
from .tasks import Run
from .workers import Progress, Workers, started, total_size

__all__ = [
    "Documents",
    "LocalPool",
    "Pending",
    "Progress",
    "Run",
    "Shard",
    "Workers",
    "batched",
    "estimated_size",
    "measure",
    "result_of",
    "shards_ahead",
    "shards_of",
    "started",
    "tasks",
    "total_size",
]
