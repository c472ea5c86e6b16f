"""Download the built-in corpora."""

import lzma
import tarfile
from functools import partial
from pathlib import Path

from tokenizers_registry.errors import DownloadError, as_user_error
from tokenizers_registry.notices import Retry
from tokenizers_registry.system import Chunks, atomic_write, download, download_path, find_downloaded

from .. import shipped
from .catalog import CorpusEntry

_DAMAGED = "The file is damaged ({reason})."
_AGAIN = Retry("Try again.")


def is_downloaded(entry: CorpusEntry) -> bool:
    return not entry.url or any(find_downloaded(file) for file in (entry.file, entry.archive) if file)


def fetch(entry: CorpusEntry) -> Path:
    """Return the path of the corpus's file, after downloading it if necessary."""
    if not entry.url:
        return shipped.SAMPLE / entry.file
    if path := find_downloaded(entry.file):
        return path
    target = download_path(entry.file)
    try:
        if entry.archive:
            _unpack_flores(find_downloaded(entry.archive) or download(entry.url, download_path(entry.archive)), target)
        elif entry.lines:
            download(entry.url, target, transform=partial(_first_lines, entry.lines))
        else:
            download(entry.url, target)
    except DownloadError as error:
        raise DownloadError(f"{entry.name} could not be downloaded.", error) from error
    return target


def _first_lines(count: int, chunks: Chunks) -> Chunks:
    """Yield the first `count` lines of an xz stream, compressed again. The rest, often gigabytes, is not fetched."""
    decompressor, data = lzma.LZMADecompressor(), bytearray()
    found = 0
    for chunk in chunks:
        with as_user_error(_DAMAGED, DownloadError, _AGAIN):
            text = decompressor.decompress(chunk)
        data += text
        found += text.count(b"\n")
        if found >= count:
            data = data[: -len(data.split(b"\n", count)[-1]) or None]
            break
    else:
        if not decompressor.eof:
            raise DownloadError(_DAMAGED.format(reason="it ends early"), _AGAIN)
    yield lzma.compress(data, preset=1)


def _unpack_flores(archive: Path, target: Path) -> None:
    """Write a file for each FLORES language beside `target`, with its `dev` lines and then its `devtest` lines."""
    halves: dict[str, dict[str, bytes]] = {}
    with as_user_error(_DAMAGED, DownloadError, _AGAIN), tarfile.open(archive, "r|gz") as members:
        for member in members:
            name = Path(member.name)
            if name.suffix in {".dev", ".devtest"} and (file := members.extractfile(member)):
                halves.setdefault(name.stem, {})[name.suffix] = file.read().rstrip(b"\n") + b"\n"
    if target.stem not in halves:
        raise DownloadError(_DAMAGED.format(reason=f"{archive.name} lacks {target.stem}"))
    for code, parts in halves.items():
        with atomic_write(target.with_stem(code)) as scratch:
            scratch.write_bytes(parts.get(".dev", b"") + parts.get(".devtest", b""))
