"""Download files into the home, and keep only those that arrived whole."""

import gzip
import hashlib
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from ..errors import DownloadError
from ..notices import InEnvironment, Notice
from .locations import atomic_write, home, mirrored
from .network import NO_NETWORK_FIX, SIGN_IN, UnreachableError, request

Chunks = Iterator[bytes]

_WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml\b|<!--|<(!doctype|html|head|body|meta|script|title)[\s>])", re.I)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def megabytes(size: int) -> str:
    return f"{size / 2**30:.3g} GB" if size >= 2**30 else f"{size / 2**20:.3g} MB"


def find_downloaded(relative: str) -> Path | None:
    """Return the path of a file in the mirror or among the downloads, or None if neither has a sound copy."""
    cached = download_path(relative)
    return mirrored(relative) or (cached if cached.is_file() and not damage(cached) else None)


def download_path(relative: str) -> Path:
    return home() / "downloads" / relative


def damage(path: Path, name: str = "") -> str | None:
    """Say what is wrong if a download is a web page or unfinished JSON, or else return None.

    Only the file's start and end are read. `name` is the file's real name, if `path` is a temporary one.
    """
    name = name or path.name
    with path.open("rb") as file:
        start = file.read(512)
        file.seek(max(0, file.seek(0, os.SEEK_END) - 512))
        end = file.read().rstrip()
    if _WEB_PAGE.match(start):
        return _web_page(name)
    if name.endswith((".json", ".jsonl")) and not end.endswith((b"}", b"]")):
        return broke_off(name)
    return None


def broke_off(name: str) -> str:
    return Notice(f"The download of {name} broke off.", NO_NETWORK_FIX)


def download(
    url: str, target: Path, *, sha256: str | None = None, transform: Callable[[Chunks], Chunks] = lambda chunks: chunks
) -> Path:
    """Save `url` as `target`, whole or not at all. `transform` may rewrite the chunks, or stop before the end."""
    name = url.rsplit("/", 1)[-1]
    with request(url) as reply, atomic_write(target) as scratch:
        if reply.headers.get("content-type", "").startswith("text/html"):
            raise UnreachableError(_web_page(name))
        size = int(reply.headers.get("content-length") or 0)
        with scratch.open("wb") as file:
            file.writelines(transform(_with_progress(reply.iter_bytes(), name, size)))
        if problem := damage(scratch, target.name):
            raise UnreachableError(problem)
        # A reply that does not announce its length can end early with no error.
        if not scratch.stat().st_size or (target.suffix == ".gz" and not _is_whole_gzip(scratch)):
            raise UnreachableError(broke_off(name))
        if sha256 and sha256_of(scratch) != sha256:
            raise DownloadError(
                f"{url} is not the file that the catalog pins: its SHA-256 differs. A proxy may have changed it.",
                InEnvironment("Try another network, or use TOKENLOUPE_MIRROR."),
            )
    return target


def _web_page(name: str) -> str:
    return Notice(f"A web page came in place of {name}.", SIGN_IN)


def _is_whole_gzip(path: Path) -> bool:
    try:
        with gzip.open(path) as file:
            file.seek(0, os.SEEK_END)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        return False
    return True


def _with_progress(chunks: Chunks, name: str, size: int) -> Chunks:
    from tqdm import tqdm

    hidden = not sys.stderr.isatty()
    with tqdm(desc=name, total=size or None, unit="B", unit_scale=True, leave=False, disable=hidden) as bar:
        for chunk in chunks:
            bar.update(len(chunk))
            yield chunk
