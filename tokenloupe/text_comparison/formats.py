"""Write the data of a JSON text in the formats that people put in prompts.

Each is written by its usual library, with the settings that keep the comparison fair: no letter is escaped, no key is
moved, no line is folded, and there is no final line end.
"""

import csv
import io
import json
import math
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

import toon_format
import yaml

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted

FORMAT_TITLES = {"json": "JSON", "minified": "Minified JSON", "yaml": "YAML", "toon": "TOON", "csv": "CSV"}
_CSV_LOSES = "CSV has no types: numbers and true or false come back as text, and null comes back as an empty text."
_NO_CSV = "There is no CSV, because the data is not a list of flat objects that have the same keys."


class Formats(NamedTuple):
    texts: dict[str, str]
    """The data in each format that can hold it, by the format's name. Indented JSON comes first."""
    notices: list[str]


def formats_of(text: str) -> Formats:
    """Write a JSON text's data as indented JSON, minified JSON, YAML, TOON and, if it is a flat table, CSV.

    >>> texts = formats_of('[{"name": "Zoë", "age": 7}]').texts
    >>> texts["minified"], texts["yaml"], texts["csv"]
    ('[{"name":"Zoë","age":7}]', '- name: Zoë\\n  age: 7', 'name,age\\nZoë,7')
    """
    notices: list[str] = []
    try:
        data = _parsed(text, notices)
        texts = {
            "json": json.dumps(data, ensure_ascii=False, indent=2),
            "minified": json.dumps(data, ensure_ascii=False, separators=(",", ":")),
        }
        writers: dict[str, tuple[Callable[[Any], str], Callable[[str], Any]]] = {
            "yaml": (_as_yaml, lambda written: yaml.load(written, getattr(yaml, "CSafeLoader", yaml.SafeLoader))),
            "toon": (toon_format.encode, toon_format.decode),
        }
        for name, (write, read) in writers.items():
            if (written := _if_it_reads_back(data, write, read)) is None:
                notices.append(f"There is no {FORMAT_TITLES[name]}, because it would not read back as the same data.")
            else:
                texts[name] = written
    except RecursionError:
        raise UserError("The JSON is nested too deeply to be written in other formats. Flatten it.") from None
    if _is_flat_table(data):
        texts["csv"] = _as_csv(data)
        has_types = any(not isinstance(value, str) for row in data for value in row.values())
        notices += [_CSV_LOSES] if has_types else []
    else:
        notices.append(_NO_CSV)
    return Formats(texts, notices)


def _parsed(text: str, notices: list[str]) -> Any:
    """Parse JSON, and refuse what Python's parser would change in silence."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(members := dict(pairs)) < len(pairs):
            ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
            raise UserError(f"An object has the key {quoted(key)} twice, so one value would be lost. Remove one.")
        return members

    def number(spelling: str) -> float:
        if not math.isfinite(value := float(spelling)):
            raise UserError(f"{quoted(spelling)} is not a number that JSON can hold. Write null, or put it in quotes.")
        if not notices and Decimal(repr(value)) != Decimal(spelling):
            notices.append(f"Numbers with too many digits are rounded, such as {quoted(spelling)} to {value}.")
        return value

    try:
        data = json.loads(
            text.removeprefix("\ufeff"), object_pairs_hook=without_repeats, parse_float=number, parse_constant=number
        )
        json.dumps(data, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise UserError(f"The text is not JSON ({error.msg} at {place}). Give one JSON value.") from None
    except UnicodeEncodeError:
        raise UserError("The JSON holds half of a character, as an escape such as \\ud83d. Remove it.") from None
    except UserError:
        raise
    except ValueError:
        raise UserError("The JSON holds a whole number with thousands of digits. Put it in quotes.") from None
    return data


def _if_it_reads_back(data: Any, write: Callable[[Any], str], read: Callable[[str], Any]) -> str | None:
    try:
        written = write(data)
        return written if read(written) == data else None
    except (ValueError, yaml.YAMLError):
        return None


def _as_yaml(data: Any) -> str:
    # The faster dumper of libyaml is of no use here, because it escapes emoji whatever its settings.
    written = yaml.safe_dump(data, allow_unicode=True, sort_keys=False, width=math.inf)
    return written.removesuffix("\n...\n").removesuffix("\n")


def _is_flat_table(data: Any) -> bool:
    if not (isinstance(data, list) and data and all(isinstance(row, dict) and row for row in data)):
        return False
    return all(
        row.keys() == data[0].keys() and not any(isinstance(value, dict | list) for value in row.values())
        for row in data
    )


def _as_csv(rows: list[dict[str, Any]]) -> str:
    def line(cells: list[Any]) -> str:
        # With its default line end, the writer quotes a cell that holds either a carriage return or a line feed.
        csv.writer(written := io.StringIO()).writerow(json.dumps(c) if isinstance(c, bool) else c for c in cells)
        return written.getvalue().removesuffix("\r\n")

    return "\n".join([line(list(rows[0])), *(line([row[key] for key in rows[0]]) for row in rows)])
