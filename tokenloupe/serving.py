"""Start the web app or the MCP server. The command line and the Python API both call these functions."""

from pathlib import Path

from .api.arguments import Names, listed


def serve(host: str | None = None, port: int | None = None, *, public: bool | None = None, mcp: bool = False) -> None:
    """Start the web app. In a script this call blocks until the server stops, and in a notebook it returns.

    Args:
        host: The address to listen on. By default, 127.0.0.1.
        port: The port to listen on. By default, the first free port from 7860 up.
        public: Whether to use public mode, which keeps each visitor's uploads private, hides your registry and
            tightens the limits. By default, it is on if other machines can reach the app without a login.
        mcp: Also serve the HTTP API's routes to agents, over MCP.
    """
    from .ui import build

    build(public=public).launch(server_name=host, server_port=port, mcp_server=mcp)


def mcp(folders: Names = ()) -> None:
    """Serve an agent over MCP on standard input and output, until it closes them.

    Args:
        folders: The folders whose files the agent may read. By default, the current folder.
    """
    from .agents import check_installed

    check_installed()
    from .agents import stdio
    from .agents.allowed import AllowedFolders

    stdio.serve(AllowedFolders(list(map(Path, listed(folders)))))
