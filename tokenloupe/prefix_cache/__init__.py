"""Find how much of a prompt a server's prefix cache can reuse for the next prompt, and why it misses the rest."""

from .comparing import are_requests, prefix_of
from .prefix import Report, as_percent, shared_prefix
from .turns import LAST_TURNS, prefix_by_turn, reuse_by_turn
