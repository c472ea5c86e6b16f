"""The version, and where the data that comes with it is: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

__version__ = "0.3.0"

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent

CORPORA = _ROOT / "compression" / "corpora.toml"
SAMPLE = _ROOT / "compression" / "sample"
STATS = _ROOT / "stats"
README = _ROOT / "README.md"
DOCS = _ROOT / "docs"
EXAMPLE_TEXTS = _ROOT / "examples" / "texts"
