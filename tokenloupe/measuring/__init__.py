"""Count corpora under tokenizers, shard by shard, in worker processes or on a cluster."""

from . import tasks
from .counting import Documents
from .run import again_if_wrong, measure, pool_for
from .tasks import Run
from .unstored import count_each, count_one
