"""Fetch the header of a GGUF file on the Hub by range requests, and none of its weights."""

import hashlib
import re
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ..errors import DownloadError
from ..notices import first_few
from ..system.locations import atomic_write, mirrored
from .access import OWNER, Access
from .gguf_header import header_of, is_gguf
from .hub_client import HubUnavailableError, Repository
from .hub_copies import cache_folder, last_snapshot, latest, make_room, remember_commit
from .hub_id import HubId

_FIRST_RANGE = 2**20
_NO_TOKENIZER = re.compile(r"mmproj|(?:^|/)(?:mtp-|imatrix)[^/]*$|-(?!00001)\d{5}-of-\d{5}\.gguf$")
"""GGUF files with no tokenizer: vision parts, draft heads, calibration data, and a split model's later parts."""
_QUANTIZATION = re.compile(r"(?i)(?<![a-z0-9])(?:[it]?q\d\w*|b?f(?:16|32)|\w\wfp4\w*)(?=[.-])")


def fetch(hub_id: HubId, access: Access = OWNER) -> Path:
    """Return the path of a local file that holds the GGUF file's header, and has the same name."""
    if hub_id.tag:
        hub_id = replace(hub_id, path=_tagged_file(hub_id, access), tag="")
    if access.owner and (mirror := mirrored(f"hub/{hub_id.repo}/{hub_id.path}")):
        return mirror
    cache, name = _cache_folder(f"{hub_id.repo}/{hub_id.path}", access), PurePosixPath(hub_id.path).name
    with suppress(OSError):
        cache_folder(hub_id.repo, access, hub_id.path).rename(cache)  # Move a header that an earlier release kept.
    revision = hub_id.revision or "main"
    earlier = last_snapshot(cache, revision) / name
    copy = earlier if is_gguf(earlier) else None
    repository = Repository(hub_id.repo, revision, access, patient=not copy)
    return latest(revision, copy, lambda: _download(repository, hub_id.path, cache, access))


def _cache_folder(key: str, access: Access) -> Path:
    """Return a folder named by a hash, because GGUF names are long and Windows allows a path only 260 characters."""
    return cache_folder(f"gguf/{hashlib.sha256(key.encode()).hexdigest()[:16]}", access)


def _tagged_file(hub_id: HubId, access: Access) -> str:
    """Return the path of the file that `org/name:TAG` stands for, and remember it for when the Hub is out of reach."""
    if access.owner and (mirror := mirrored(f"hub/{hub_id.repo}")):
        with suppress(DownloadError):
            return _choose((path.relative_to(mirror).as_posix() for path in mirror.rglob("*")), hub_id)
    remembered = _cache_folder(str(hub_id).lower(), access) / "file"
    try:
        path = _choose(Repository(hub_id.repo, hub_id.revision, access, patient=not remembered.is_file()).files, hub_id)
    except HubUnavailableError:
        if remembered.is_file():
            return remembered.read_text(encoding="utf-8")
        raise
    with atomic_write(remembered) as scratch:
        scratch.write_text(path, encoding="utf-8")
    return path


def _choose(paths: Iterable[str], hub_id: HubId) -> str:
    """Choose the GGUF file that the id's tag names.

    A tag is a quantization in any letter case, or a file's name. As in Ollama, `latest` means Q4_K_M if there is one.

    >>> _choose(["m-BF16.gguf", "mmproj-F16.gguf", "m-F16.gguf"], HubId("org/name", tag="f16"))
    'm-F16.gguf'
    """
    models = sorted(path for path in paths if path.endswith(".gguf") and not _NO_TOKENIZER.search(path))
    if not models:
        raise DownloadError(f"{hub_id.repo} has no GGUF file. Leave out :{hub_id.tag}, or name another repository.")
    is_latest = hub_id.tag.lower() == "latest"
    tagged = re.compile(rf"(?i)(?<![a-z0-9]){re.escape('Q4_K_M' if is_latest else hub_id.tag)}(?:[.-]|$)")
    if found := [path for path in models if tagged.search(PurePosixPath(path).name)] or (models if is_latest else []):
        return min(found, key=len)
    tags = sorted({tag.upper() for path in models for tag in _QUANTIZATION.findall(PurePosixPath(path).name)})
    raise DownloadError(
        f"{hub_id.repo} has no GGUF file for {hub_id.tag}. Choose from {first_few(tags or models, 30)}."
    )


def _download(repository: Repository, path: str, cache: Path, access: Access) -> Path:
    commit, size = repository.locate(path)
    target = cache / "snapshots" / commit / PurePosixPath(path).name
    if not is_gguf(target):
        with closing(_chunks(repository, path, commit, size)) as chunks:
            header = header_of(chunks, target.name, access.max_bytes)
        if not access.owner:
            make_room()
        with atomic_write(target) as scratch:
            scratch.write_bytes(header)
    remember_commit(cache, repository.revision, commit)
    return target


def _chunks(repository: Repository, path: str, commit: str, size: int | None) -> Generator[bytes, None, None]:
    """Yield the file from its start for as long as the caller reads on. Each request adds half of what was read."""
    start = 0
    while size is None or start < size:
        position = start
        for chunk in repository.read_range(path, commit, start, start + max(_FIRST_RANGE, start // 2)):
            yield chunk
            position += len(chunk)
        if position == start:
            return
        start = position
