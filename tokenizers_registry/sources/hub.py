"""Fetch a Hub repository's tokenizer files, and none of its weights or code."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from ..errors import DownloadError
from ..system.downloads import damage
from ..system.locations import mirrored
from .access import OWNER, Access
from .hub_client import HubUnavailableError, Repository
from .hub_copies import cache_folder, keep, last_snapshot, latest, make_room, remember_commit
from .hub_id import HubId
from .source import COMPANIONS, MORE_TEMPLATES, is_tokenizer_file

_MOST_OF_A_KIND = 12
"""The most vocabulary files to download, and the most additional chat templates. No tokenizer needs as many."""


def fetch(hub_id: HubId, access: Access = OWNER) -> Path:
    """Return the local folder that holds the tokenizer, or the file in it that `hub_id` names."""
    subfolder, name = split_path(hub_id.path)
    folder = _fetch_folder(hub_id.repo, hub_id.revision or "main", subfolder, name, access)
    return folder if name in COMPANIONS else folder / name


def split_path(path: str) -> tuple[str, str]:
    """Split a path in a repository into the subfolder and the name of a tokenizer's file. Either may be empty."""
    folder, _, name = path.rpartition("/")
    return (folder, name) if is_tokenizer_file(name) else (path, "")


def _fetch_folder(repo: str, revision: str, subfolder: str, wanted: str, access: Access) -> Path:
    """Return a folder with the tokenizer's files, including the file `wanted` if that is not empty."""
    mirror = mirrored(f"hub/{repo}/{subfolder}") if access.owner else None
    if mirror and mirror.is_dir() and (mirror / wanted).exists():
        return mirror
    needed = [wanted] if wanted else []
    earlier = last_snapshot(cache_folder(repo, access, subfolder), revision)
    copy = earlier if _is_usable(earlier, needed) else None
    remote = Repository(repo, revision, access, patient=not copy)
    try:
        return latest(revision, copy, lambda: _download(remote, subfolder, wanted, access))
    except HubUnavailableError:
        # Another program may have downloaded the tokenizer. Once the Hub has listed the files, though, a failed
        # download proves that the standard cache lacks one of them.
        snapshot = remote.standard_snapshot() if access.owner and not remote.is_listed else None
        if snapshot and _is_usable(snapshot / subfolder, needed):
            return snapshot / subfolder
        raise


def _is_usable(folder: Path, needed: Sequence[str]) -> bool:
    """Tell whether the folder holds a vocabulary and all the `needed` files, and none of them is plainly damaged."""
    present = [path for path in folder.glob("*") if is_tokenizer_file(path.name) and path.is_file()]
    has_vocabulary = any(path.name not in COMPANIONS for path in present)
    # A chat template may well start like a web page, or be empty.
    is_damaged = any(damage(path) for path in present if path.suffix != ".jinja")
    return has_vocabulary and all((folder / name).is_file() for name in needed) and not is_damaged


def _download(remote: Repository, subfolder: str, wanted: str, access: Access) -> Path:
    paths = _tokenizer_files(list(map(PurePosixPath, remote.files)), remote.repo, subfolder, wanted)
    names = {str(path): str(path.relative_to(subfolder)) for path in paths}
    cache = cache_folder(remote.repo, access, subfolder)
    folder = cache / "snapshots" / remote.commit
    if not _is_usable(folder, list(names.values())):
        with remote.downloaded(names) as files:
            if not access.owner:
                make_room()
            keep({names[path]: file for path, file in files.items()}, folder)
    remember_commit(cache, remote.revision, remote.commit)
    return folder


def _tokenizer_files(listed: Sequence[PurePosixPath], repo: str, subfolder: str, wanted: str) -> list[PurePosixPath]:
    """Choose which of a repository's files to download."""
    folder = PurePosixPath(subfolder)
    names = [path.name for path in listed if path.parent == folder and is_tokenizer_file(path.name)]
    if wanted and wanted not in names:
        raise DownloadError(f"{repo} has no file {folder / wanted}. Check its name, and the revision.")
    if "tokenizer.json" in names:
        names = [name for name in names if name in {"tokenizer.json", "tekken.json", wanted, *COMPANIONS}]
        names = [name for name in names if name != "config.json"]
    if not (vocabularies := sorted(set(names) - set(COMPANIONS), key=lambda name: (name != wanted, name))):
        raise DownloadError(f"{repo / folder} holds no tokenizer files. {_where_else(listed, repo)}")
    templates = [path for path in listed if path.parent == folder / MORE_TEMPLATES and path.match("[a-z]*.jinja")]
    templates.sort(key=lambda path: path.stem != "tool_use")
    # The vocabulary comes last, so that an interrupted download leaves nothing in the cache that passes for whole.
    names = [*(name for name in names if name in COMPANIONS), *vocabularies[:_MOST_OF_A_KIND]]
    return [*templates[:_MOST_OF_A_KIND], *(folder / name for name in names)]


def _where_else(listed: Sequence[PurePosixPath], repo: str) -> str:
    """Return a sentence that suggests where to find the tokenizer instead."""
    vocabularies = [path for path in listed if is_tokenizer_file(path.name) and path.name not in COMPANIONS]
    if folders := sorted({str(repo / path.parent) for path in vocabularies}):
        return f"Give {' or '.join(folders[:4])}."
    # An mmproj file is a model's vision part, and later parts of a split model have no tokenizer.
    if models := sorted(str(path) for path in listed if path.suffix == ".gguf" and "mmproj" not in path.name):
        return f"Name one of its GGUF files, such as {repo}/{models[0]}, or a quantization, as in {repo}:Q4_K_M."
    return "Name the repository of the model that it is based on."
