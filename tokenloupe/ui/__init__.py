"""The web app: `page.py` lays it out, `calls/` answers its calls, `server/` guards them, and `static/` draws."""

from tokenizers_registry.system import no_garbage_collection

with no_garbage_collection():
    from .page import build, mount

__all__ = ["build", "mount"]
