"""List and download a Hub repository's files with `huggingface_hub`, and explain its failures to the user.

This is the only module that calls the library. It is slow to import, so each function imports it when needed.
"""

import os
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Literal, TypeVar
from urllib.parse import urlsplit

from ..errors import DownloadError
from ..notices import InEnvironment, InTerminal, Notice, Retry
from ..system.downloads import broke_off, damage, download_path, megabytes
from ..system.network import (
    SIGN_IN,
    RefusedError,
    UnreachableError,
    failures_explained,
    patiently,
    proxy_checked,
    request,
    timeout,
)
from ..system.scratch import scratch_folder
from .access import OWNER, Access

T = TypeVar("T")
COMMIT = re.compile(r"[0-9a-f]{40}")
MAX_LISTED_FOR_VISITORS = 20_000

_NOT_THE_HUB = Notice("The reply was not the Hub's.", SIGN_IN, InEnvironment("Otherwise check HF_ENDPOINT."))
_NO_LIMIT = InTerminal("The command line has no limit.")


class HubUnavailableError(DownloadError):
    """The Hub is busy, blocked or out of reach. The repository may well exist, so an earlier download may be used."""


class MissingFileError(DownloadError):
    """The repository exists, but does not have the file."""


def is_offline() -> bool:
    value = os.environ.get("HF_HUB_OFFLINE") or os.environ.get("TRANSFORMERS_OFFLINE", "")
    return value.upper() in {"1", "ON", "YES", "TRUE"}


def standard_cache() -> Path:
    """Return the folder in which `huggingface_hub` keeps downloads, for transformers and `datasets` too."""
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE).expanduser().absolute()


def standard_folder(repo: str, repo_type: str = "model") -> Path:
    """Return the repository's folder in the standard cache."""
    return standard_cache() / f"{repo_type}s--{repo.replace('/', '--')}"


def _owners_cache() -> Path:
    """Return the standard cache, or a cache in the home if the standard one is read-only."""
    with suppress(OSError):
        standard_cache().mkdir(parents=True, exist_ok=True)
    return standard_cache() if os.access(standard_cache(), os.W_OK) else download_path("hub-cache")


class Repository:
    """One revision of a Hub repository. A failure raises a `DownloadError` that names the cause and the fix."""

    def __init__(
        self,
        repo: str,
        revision: str | None = None,
        access: Access = OWNER,
        patient: bool = True,
        repo_type: Literal["model", "dataset"] = "model",
    ) -> None:
        """With `patient`, a request is repeated while the Hub is busy. A caller that has a copy need not wait."""
        self.repo = repo
        self._type = repo_type
        self.revision = revision or "main"
        self._access = access
        self._patient = patient
        self._endpoint = os.environ.get("HF_ENDPOINT", "").rstrip("/") or "https://huggingface.co"
        # None leaves the choice to the library, which honours HF_HUB_DISABLE_IMPLICIT_TOKEN.
        self._token: bool | None = None if access.owner else False

    @cached_property
    def commit(self) -> str:
        """Ask the Hub which commit the revision stands for now."""
        from huggingface_hub import HfApi

        ask = partial(HfApi(self._endpoint).repo_info, self.repo, revision=self.revision, repo_type=self._type)
        return self._checked_commit(self._ask(lambda: ask(timeout=timeout(), token=self._token).sha))

    @cached_property
    def files(self) -> dict[str, int | None]:
        """List all the files of the commit, as a mapping from path to size. Some mirrors give no size."""
        from huggingface_hub.utils import paginate

        url = f"{self._endpoint}/api/{self._type}s/{self.repo}/tree/{self.commit}"
        limit = None if self._access.owner else MAX_LISTED_FOR_VISITORS

        def list_tree() -> dict[str, int | None]:
            # `HfApi.list_repo_tree` makes this same call, but without a timeout, so it can wait for ever.
            tree = paginate(url, {"recursive": True, "expand": False}, self._headers(), timeout())
            files = {entry["path"]: entry.get("size") for entry in islice(tree, limit) if entry["type"] == "file"}
            if any(tree):
                raise DownloadError(f"{self.repo} has more files than the limit of {limit:,}.", _NO_LIMIT)
            return files

        return self._ask(list_tree, is_listing=True)

    @property
    def is_listed(self) -> bool:
        """Tell whether `files` has been fetched."""
        return "files" in vars(self)

    def standard_snapshot(self) -> Path | None:
        """Without asking the Hub, return the revision's folder in the standard cache. It may lack any file."""
        folder = standard_folder(self.repo, self._type)
        ref = folder / "refs" / self.revision
        commit = ref.read_text().strip() if ref.is_file() else self.revision
        return folder / "snapshots" / commit if COMMIT.fullmatch(commit) else None

    def saved_listing(self, commit: str) -> list[str]:
        """Return the paths of all the commit's files if `hf download` or the like has saved them, or else none."""
        from huggingface_hub import errors, get_cached_repo_tree

        try:
            return [file.path for file in get_cached_repo_tree(self.repo, repo_type=self._type, revision=commit)]
        except (errors.CachedRepoTreeNotFoundError, errors.HFValidationError):
            return []

    def locate(self, name: str, commit: str | None = None) -> tuple[str, int | None]:
        """Return a file's commit and size, without downloading it. The size is None if the server does not give it."""
        from huggingface_hub import get_hf_file_metadata

        revision = commit or self.revision
        found = self._ask(lambda: get_hf_file_metadata(self._url(name, revision), self._token, timeout()), name)
        return self._checked_commit(found.commit_hash), found.size

    def read_range(self, name: str, commit: str, start: int, end: int) -> Generator[bytes, None, None]:
        """Yield a file's bytes from `start` to `end` in chunks, which the library cannot do without the whole file.

        If the server ignores ranges, the chunks go on to the end of the file.
        """
        try:
            with request(self._url(name, commit), self._headers() | {"Range": f"bytes={start}-{end - 1}"}) as reply:
                position = start if reply.status_code == 206 else 0
                for chunk in reply.iter_bytes():
                    yield chunk[max(start - position, 0) :]
                    position += len(chunk)
        except RefusedError as error:
            raise self._explain(error, name) from error

    def _url(self, name: str, revision: str) -> str:
        from huggingface_hub import hf_hub_url

        return hf_hub_url(self.repo, name, repo_type=self._type, revision=revision, endpoint=self._endpoint)

    @contextmanager
    def downloaded(self, names: Iterable[str]) -> Iterator[dict[str, Path]]:
        """Download some of the listed files, and yield the path of each by its name.

        The owner's files stay in the library's cache, so a download that failed half-way resumes with the next file.
        A visitor's go to a cache that is deleted after the block, because the standard one may hold private files.
        """
        sizes = {name: self.files[name] for name in names}
        self._check_limit(size or 0 for size in sizes.values())
        with nullcontext(None) if self._access.owner else scratch_folder() as cache:
            paths: dict[str, Path] = {}
            for name, size in sizes.items():
                paths[name] = self.download(name, self.commit, partial(_size_problem, size), cache)
                self._check_limit(path.stat().st_size for path in paths.values())
            yield paths

    def download(
        self, name: str, commit: str, problem_of: Callable[[Path], str | None], cache: Path | None = None
    ) -> Path:
        """Return the path of a file in the library's cache, after downloading it if it is missing or damaged there.

        `problem_of` says what is wrong with a copy, or returns None. `cache` takes the place of the owner's cache.
        """
        from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

        target = cache or _owners_cache()
        for folder in (cache or standard_cache(), target):
            cached = try_to_load_from_cache(self.repo, name, folder, commit, self._type)
            if isinstance(cached, str) and not problem_of(Path(cached)):
                return Path(cached)

        self.locate(name, commit)  # This fails within seconds, where the library would keep trying for minutes.
        if os.environ.get("TOKENLOUPE_TIMEOUT"):
            constants.HF_HUB_DOWNLOAD_TIMEOUT = timeout()  # type: ignore[assignment]  # No argument sets this.
        fetch = partial(
            hf_hub_download,
            self.repo,
            name,
            repo_type=self._type,
            revision=commit,
            cache_dir=target,
            endpoint=self._endpoint,
            force_download=isinstance(cached, str),
        )
        path = Path(self._ask(lambda: str(fetch(token=self._token)), name))
        if problem := problem_of(path):
            path.resolve().unlink()  # Otherwise other programs would find the bad file in the cache.
            path.unlink(missing_ok=True)
            raise HubUnavailableError(f"{self.repo} could not be downloaded.", problem)
        return path

    def _check_limit(self, sizes: Iterable[int]) -> None:
        if (limit := self._access.max_bytes) is not None and sum(sizes) > limit:
            raise DownloadError(
                f"The tokenizer files of {self.repo} are larger than the limit of {megabytes(limit)}.", _NO_LIMIT
            )

    def _checked_commit(self, commit: str | None) -> str:
        if not (isinstance(commit, str) and COMMIT.fullmatch(commit)):
            raise HubUnavailableError(f"{self.repo} could not be downloaded.", _NOT_THE_HUB)
        return commit

    def _ask(self, call: Callable[[], T], name: str = "", is_listing: bool = False) -> T:
        """Run a call of the library, which concerns the file `name` if one is given, and explain any failure."""
        if is_offline():
            raise HubUnavailableError(
                f"{self.repo} is not downloaded, and downloads are off.",
                InEnvironment("Unset HF_HUB_OFFLINE once to fetch the files."),
            )
        try:
            return patiently(lambda: self._try(call, name)) if self._patient else self._try(call, name)
        except UnreachableError as error:
            raise HubUnavailableError(f"{self.repo} could not be downloaded.", error) from error
        except RefusedError as error:
            if error.status == 401 and self._is_the_hubs(error) and "authorization" in self._headers():
                return self._ask_without_token(call, name)
            if is_listing and error.status == 404:
                fix = InEnvironment("Check that HF_ENDPOINT names a complete mirror of the Hub.")
                raise HubUnavailableError(f"The server has {self.repo}, but does not list its files.", fix) from error
            raise self._explain(error, name) from error

    def _headers(self) -> dict[str, str]:
        from huggingface_hub.utils import build_hf_headers

        return build_hf_headers(token=self._token)

    def _ask_without_token(self, call: Callable[[], T], name: str) -> T:
        """Repeat a call without the token, because the Hub refuses an expired one even for a public repository."""
        self._token = False
        try:
            return self._ask(call, name)
        except DownloadError as error:
            raise type(error)(error, "The Hub refused your token, which may have expired.") from error

    def _try(self, call: Callable[[], T], name: str) -> T:
        """Run a call of the library once, and turn its many kinds of exception into ours."""
        from huggingface_hub import errors, get_session

        with proxy_checked():
            get_session()
        try:
            with failures_explained(self._endpoint):
                return call()
        except DownloadError:
            raise
        except errors.HFValidationError as error:
            raise DownloadError(f"{self.repo} cannot be a Hub id. {error}") from error
        except (ValueError, KeyError, TypeError, AttributeError, errors.LocalEntryNotFoundError) as error:
            raise UnreachableError(_NOT_THE_HUB) from error  # The library failed to parse the reply.
        except (OSError, RuntimeError) as error:
            if "Consistency check" in str(error):
                raise UnreachableError(broke_off(name), SIGN_IN) from error
            raise UnreachableError(f"{str(error).rstrip('.')}.", Retry("")) from error

    def _is_the_hubs(self, error: RefusedError) -> bool:
        """Tell whether the Hub itself refused, and not one of the hosts to which it redirects for large files."""
        return error.host == urlsplit(self._endpoint).hostname

    def _explain(self, error: RefusedError, name: str) -> DownloadError:
        """Return the error to show for an HTTP error status."""
        repo, code = self.repo, error.headers.get("x-error-code")
        token_fix = "set HF_TOKEN" if self._access.owner else "run tokenloupe on your own machine with HF_TOKEN set"
        if not (code or error.is_temporary or self._is_the_hubs(error)):
            return HubUnavailableError(
                f"{repo} could not be downloaded. The Hub sent the request on to {error.host}, which refused it "
                f"({error.status}). If this network filters traffic, it must allow that host too.",
                Retry(""),
            )
        if error.status == 429 and self._is_the_hubs(error):
            has_token = "authorization" in self._headers()
            return HubUnavailableError(
                f"{repo} could not be downloaded: the Hub limits how often it is asked (429 Too Many Requests).",
                error.try_again,
                None if has_token else InEnvironment("Set HF_TOKEN for a higher limit."),
            )
        if code == "GatedRepo":
            page = f"https://huggingface.co/{'datasets/' if self._type == 'dataset' else ''}{repo}"
            return DownloadError(f"{repo} is gated. Accept its terms at {page}, then {token_fix}.")
        if code == "RevisionNotFound":
            return DownloadError(f"{repo} has no revision {self.revision}. Check the branch, tag or commit.")
        if code == "EntryNotFound":
            return MissingFileError(f"{repo} has no file {name}. Check its name, and the revision.")
        if error.status in {401, 404}:
            return DownloadError(
                f"The Hub has no public repository {repo}. Check the spelling; if it is private, {token_fix}."
            )
        if error.status == 403:
            return HubUnavailableError(
                f"Access to {repo} was refused (403). Either this network does not allow it, or it needs a token: "
                f"check the spelling, try another network, or {token_fix}.",
                Retry(""),
            )
        return HubUnavailableError(f"{repo} could not be downloaded.", error)


def _size_problem(listed_size: int | None, path: Path) -> str | None:
    """Say what went wrong if a file does not have its listed size. Any content of the right size is accepted."""
    if listed_size is None:
        return damage(path) if path.suffix == ".json" else None
    return None if path.stat().st_size == listed_size else damage(path) or broke_off(path.name)
