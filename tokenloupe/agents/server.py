"""Offer the tools on an MCP server, whichever transport it uses."""

from collections.abc import Awaitable, Callable
from typing import Any

import anyio
import pydantic
from mcp import types
from mcp.server.lowlevel import Server

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted

from .answers import as_answer, reworded
from .arguments import checked, model_of
from .descriptions import summary
from .tools import FILE_ARGUMENTS, TOOLS, Tool

Run = Callable[[Tool, pydantic.BaseModel], Awaitable[Any]]
"""Runs a tool with its checked arguments, for a caller of the transport's choosing."""


def offer_tools(
    server: Server[Any, Any], run: Run, word: Callable[[Exception], str], with_files: bool
) -> list[types.Tool]:
    """Make the server list and run the tools, and return that list.

    The SDK's higher level is of no use here: it drops unknown arguments, and parses a text that happens to be JSON.

    Args:
        word: Words an error or a notice for the agent.
        with_files: Whether the agent may name files. If not, the tools have no arguments for them.
    """
    models = {name: model_of(tool, () if with_files else FILE_ARGUMENTS) for name, tool in TOOLS.items()}
    listed = [
        types.Tool(
            name=name,
            description=summary(name, model.model_fields),
            inputSchema=model.model_json_schema(),
            annotations=types.ToolAnnotations(readOnlyHint=True),
        )
        for name, model in models.items()
    ]

    @server.list_tools()  # type: ignore[untyped-decorator]
    async def list_tools() -> list[types.Tool]:
        return listed

    @server.call_tool(validate_input=False)  # type: ignore[untyped-decorator]
    async def call_tool(name: str, arguments: dict[str, Any]) -> list[types.TextContent]:
        try:
            if name not in TOOLS:
                raise UserError(f"There is no tool {quoted(name)}. Use one of: {', '.join(TOOLS)}.")
            given = checked(models[name], arguments)
            result = reworded(await run(TOOLS[name], given), word)
            text = await anyio.to_thread.run_sync(as_answer, result, getattr(given, "limit", None))
            return [types.TextContent(type="text", text=text)]
        except Exception as error:  # The SDK answers with the exception's words, marked as an error.
            raise UserError(word(error).encode(errors="backslashreplace").decode()) from error

    return listed
