"""Read the images, audio and files of a request. Only an image's size is read, and a link is never followed."""

import base64
import hashlib
import io
import json
import re
from contextlib import suppress
from typing import Any

from .plain_data import Body, present
from .request import Media, Size

PLACEHOLDER = re.compile(r"<(?:image ([1-9]\d{0,5})x([1-9]\d{0,5})|data), [\d.,]+ \w+, #[0-9a-f]{8}>")
"""The Playground writes this in place of Base64 data, to keep its editor quick and its links short."""
_KINDS = {
    **dict.fromkeys(("image", "image_url", "input_image"), "image"),
    **dict.fromkeys(("audio", "audio_url", "input_audio"), "audio"),
    **dict.fromkeys(("video", "video_url", "input_video"), "video"),
    **dict.fromkeys(("file", "input_file", "document", "container_upload"), "file"),
}


def is_media(part: Body) -> bool:
    return str(part.get("type")) in _KINDS


def image_part(source: object, detail: object = None) -> Body:
    """Write an image as a part of Chat Completions. `source` is a link, a data URL or bare Base64."""
    return {"type": "image_url", "image_url": present({"url": source, "detail": detail})}


def media_part(media_type: object, source: object, detail: object = None) -> Body:
    """Write any attachment as a part of Chat Completions. `media_type` is like `audio/wav`, or just `audio`."""
    kind = _KINDS.get(str(media_type).partition("/")[0], "file")
    return image_part(source, detail) if kind == "image" else {"type": kind, kind: source}


def read_media(part: Body, message: int) -> Media:
    """Describe an attachment that is written as Chat Completions, OpenAI's Responses or transformers write it."""
    kind = _KINDS[part["type"]]
    given = part.get("image_url") or part.get("image")
    fields = given if isinstance(given, dict) else {"url": given} | part
    source = fields.get("url") if kind == "image" else None
    is_link = not isinstance(source, str) or bool(re.match(r"\w+://", source))
    size = None if is_link else _size_of(str(source))
    content = present(part) | {"cache_control": None}
    digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
    return Media(message, kind, digest, size, str(fields.get("detail") or "auto").lower(), is_link)


def _size_of(source: str) -> Size | None:
    """Return the width and height of an image in Base64, or None if it is not in a format that the providers take."""
    data = source.partition(",")[2] if source.startswith("data:") else source
    if placeholder := PLACEHOLDER.fullmatch(data):
        return (int(placeholder[1]), int(placeholder[2])) if placeholder[1] else None
    from PIL import GifImagePlugin, JpegImagePlugin, PngImagePlugin, WebPImagePlugin

    try:
        content = base64.urlsafe_b64decode(data + "==")  # This takes both alphabets, with or without padding.
    except ValueError:
        return None
    # `Image.open` would refuse a very large image, although none of its pixels is decoded here.
    readers: list[Any] = [PngImagePlugin.PngImageFile, JpegImagePlugin.JpegImageFile]
    for reader in [*readers, GifImagePlugin.GifImageFile, WebPImagePlugin.WebPImageFile]:
        with suppress(Exception):  # Pillow raises many kinds of error for a damaged file.
            width, height = reader(io.BytesIO(content)).size
            return width, height
    return None
