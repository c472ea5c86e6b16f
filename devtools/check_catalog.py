"""Look for false alarms: run `check` on each catalog entry that needs no download, and on the mirror's own files."""

import sys
import warnings
from pathlib import Path

from tokenizers_registry import Tokenizer
from tokenizers_registry.sources import Source, catalog
from tokenizers_registry.system.locations import mirrored
from tokenloupe.checking.model import check_model


def main() -> None:
    warnings.simplefilter("ignore")
    sources = [entry.source() for entry in catalog.entries().values() if entry.local_path() and not entry.unofficial]
    paths: list[Path] = [*mirror.glob("hub/*/*"), *mirror.glob("gguf/*.gguf")] if (mirror := mirrored("")) else []
    sources += [Source(str(path), path) for path in sorted(paths)]
    errors = 0
    for source in sources:
        for finding in check_model(Tokenizer(source)).findings:
            errors += finding.severity == "error"
            print(f"{source.name}: {finding.severity} {finding.kind}: {finding.message}", flush=True)
    print(f"{errors} errors in {len(sources)} tokenizers")
    sys.exit(1 if errors else 0)


if __name__ == "__main__":
    main()
