from typing import Annotated

import typer

from .. import serving


def serve(
    host: Annotated[
        str | None, typer.Option(metavar="H", help="The address to listen on. [default: 127.0.0.1]")
    ] = None,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=65535, help="The port to listen on. [default: 7860]")
    ] = None,
    public: Annotated[
        bool | None,
        typer.Option(
            "--public/--no-public",
            help="Public mode keeps each visitor's uploads private, hides your registry and tightens the limits. "
            "Without it, all visitors share your uploads and Hub token. "
            "[default: on if other machines can reach the app without a login]",
        ),
    ] = None,
    mcp: Annotated[bool, typer.Option("--mcp", help="Also serve the HTTP API's routes to agents, over MCP.")] = False,
) -> None:
    """Start the web app, and serve it until you press Ctrl+C.

    \b
    Example:
      tokenloupe serve --port 8000
    """
    serving.serve(host, port, public=public, mcp=mcp)
