"""Bring a built-in corpus to this machine."""

import lzma
import tarfile
from functools import partial
from pathlib import Path

from tokenizers_registry.download import Chunks, at_hand, download, download_path
from tokenizers_registry.errors import DownloadError, blamed_on
from tokenizers_registry.locations import written_whole

from .. import shipped
from .corpus_catalog import Listing


def is_at_hand(listing: Listing) -> bool:
    return not listing.url or any(at_hand(file) for file in (listing.file, listing.archive) if file)


def fetch(listing: Listing) -> Path:
    if not listing.url:
        return shipped.SAMPLE / listing.file
    if path := at_hand(listing.file):
        return path
    target = download_path(listing.file)
    try:
        with blamed_on("The file is damaged ({reason}). Try again.", DownloadError):
            if listing.archive:
                _unpack_flores(
                    at_hand(listing.archive) or download(listing.url, download_path(listing.archive)), target
                )
            elif listing.lines:
                download(listing.url, target, transform=partial(_first_lines, listing.lines))
            else:
                download(listing.url, target)
    except DownloadError as error:
        raise DownloadError(f"{listing.name} could not be downloaded. {error}") from error
    return target


def _first_lines(count: int, chunks: Chunks) -> Chunks:
    """The start of an xz stream, as xz again. The rest, often many gigabytes, is never fetched."""
    decompressor, data = lzma.LZMADecompressor(), bytearray()
    found = 0
    for chunk in chunks:
        text = decompressor.decompress(chunk)
        data += text
        found += text.count(b"\n")
        if found >= count:
            data = data[: -len(data.split(b"\n", count)[-1]) or None]
            break
    else:
        if not decompressor.eof:
            raise EOFError("it ends early")
    yield lzma.compress(data, preset=1)


def _unpack_flores(archive: Path, target: Path) -> None:
    """Write every language beside `target` in one pass: its `dev` lines, then its `devtest` lines."""
    halves: dict[str, dict[str, bytes]] = {}
    with tarfile.open(archive, "r|gz") as members:
        for member in members:
            name = Path(member.name)
            if name.suffix in {".dev", ".devtest"} and (content := members.extractfile(member)):
                halves.setdefault(name.stem, {})[name.suffix] = content.read().rstrip(b"\n") + b"\n"
    if target.stem not in halves:
        raise ValueError(f"{archive.name} lacks {target.stem}")
    for code, parts in halves.items():
        with written_whole(target.with_stem(code)) as scratch:
            scratch.write_bytes(parts.get(".dev", b"") + parts.get(".devtest", b""))
