"""Make HTTP requests that give up within seconds, and explain their failures to the user."""

import os
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

from ..errors import DownloadError, quoted
from ..notices import InEnvironment, Notice, Retry

if TYPE_CHECKING:
    import httpx2

T = TypeVar("T")

_USE_MIRROR = InEnvironment("Or put the file in the folder that TOKENLOUPE_MIRROR names.")
NO_NETWORK_FIX = Notice(Retry("Check the connection."), _USE_MIRROR)
SIGN_IN = Retry("If this network has a login page, sign in and try again.")
_LONGEST_PAUSE = 10


class UnreachableError(DownloadError):
    """No complete reply arrived, or the reply came from something else, such as a network's login page."""


class RefusedError(DownloadError):
    """The server replied with an error status."""

    def __init__(self, message: str, status: int = 0, headers: Mapping[str, str] | None = None, host: str = "") -> None:
        """`host` is the host that answered, which may differ from the one asked after a redirect."""
        super().__init__(message)
        self.status = status
        self.headers = headers or {}
        self.host = host
        self.is_temporary = status in {408, 429} or status >= 500
        self.wait = _wait(status, self.headers)
        self.try_again = _try_again(self.wait)


def _wait(status: int, headers: Mapping[str, str]) -> int | None:
    """Return the seconds that the server asks us to wait, or None if it does not say.

    The Hub sends a `RateLimit` header with every reply, so that header counts only with status 429.

    >>> _wait(429, {"ratelimit": '"api";r=0;t=55'}), _wait(503, {"ratelimit": '"api";r=9;t=55'})
    (55, None)
    """
    limit = re.search(r";\s*t\s*=\s*(\d+)", headers.get("ratelimit", "")) if status == 429 else None
    seconds = limit[1] if limit else headers.get("retry-after", "")
    return int(seconds) if seconds.isdecimal() and len(seconds) < 10 else None


def _try_again(wait: int | None) -> Retry:
    return Retry(f"Try again in {wait:,} {'second' if wait == 1 else 'seconds'}." if wait else "Try again later.")


def timeout() -> float:
    """Return the seconds to wait for a server that sends nothing."""
    for variable in ("TOKENLOUPE_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
        if value := os.environ.get(variable, "").strip():
            if not value.replace(".", "", 1).isdecimal() or not float(value):
                raise DownloadError(f"{variable} must be a number of seconds, such as 30, not {quoted(value)}.")
            return float(value)
    return 8


@contextmanager
def request(url: str, headers: Mapping[str, str] | None = None) -> Iterator["httpx2.Response"]:
    """Send a GET request, and yield its reply as a stream. Credentials do not follow a redirect to another host."""
    import httpx2

    with proxy_checked():
        client = httpx2.Client(headers=headers, timeout=timeout(), follow_redirects=True)

    def begin() -> httpx2.Response:
        with failures_explained(url):
            return client.send(client.build_request("GET", url), stream=True).raise_for_status()

    with client, failures_explained(url):
        yield patiently(begin)


def patiently(ask: Callable[[], T]) -> T:
    """Call `ask`, and repeat it up to twice if the server is busy and asks for no more than a short wait."""
    for usual_pause in (0.5, 2):
        try:
            return ask()
        except RefusedError as error:
            pause = usual_pause if error.wait is None else error.wait
            if not error.is_temporary or pause > _LONGEST_PAUSE:
                raise
            time.sleep(pause)
    return ask()


@contextmanager
def proxy_checked() -> Iterator[None]:
    """Explain bad proxy or certificate settings. Use it around the creation of a client, which reads them."""
    import httpx2

    try:
        yield
    except (ValueError, ImportError, httpx2.InvalidURL) as error:
        # The library's message is left out, because it may quote the proxy's password.
        fix = InEnvironment("Write ALL_PROXY, HTTPS_PROXY or HTTP_PROXY as http://HOST:PORT or socks5://HOST:PORT.")
        raise UnreachableError("The proxy cannot be used.", fix) from error
    except OSError as error:
        cause = f"The certificates cannot be read ({error})."
        raise UnreachableError(cause, InEnvironment("Check SSL_CERT_FILE.")) from error


@contextmanager
def failures_explained(url: str) -> Iterator[None]:
    """Turn the failure of a request for `url` into a `RefusedError` or an `UnreachableError`."""
    import httpx2
    from socksio import SOCKSError

    try:
        yield
    except (httpx2.HTTPError, SOCKSError) as error:
        failed = httpx2.URL(url)
        with suppress(AttributeError, RuntimeError):  # Name the host that failed, which differs after a redirect.
            failed = getattr(error, "response", error).request.url  # type: ignore[union-attr]
        host = failed.netloc.decode()
        if (reply := getattr(error, "response", None)) is not None:
            cause = f"{host} answered {reply.status_code} {reply.reason_phrase}."
            message = Notice(cause, _try_again(_wait(reply.status_code, reply.headers)), _USE_MIRROR)
            raise RefusedError(message, reply.status_code, reply.headers, failed.host) from error
        raise UnreachableError(_why_unreachable(error, host)) from error


def _why_unreachable(error: BaseException, host: str) -> str:
    import ssl
    import urllib.request

    import httpx2

    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    if cause:
        return Notice(
            f"The certificate of {host} is not trusted ({getattr(cause, 'verify_message', cause)}).",
            InEnvironment("If your network inspects traffic, add its certificate to the system's or to SSL_CERT_FILE."),
        )
    if isinstance(error, httpx2.TimeoutException):
        fix = InEnvironment("Raise TOKENLOUPE_TIMEOUT.")
        return Notice(f"{host} did not answer within {timeout():g} seconds.", fix, NO_NETWORK_FIX)
    if isinstance(error, httpx2.HTTPError) and not isinstance(error, httpx2.ConnectError | httpx2.ProxyError):
        return Notice(f"The download from {host} broke off ({error}).", NO_NETWORK_FIX)
    if urllib.request.getproxies().keys() - {"no"} and not urllib.request.proxy_bypass(host):
        fix = InEnvironment("Check ALL_PROXY, HTTPS_PROXY and HTTP_PROXY.")
        return Notice(f"{host} cannot be reached through the proxy ({error}).", fix, Retry(""))
    return Notice(f"{host} cannot be reached: the machine seems offline.", NO_NETWORK_FIX)
