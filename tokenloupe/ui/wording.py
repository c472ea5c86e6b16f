"""Word a notice for the page: name the page's fields instead of flags, and offer a button for a one-click fix."""

from typing import Any

from tokenizers_registry.notices import Fix, InEnvironment, InTerminal, Notice, SetValue, TokenizerOption, UseTokenizer
from tokenizers_registry.options import FORMATS, OPTIONS

_SEE_SETTINGS = "If you run the server, see Deployment in the manual."
_MOST_BUTTONS = 6
_CHOICES: dict[str, dict[Any, str]] = {
    "header": {True: "First row", False: "No header"},
    "quotes": {True: "Enclose cells", False: "Are text"},
    "skip_bad": {True: "Skip"},
    "split": {"files": "Files"},
    "format": FORMATS,
}


def for_the_page(*parts: object) -> str:
    """Join the parts of a `Notice` into the text that a visitor reads."""
    notice = Notice(*parts)
    needs_owner = any(isinstance(fix, InEnvironment) for fix in notice.fixes)
    return f"{notice.worded(_worded)} {_SEE_SETTINGS}" if needs_owner else notice.worded(_worded)


def buttons_for(notice: Notice) -> list[dict[str, Any]]:
    """Return a button for each fix that one click can apply, in the shape of `Fix` in `static/lib/fixes.js`."""
    buttons: list[dict[str, Any]] = []
    for fix in notice.fixes:
        if isinstance(fix, UseTokenizer):
            buttons += [{"label": f"Use {name}", "name": "tokenizer", "value": name} for name in fix.names]
        elif isinstance(fix, SetValue):
            for value in fix.choices[:_MOST_BUTTONS] if fix.value is None else [fix.value]:
                action = _action(fix, value)
                buttons.append({"label": action[0].upper() + action[1:], "name": fix.name, "value": value})
    return buttons


def _worded(fix: Fix) -> str:
    if isinstance(fix, SetValue):
        name = f"“{_label(fix)}”" if isinstance(fix, TokenizerOption) else f"the {_label(fix)} field"
        return fix.filled(name if fix.value is None else _action(fix, fix.value))
    return "" if isinstance(fix, InTerminal | InEnvironment) else str(fix)


def _label(fix: SetValue) -> str:
    if isinstance(fix, TokenizerOption):
        return OPTIONS[fix.name].label
    return "Bad records" if fix.name == "skip_bad" else fix.name.title()


def _action(fix: SetValue, value: object) -> str:
    if fix.name == "chat":
        return f"{'tick' if value else 'untick'} “Whole conversations”"
    return f"set {_label(fix)} to “{_CHOICES.get(fix.name, {True: 'Yes', False: 'No'}).get(value, value)}”"
