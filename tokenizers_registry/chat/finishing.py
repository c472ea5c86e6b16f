"""Complete a laid-out request with what its chat format does not see: its images, and its text's control tokens."""

import re
from bisect import bisect_left
from collections import defaultdict

import numpy as np

from ..engines import Engine
from ..notices import first_few
from ..text.offsets import Spans
from .base import Attachment, LaidOut, Uncounted
from .image_rules import image_rule
from .media import PLACEHOLDER
from .omissions import messages_in_words
from .parts import owners_of
from .request import Media, Request, as_json

_FOLDED = "A text holds the Playground's placeholder for Base64 data, so that data is not counted."


def with_media(laid_out: LaidOut, chat: str, model: str) -> LaidOut:
    """Add the tokens of the request's images, and mark the count as too low if anything is missing from it.

    `chat` names the chat format, and `model` is the model whose rule for images applies.
    """
    request, prompt, notices = laid_out.request, laid_out.prompt, list(laid_out.notices)
    rule = image_rule(chat, model) if request.media else None
    tokens = [rule.tokens(media) if rule and media.kind == "image" else None for media in request.media]
    if rule and any(tokens):
        notices.append(rule.notice)
    missing = [media for media, count in zip(request.media, tokens, strict=True) if count is None]
    notices += _uncounted_media(request, missing, "" if rule else model)
    if PLACEHOLDER.search(prompt.text):
        notices.append(Uncounted(_FOLDED, "Base64 data"))
    laid_out, places = laid_out._replace(notices=notices), _places(laid_out)
    prompt = prompt._replace(
        attachments=[Attachment(*row) for row in zip(places, request.media, [n or 0 for n in tokens], strict=True)],
        is_estimate=prompt.is_estimate or any(tokens),
        is_too_low=prompt.is_too_low or laid_out.has_uncounted,
    )
    return laid_out._replace(prompt=prompt)


def _uncounted_media(request: Request, missing: list[Media], model_without_rule: str) -> list[str]:
    """Say which attachments are not counted, and why."""

    def reason(media: Media) -> str:
        if media.kind != "image":
            return "Only text and images can be counted."
        if model_without_rule:
            return f"No rule for images is known for {model_without_rule}."
        if media.is_link:
            return "A link or an uploaded file is never fetched. Give the image itself, in Base64."
        return "The data is not a PNG, JPEG, GIF or WebP image in Base64."

    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for media in missing:
        groups[media.kind, reason(media)].append(request.origin.number(media.message))
    notices: list[str] = []
    for (kind, why), numbers in groups.items():
        things = f"{len(numbers):,} {kind}{' clip' * (kind == 'audio')}s" if numbers[1:] else kind
        where = messages_in_words(list(dict.fromkeys(numbers)))
        notices.append(Uncounted(f"The count leaves out the {things} of {where}. {why}", f"the {kind} of a message"))
    return notices


def _places(laid_out: LaidOut) -> list[int]:
    """Return each attachment's position in the prompt: before its message's text, or else after the text before it."""
    regions = [region for region in laid_out.regions if region.message is not None] if laid_out.request.media else []
    places = []
    for media in laid_out.request.media:
        at = bisect_left(regions, media.message, key=lambda region: region.message or 0)
        has_text = at < len(regions) and regions[at].message == media.message
        places.append(regions[at].start if has_text else regions[at - 1].end if at else 0)
    return places


def control_token_notices(laid_out: LaidOut, spans: Spans, engine: Engine) -> list[str]:
    """Say where a request's own text became a control token, with which it could pose as another turn."""
    request, regions = laid_out.request, laid_out.regions
    owners = owners_of(regions, spans.starts, spans.ends)
    # Some control tokens are not marked as special, such as Gemma's. They are known by the template's use of them.
    tags = {id for id in set(spans.ids[owners < 0].tolist()) if re.fullmatch(rb"<.+>", engine.piece(id) or b"")}
    controls = (engine.special_ids | tags) - {engine.unknown_id}
    suspects = np.isin(spans.ids, list(controls)) & (owners >= 0)
    found: dict[str, None] = {}
    numbers: dict[int, None] = {}
    for owner, id in dict.fromkeys(zip(owners[suspects].tolist(), spans.ids[suspects].tolist(), strict=True)):
        _, _, kind, message = regions[owner]
        piece = (engine.piece(id) or b"").decode(errors="replace")
        # A reply may well hold its own `<think>`. A publisher's code writes control tokens only around a call.
        is_expected = (kind == "assistant" and id not in engine.special_ids) or (
            kind == "tool_call" and laid_out.prompt.spans is not None
        )
        if message is not None and not is_expected and piece and piece in as_json(request.messages[message]):
            found[piece], numbers[request.origin.number(message)] = None, None
    if not found:
        return []
    return [
        f"Text in {messages_in_words(list(numbers))} becomes a control token: {first_few(list(found), 4)}. "
        "The model cannot tell it from the template's own. Remove it from any text that you do not trust."
    ]
