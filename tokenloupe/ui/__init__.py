"""The web app.

`page.py` lays out the page, and the scripts in `static/` draw it in the browser. Those scripts call the functions in
`calls/`, and `server/` checks and queues each call on its way there.
"""

from tokenizers_registry.system import no_garbage_collection

with no_garbage_collection():
    from .page import build, mount

__all__ = ["build", "mount"]
