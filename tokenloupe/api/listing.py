"""The command `list`."""

from typing import Any

from tokenizers_registry.sources import known

from ..measuring.results import Results


def list_tokenizers() -> list[dict[str, Any]]:
    """List the built-in tokenizers and your own, as `list --json` prints them. Nothing is loaded or downloaded."""
    measured = {info.name: info for info in Results(names_only=True).tokenizers()}
    return [
        {
            "name": entry.name,
            "organization": entry.organization,
            "algorithm": entry.algorithm,
            "vocab_size": measured.get(entry.name, entry).vocab_size,
            "measured": entry.name in measured,
            "kind": entry.kind,
            "models": entry.models,
            **({"unofficial": True} if entry.unofficial else {}),
        }
        for entry in known().values()
    ]
