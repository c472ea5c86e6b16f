"""Tell a file's kind from its name."""

from pathlib import Path

JSON = frozenset({".json", ".jsonl", ".jsonlines", ".ndjson"})
TABLES = frozenset({".csv", ".tsv", ".tab"})
WORKBOOKS = frozenset({".xlsx", ".xlsm"})
MARKUP = frozenset({".md", ".markdown", ".mdx", ".rst", ".tex"})
SETTINGS = frozenset({".xml", ".yaml", ".yml", ".toml", ".ini", ".cfg"})
PROGRAMS = frozenset(
    """.py .pyi .c .h .cc .cpp .cxx .hpp .cs .go .java .kt .scala .js .mjs .cjs .jsx .ts .tsx .vue .svelte .rs .rb .php
    .swift .m .r .jl .lua .pl .sh .bash .zsh .ps1 .sql .hs .ml .ex .exs .erl .clj .dart .zig .cu .f90 .asm .proto
    .html .htm .css .scss .cmake .mk .ipynb makefile dockerfile""".split()  # noqa: SIM905
)
SOURCE_CODE = PROGRAMS | SETTINGS
WHOLE = SOURCE_CODE | MARKUP
"""A file with one of these suffixes is read whole, as one document."""
COMPRESSORS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2", ".zst": "zstd", ".zstd": "zstd"}


def suffix_of(path: Path) -> str:
    """Return a file's suffix in lower case, ignoring compression, or its whole name if it has no suffix.

    >>> suffix_of(Path("Train.JSONL.gz")), suffix_of(Path("Makefile"))
    ('.jsonl', 'makefile')
    """
    path = Path(path.name.lower())
    path = path.with_suffix("") if path.suffix in COMPRESSORS else path
    return path.suffix or path.name
