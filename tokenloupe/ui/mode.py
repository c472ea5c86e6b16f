"""Choose between the server's two modes.

In local mode, everyone who reaches the app shares the owner's uploads, registry and Hub token. So wherever strangers
may reach it, the app starts in public mode, which keeps visitors apart.
"""

import ipaddress
import os
from typing import Any

from gradio import http_server, utils

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted

_HOW_TO_TURN_OFF = (
    "  Each visitor's uploads are private and temporary, limits are tighter, and your registry is hidden.\n"
    "  To turn it off, require a login with TOKENLOUPE_AUTH=user:password. Or, if everyone who can reach the app may\n"
    "  use your uploads, results and Hub token, pass --no-public (public=False in Python) or set TOKENLOUPE_PUBLIC=0."
)


def public_from_environment() -> bool | None:
    """Return whether the environment asks for public mode, or None if it does not say. A Space is always public."""
    setting = os.environ.get("TOKENLOUPE_PUBLIC", "").strip().lower()
    if os.environ.get("SPACE_ID") or setting in {"1", "true", "yes", "on"}:
        return True
    if setting in {"0", "false", "no", "off"}:
        return False
    if setting:
        raise UserError(f"TOKENLOUPE_PUBLIC is {quoted(setting)}. Set it to 1 or 0, or leave it unset.")
    return None


def why_launch_is_public(options: dict[str, Any], public: bool | None) -> str | None:
    """Return the start-up message if Gradio's `launch` options call for public mode, and otherwise None.

    `public` is the owner's own choice, if they made one. Only a share link overrules it.
    """
    if _will_share(options.get("share")):
        return "Public mode is on, because anyone can open a share link. To turn it off, launch with share=False."
    host = options.get("server_name") or http_server.LOCALHOST_NAME
    if not _is_loopback(host):
        return _unless_chosen(f"other machines can reach {host or 'this address'}", options, public)
    if options.get("root_path") or os.environ.get("GRADIO_ROOT_PATH"):
        return _unless_chosen("the app is behind a proxy", options, public)
    return None


def why_mount_is_public(options: dict[str, Any], public: bool | None) -> str | None:
    """Return the start-up message if a mounted app must be public. It cannot know where its host will listen."""
    return _unless_chosen("other machines may reach the app that tokenloupe is mounted in", options, public)


def _unless_chosen(exposure: str, options: dict[str, Any], public: bool | None) -> str | None:
    """Word the start-up message, unless the owner has chosen a mode or requires a login."""
    if public is not None or options.get("auth") or options.get("auth_dependency"):
        return None
    return f"Public mode is on, because {exposure} and there is no login.\n{_HOW_TO_TURN_OFF}"


def _is_loopback(host: str) -> bool:
    """Return whether only this machine can reach the address. Any name but `localhost` may lead elsewhere.

    >>> [_is_loopback(host) for host in ("localhost", "127.0.0.1", "[::1]", "0.0.0.0", "[::]", "lab.test", "")]
    [True, True, True, False, False, False, False]
    """
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _will_share(share: bool | None) -> bool:
    """Return whether `launch(share=share)` will open a share link. Gradio itself decides only once it is serving."""
    if share is not None:
        return share
    return bool(
        os.environ.get("GRADIO_SHARE", "").lower() == "true" or utils.colab_check() or utils.is_hosted_notebook()
    )
