"""Parse the many ways in which people write the address of a model or a file on the Hub."""

import os
import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

_REPO = r"(?P<repo>\w[\w.-]{0,95}/\w[\w.-]{0,95})"
_PATH = r"(?:/(?P<path>\w[\w.+-]{0,127}(?:/\w[\w.+-]{0,127}){0,3}))?"
_TAG = r":(?P<tag>\w[\w.+-]{0,127})"
HUB_ID = re.compile(rf"{_REPO}(?:{_TAG}|{_PATH})(?:@(?P<revision>\w[\w./-]{{0,127}}))?", re.ASCII)
_REVISION_FIRST = re.compile(r"([^/@]+/[^/@]+)@(refs/pr/\d+|[^/]+)(/.+\.(?:gguf|json|model|tiktoken|txt))")
_PAGE = re.compile(
    r"(?!(?:datasets|spaces|collections|docs|blog|papers)/)(?P<repo>[^/]+/[^/]+)"
    r"(?:/(?:tree|blob|resolve|raw|commit)/(?P<revision>refs/pr/\d+|[^/]+)(?P<path>/.+)?)?"
)


@dataclass(frozen=True)
class HubId:
    repo: str
    path: str = ""
    """A subfolder or a file in the repository."""
    revision: str | None = None
    tag: str = ""
    """A quantization such as Q4_K_M. It chooses a GGUF file in place of a path, as in llama.cpp and Ollama."""

    def __str__(self) -> str:
        parts = ("/", self.path), (":", self.tag), ("@", self.revision)
        return self.repo + "".join(f"{mark}{part}" for mark, part in parts if part)

    @property
    def is_gguf(self) -> bool:
        return bool(self.tag) or self.path.lower().endswith(".gguf")


def parse_hub_id(text: str) -> HubId | None:
    """Parse a Hub id, or return None if the text is not one.

    It may be `org/name[/path][@revision]`, `org/name:TAG`, `hf://org/name@revision/FILE`, or a URL on the Hub.

    >>> parse_hub_id("org/name/tokenizer@v2")
    HubId(repo='org/name', path='tokenizer', revision='v2', tag='')
    >>> print(parse_hub_id("https://huggingface.co/org/name/blob/v2/tokenizer.json?download=true"))
    org/name/tokenizer.json@v2
    >>> print(parse_hub_id("hf.co/org/name:Q4_K_M"), parse_hub_id("hf://org/name@v2/Q8/model.gguf"))
    org/name:Q4_K_M org/name/Q8/model.gguf@v2
    """
    text = text.strip()
    if (address := path_on_hub(text)) is not None:
        if not (page := _PAGE.fullmatch(address)):
            return None
        revision = unquote(page["revision"] or "main")
        text = page["repo"] + unquote(page["path"] or "") + ("" if revision == "main" else f"@{revision}")
    text = re.sub(r"^hf://(?:models/(?=.+/))?", "", text).rstrip("/")
    if parts := _REVISION_FIRST.fullmatch(text):
        text = f"{parts[1]}{parts[3]}@{unquote(parts[2])}"
    if ".." in text or not (match := HUB_ID.fullmatch(text)):
        return None
    return HubId(match["repo"], match["path"] or "", match["revision"], match["tag"] or "")


def path_on_hub(text: str) -> str | None:
    """Return the path of a URL on the Hub, or None for any other text. A SPEC can never name another host."""
    hosts = ["huggingface.co", "www.huggingface.co", "hf.co", urlsplit(os.environ.get("HF_ENDPOINT", "")).netloc]
    host, _, rest = re.sub(r"(?i)^https?://", "", text.strip()).partition("/")
    return re.split("[?#]", rest)[0].strip("/") if host and host.lower() in hosts else None
