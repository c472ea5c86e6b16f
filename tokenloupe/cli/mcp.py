import sys
from pathlib import Path
from typing import Annotated

import typer

from .. import serving
from .output import warn


def mcp(
    folders: Annotated[
        list[Path] | None, typer.Argument(help="The folders that the agent may read. By default, the current one.")
    ] = None,
) -> None:
    """Let an agent count, cut and compare tokens, over MCP on standard input and output.

    \b
    An MCP client starts this command itself. Put this in the client's configuration:
      {"mcpServers": {"tokenloupe": {"command": "tokenloupe", "args": ["mcp", "/path/to/project"]}}}
    """
    if sys.stdin.isatty():
        warn("This waits for an MCP client on standard input. Press Ctrl+D to end it, and see: tokenloupe mcp --help")
    serving.mcp(folders or [])
