"""Write the page's HTML head, which holds its styles, its settings, and the script that finds the server."""

import json
from dataclasses import asdict

from tokenizers_registry.sources import entry_for

from .. import shipped
from .server.first_scripts import scripts_at_start
from .server.gateway import Gateway
from .server.jobs import MOST_FOR_A_VISITOR
from .server.routes import STATIC
from .server.workspace import IDLE_SECONDS


def head(gateway: Gateway, theme_hash: str, first_models: list[str]) -> str:
    examples = {
        path.stem.split("-")[1].title(): path.read_text(encoding="utf-8")
        for path in sorted(shipped.EXAMPLE_TEXTS.glob("*.txt"))
    }
    access = gateway.limits.access
    settings = {
        "limits": asdict(gateway.limits),
        "idleSeconds": IDLE_SECONDS,
        "mostRuns": MOST_FOR_A_VISITOR,
        "hasLogin": gateway.has_login,
        "examples": examples,
        "firstModels": first_models,
        "firstTokenizers": [entry.name if (entry := entry_for(model, access)) else model for model in first_models],
        "firstScripts": scripts_at_start(),
        "themeHash": theme_hash,
    }
    settings_json = json.dumps(settings).replace("<", "\\u003c")
    styles = "".join(path.read_text(encoding="utf-8") for path in sorted(STATIC.rglob("*.css")))
    return (
        f'<style>{styles}</style><script id="loupe-settings" type="application/json">{settings_json}</script>'
        f"<script>{(STATIC / 'boot.js').read_text(encoding='utf-8')}</script>"
    )


def starter(part: str) -> str:
    """Return the JavaScript that imports and starts one part of the page, for Gradio's `js_on_load`."""
    folder = "document.getElementById('loupe-settings').dataset.static"
    return f"import({folder} + '{part}/index.js').then(it => it.start(element))"
