"""What an application's developer asks of a request: make it fit, and say why its prefix cache misses."""

from .comparing import prefix_of
from .prefix import Report, as_percent, shared_prefix
from .turns import prefix_by_turn, reuse_by_turn
