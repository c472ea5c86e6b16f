"""Read the configs and weights of the model that a tokenizer belongs to, from a folder or from the Hub.

These files do not change the tokens, so they are read only when asked for, and are part of no fingerprint.
"""

from collections.abc import Generator, Iterator
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

from ..errors import DownloadError
from ..system.downloads import download_path, megabytes, sha256_of
from . import catalog, hub, registry
from .hub_client import Repository, standard_folder
from .hub_copies import keep
from .source import MODEL_CONFIGS, Source
from .tokenizer_file import TokenizerFile

_BLOCK = 2**20
_LARGEST_CONFIG = 4 * 2**20


class ModelFiles:
    """The files of one tokenizer's model, by name."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.folder = source.path if source.path.is_dir() else source.path.parent
        """The folder with the tokenizer's own files."""
        self._is_downloaded = bool(source.hub_id) and self.folder.is_relative_to(download_path(""))
        self.hub_id = source.hub_id if self._is_downloaded or source.built_in else None
        """The repository that has the model's other files, or None if they can only be in `folder`."""

    @property
    def is_whole(self) -> bool:
        """Tell whether all the model's files can be seen. If not, a missing file says nothing about the model."""
        source = self._source
        if source.built_in or (source.stored and registry.find(source.name)):
            return False
        if source.hub_id:
            return self._is_downloaded
        config = self.folder / "tokenizer_config.json"
        pins = {entry.files.get(config.name) for entry in catalog.entries().values()}
        return not (config.is_file() and sha256_of(config) in pins)  # A catalog entry's files were copied here.

    def config(self, name: str) -> TokenizerFile | None:
        """Return one of `MODEL_CONFIGS`, or None if the model lacks it. A catalog entry's is never looked up."""
        if self._source.built_in:
            return None
        path = (self._fetched_configs if self.hub_id else self.folder) / name
        return TokenizerFile(path) if path.is_file() else None

    @cached_property
    def _fetched_configs(self) -> Path:
        """Download the configs into a subfolder, where they cannot change how the tokenizer is read, and return it."""
        folder = self.folder / "model"
        # Releases before 0.3 saved an empty file when the Hub did not announce a config's size.
        if folder.is_dir() and all(path.stat().st_size for path in folder.glob("*.json")):
            return folder
        names = {str(self._subfolder / name): name for name in MODEL_CONFIGS if name in self.names}
        for path, name in names.items():
            if (self._repository.files[path] or 0) > _LARGEST_CONFIG:
                raise DownloadError(f"{name} was not downloaded, because it is over {megabytes(_LARGEST_CONFIG)}.")
        with self._repository.downloaded(names) as files:
            return keep({names[path]: file for path, file in files.items()}, folder)

    @cached_property
    def names(self) -> list[str]:
        """List the files that lie beside the tokenizer's."""
        if not self.hub_id:
            return [] if self._source.built_in else sorted(path.name for path in self.folder.iterdir())
        paths = map(PurePosixPath, self._repository.files)
        return sorted(path.name for path in paths if path.parent == self._subfolder)

    def size(self, name: str) -> int:
        """Return the size of a file in bytes."""
        if path := self.local_copy(name):
            return path.stat().st_size
        remote, listed = self._repository, str(self._subfolder / name)
        if (size := remote.files.get(listed) or remote.locate(listed, remote.commit)[1]) is None:
            raise DownloadError(f"The Hub does not give the size of {name}. Download the model, and give its folder.")
        return size

    def read(self, name: str, start: int, end: int) -> Iterator[bytes]:
        """Yield a file's bytes from `start` to `end` in chunks, or fewer if the file ends before that."""
        with closing(self._chunks(name, start, end)) as chunks:
            while start < end and (chunk := next(chunks, None)) is not None:
                yield chunk[: end - start]
                start += len(chunk)

    def _chunks(self, name: str, start: int, end: int) -> Generator[bytes, None, None]:
        """Yield a file's bytes from `start`. They may go on beyond `end`."""
        if path := self.local_copy(name):
            with path.open("rb") as file:
                file.seek(start)
                yield from iter(partial(file.read, min(_BLOCK, end - start)), b"")
        else:
            yield from self._repository.read_range(str(self._subfolder / name), self._repository.commit, start, end)

    def local_copy(self, name: str) -> Path | None:
        """Return the file's path if it needs no download. transformers may have put it in the standard cache."""
        if not self.hub_id:
            return self.folder / name
        path = standard_folder(self.hub_id.repo) / "snapshots" / self._repository.commit / self._subfolder / name
        return path if self._source.access.owner and path.is_file() else None

    @cached_property
    def _subfolder(self) -> PurePosixPath:
        return PurePosixPath(hub.split_path(self.hub_id.path)[0] if self.hub_id else "")

    @cached_property
    def _repository(self) -> Repository:
        assert self.hub_id
        return Repository(self.hub_id.repo, self.hub_id.revision, self._source.access)
