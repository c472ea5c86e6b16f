"""The MCP tools for agents. The same tools are served over standard input and output, and over HTTP by the app."""

from importlib.metadata import PackageNotFoundError, version

from tokenizers_registry import UserError


def check_installed() -> None:
    """Raise an error that says what to install, unless a usable version of the MCP SDK is there."""
    try:
        installed = version("mcp")
    except PackageNotFoundError:
        raise UserError('The MCP server needs an optional package. In a clone, run: pip install ".[mcp]"') from None
    if not installed.startswith("1."):
        raise UserError(
            f"The MCP server needs version 1 of the package mcp, as Gradio does, and {installed} is installed.",
            'Run: pip install "mcp>=1.30,<2"',
        )
