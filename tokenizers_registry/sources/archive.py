"""Unpack a zip of tokenizer files, within a size limit and without writing outside the target folder."""

import zipfile
from pathlib import Path, PurePosixPath

from ..errors import FormatError, as_user_error, quoted
from ..system.downloads import download_path, megabytes, sha256_of
from ..system.locations import atomic_write

DEFAULT_MAX_BYTES = 100 * 2**20
MAX_MEMBERS = 200
_WEIGHTS = {".safetensors", ".bin", ".pt", ".pth", ".ckpt", ".h5", ".onnx", ".gguf", ".msgpack", ".py", ".pkl"}


def is_zip(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) in {b"PK\x03\x04", b"PK\x05\x06"}


def unpacked(path: Path, max_bytes: int | None) -> Path:
    """Return a folder with the zip's files. The same zip is unpacked only once."""
    folder = download_path("unpacked") / sha256_of(path)[:16] / path.stem
    if not folder.is_dir():
        with atomic_write(folder) as scratch:
            unpack(path, scratch, max_bytes)
    return folder


def unpack(path: Path, folder: Path, max_bytes: int | None) -> None:
    """Write the zip's files directly into `folder`, without their subfolders, and never as links."""
    limit = max_bytes or DEFAULT_MAX_BYTES
    damaged = f"{path.name} cannot be unpacked: {{reason}}. Make the zip again, without a password."
    with as_user_error(damaged, FormatError), zipfile.ZipFile(path) as archive:
        members: dict[str, zipfile.ZipInfo] = {}
        for member in sorted(archive.infolist(), key=lambda member: member.filename.count("/")):
            inside = PurePosixPath(member.filename.replace("\\", "/"))
            if inside.is_absolute() or ".." in inside.parts:
                raise FormatError(f"{path.name} has {quoted(member.filename)}, which points outside it. Zip it again.")
            if not (member.is_dir() or inside.name.startswith(".") or inside.suffix in _WEIGHTS):
                first = members.setdefault(inside.name, member)
                if first is not member and first.filename.count("/") == member.filename.count("/"):
                    raise FormatError(f"{path.name} holds {inside.name} twice. Zip one tokenizer at a time.")
        # zipfile never yields more than a member's declared size.
        if len(members) > MAX_MEMBERS or sum(member.file_size for member in members.values()) > limit:
            raise FormatError(
                f"{path.name} unpacks to more than the limit of {megabytes(limit)} or {MAX_MEMBERS} files. "
                "Zip the tokenizer's files alone."
            )
        folder.mkdir(parents=True, exist_ok=True)
        for name, member in members.items():
            with archive.open(member) as content:
                (folder / name).write_bytes(content.read(member.file_size))
