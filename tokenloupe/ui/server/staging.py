"""Receive uploaded files, and hold them until a call stores them.

The page sends all the files of one upload under the same batch id. It then passes that id to a call such as
`add_corpus`, which takes the files from here.
"""

import re
import shutil
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path

import anyio

from tokenizers_registry import UserError
from tokenizers_registry.errors import quoted
from tokenizers_registry.system import megabytes, size_of

from .context import RequestContext
from .limits import TooLargeError
from .workspace import drop_stale_batches

MOST_FILES = 1000
_UNSAFE = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|\ud800-\udfff]')


async def receive(
    context: RequestContext, batch: str, kind: str, name: str, stated: int, chunks: AsyncIterator[bytes]
) -> None:
    """Save one file of a batch. Any failure drops the batch. `stated` is the size that the request gives, or 0."""
    folder = _folder(context, batch)
    limit = context.limits.corpus_bytes if kind == "corpus" else context.limits.tokenizer_bytes
    too_large = TooLargeError(f"With {quoted(name)} the upload passes the limit of {megabytes(limit)}. Upload less.")
    try:
        room = limit - await anyio.to_thread.run_sync(size_of, folder)
        if stated > room:
            raise too_large
        target = await anyio.to_thread.run_sync(_make_room, context, folder, name, stated)
        async with await anyio.open_file(target, "xb") as file:
            async for chunk in chunks:
                if (room := room - len(chunk)) < 0:
                    raise too_large
                await file.write(chunk)
        if not stated:
            await anyio.to_thread.run_sync(context.workspaces.check_room, context.workspace, 0)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _make_room(context: RequestContext, folder: Path, name: str, size: int) -> Path:
    context.workspaces.check_room(context.workspace, size)
    drop_stale_batches(folder.parent)
    folder.mkdir(parents=True, exist_ok=True)
    # Keep the end of a long name, because the extension gives the format.
    target = folder / (_UNSAFE.sub("_", name).encode()[-150:].decode(errors="ignore").lstrip(". ") or "file")
    if target.exists() or len(list(folder.iterdir())) >= MOST_FILES:
        raise UserError(
            f"Cannot add {quoted(name)}: an upload takes up to {MOST_FILES:,} files, all with different names."
        )
    return target


@contextmanager
def staged(context: RequestContext, batch: str) -> Iterator[Path]:
    """Yield the batch's only file, or a folder of its files. Whatever the block does not move away is deleted."""
    folder = _folder(context, batch)
    try:
        files = sorted(folder.glob("*"))
        if not files:
            raise UserError("No file arrived. Upload it again.")
        if len(files) == 1:
            yield files[0]
        else:
            together = folder / f".{len(files)} files" / "upload"
            together.mkdir(parents=True)
            for file in files:
                file.rename(together / file.name)
            yield together
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _folder(context: RequestContext, batch: str) -> Path:
    if not re.fullmatch(r"[0-9a-f]{32}", batch):
        raise UserError("An upload needs a batch id of 32 hexadecimal digits.")
    return context.workspaces.staging(context.workspace) / batch
