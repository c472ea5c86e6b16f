"""Write the files that users name as outputs: whole or not at all, and with no copy left behind after a kill."""

import errno
import os
import shutil
import stat
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from .locations import atomic_write
from .scratch import sweep_here_too
from .worker import Worker

_OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def write_output(target: Path, copied_from: Sequence[Path] = ()) -> Iterator[Path]:
    """Yield the path of a draft, which replaces the file `target` if the block succeeds.

    Write to the draft in this process, and do not rename it. If `target` is a symbolic link, the file that it points
    to is replaced. An existing file keeps its permissions and owner, and a read-only one raises `PermissionError`.
    A new file is no more open to other users than the files that its content is `copied_from`.
    """
    target = Path(os.path.realpath(target))
    if target.is_symlink():  # Only a loop of links cannot be resolved.
        raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), str(target))
    if target.exists() and not target.is_file():
        raise OSError(errno.EINVAL, "It is a folder, a pipe or a device", str(target))
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(target))
    mode = 0o666
    for source in copied_from:
        mode &= source.stat().st_mode | 0o600
    target.parent.mkdir(parents=True, exist_ok=True)
    nameless = _open_nameless(target.parent, mode)
    with _named_draft(target, mode) if nameless is None else _nameless_draft(target, nameless) as draft:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written)  # Otherwise a power cut just after the rename can leave an empty file.
        if target.exists():
            _copy_access_rights(target, draft)


def _open_nameless(folder: Path, mode: int) -> int | None:
    """Open a new file that has no name in the folder, or return None if the system cannot. Only Linux can."""
    if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir():
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_RDWR, mode)
    return None


@contextmanager
def _nameless_draft(target: Path, descriptor: int) -> Iterator[Path]:
    """Yield a path to the nameless file, and name it at the end. The system frees it if this process dies before."""
    draft = _OPEN_FILES / str(descriptor)
    named = target.with_name(f"tokenloupe-{uuid.uuid4().hex}")
    try:
        yield draft
        # A link cannot replace a file, so the draft has another name for an instant. `src_dir_fd` makes Python call
        # `linkat`, which follows the path in /proc.
        os.link(draft, named, src_dir_fd=descriptor)
        named.replace(target)
    finally:
        os.close(descriptor)
        named.unlink(missing_ok=True)


@contextmanager
def _named_draft(target: Path, mode: int) -> Iterator[Path]:
    """Yield a draft in a private folder beside the target. If this process is killed, a worker deletes the folder."""
    with closing(Worker()) as cleaner:
        cleaner.call(sweep_here_too, target.parent)
        with atomic_write(target) as draft:
            draft.touch(mode)
            yield draft


def _copy_access_rights(original: Path, draft: Path) -> None:
    """Give the draft the original's owner, group, access list and permissions, as far as this user may."""
    status = original.stat()
    for owner in ({"group": status.st_gid}, {"user": status.st_uid}):
        with suppress(OSError, AttributeError):  # Windows has no owners of this kind.
            shutil.chown(draft, **owner)
    with suppress(OSError, AttributeError):  # Only Linux keeps the access list there.
        os.setxattr(draft, "system.posix_acl_access", os.getxattr(original, "system.posix_acl_access"))
    if stat.S_IMODE(draft.stat().st_mode) != stat.S_IMODE(status.st_mode):
        shutil.copymode(original, draft)
