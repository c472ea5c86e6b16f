"""Serve the MCP tools on standard input and output."""

import os
import sys
from functools import partial
from typing import Any

import anyio
import pydantic
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ..failures import explained
from ..shipped import __version__
from .allowed import Agent, AllowedFolders
from .answers import for_programs
from .server import offer_tools
from .tools import Tool


def serve(allowed: AllowedFolders) -> None:
    """Answer the client until it closes the input."""
    server: Server[Any, Any] = Server("tokenloupe", __version__, f"Counts tokens exactly, also of files. {allowed}")

    async def run(tool: Tool, arguments: pydantic.BaseModel) -> Any:
        return await anyio.to_thread.run_sync(partial(tool, Agent(allowed), **dict(arguments)), abandon_on_cancel=True)

    def word(error: Exception) -> str:
        return allowed.shortened(str(explained(for_programs(error))))

    async def listen() -> None:
        async with stdio_server(stdout=anyio.wrap_file(output)) as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    offer_tools(server, run, word, with_files=True)
    # The protocol gets the output to itself, because one stray line from a library would break it.
    with open(os.dup(sys.stdout.fileno()), "w", encoding="utf-8") as output:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        try:
            anyio.run(listen)
        finally:
            os.dup2(output.fileno(), sys.stdout.fileno())
