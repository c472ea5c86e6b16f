"""The rules by which OpenAI, Anthropic and Google turn an image into tokens, as their guides to vision give them."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from .request import Media, Size


class ImageRule(NamedTuple):
    tokens: Callable[[Media], int | None]
    """Gives an image's tokens, or None if they depend on a size that is not known."""
    notice: str


_Limits = tuple[int, int | None]
"""The longest side in pixels, and the most patches, to which OpenAI shrinks an image."""
_SMALL, _HIGH, _LARGE, _ORIGINAL, _WHOLE = (512, None), (2048, 2500), (2048, 6144), (6000, 10_000), (65_535, None)
_EARLY = (2048, 1536)


def _tiles(base: int, per_tile: int, image: Media) -> int | None:
    """Apply OpenAI's older rule: a base, and a price for each tile of 512 pixels."""
    if image.detail == "low":
        return base
    if not image.size:
        return None
    size = _within(image.size, 2048)
    return base + per_tile * _covering(_scaled(size, min(Fraction(768, min(size)), Fraction(1))), 512)


def _patches(multiplier: str, auto: _Limits, image: Media, **by_detail: _Limits) -> int | None:
    """Apply OpenAI's newer rule: patches of 32 pixels, within the limits for the image's `detail`."""
    if not image.size:
        return None
    longest, budget = by_detail.get(image.detail, auto)
    width, height = size = _within(image.size, longest)
    if budget and _covering(size, 32) > budget:
        # The image shrinks to the budget's area, and then further until one side is a whole number of patches.
        across, down = math.isqrt(budget * width // height), math.isqrt(budget * height // width)
        size = _scaled(size, min(Fraction(32 * max(across, 1), width), Fraction(32 * max(down, 1), height)))
    return math.ceil(_covering(size, 32) * Fraction(multiplier))


_OPENAI: dict[str, Callable[[Media], int | None]] = {
    r"gpt-6-astra": partial(_patches, "1.2", _WHOLE, low=_SMALL, high=(65_535, 2500)),
    r"gpt-5\.6": partial(_patches, "1.2", _WHOLE, low=_SMALL, high=_HIGH),
    r"gpt-5\.5": partial(_patches, "1.2", _ORIGINAL, low=_SMALL, high=_HIGH),
    r"gpt-5\.4": partial(_patches, "1.2", _HIGH, low=_LARGE, original=_ORIGINAL),
    r"gpt-5\.[23]": partial(_patches, "1.2", _LARGE),
    r"gpt-5-mini|gpt-5(\.1)?-codex-mini": partial(_patches, "1.2", _EARLY),
    r"gpt-5-nano": partial(_patches, "1.5", _EARLY),
    r"gpt-4\.1-mini": partial(_patches, "1.62", _LARGE),
    r"gpt-4\.1-nano": partial(_patches, "2.46", _EARLY),
    r"o4-mini": partial(_patches, "1.72", _EARLY),
    r"gpt-5(\.1)?(?![.\d])": partial(_tiles, 70, 140),
    r"gpt-4o-mini": partial(_tiles, 2833, 5667),
    r"gpt-4(o|\.1|\.5|-turbo)": partial(_tiles, 85, 170),
    r"\bo[13]\b(?!-mini)": partial(_tiles, 75, 150),
}
"""The first pattern that is found in a model's name gives its rule."""


def _claude(longest: int, budget: int, image: Media) -> int | None:
    """Apply Anthropic's rule: patches of 28 pixels, at the largest size that keeps within both limits."""
    if not image.size:
        return None
    short, long = sorted(image.size)

    def patches(side: int) -> int:
        return _covering((side, max(round(side * short / long), 1)), 28)

    sides = range(1, min(long, longest) + 1)
    return patches(bisect_left(sides, True, key=lambda side: patches(side) > budget))


def _gemini(usual: int, by_detail: dict[str, int], image: Media) -> int:
    return by_detail.get(image.detail, usual)


def image_rule(chat: str, model: str) -> ImageRule | None:
    """Return the rule for a model's images, or None if none is published. `chat` names the model's chat format.

    >>> rule = image_rule("openai", "gpt-4o-2024-08-06")
    >>> rule.tokens(Media(0, "image", "", (1024, 1024)))
    765
    """
    # Claude's chat formats are named after the models' versions.
    name = chat if chat.startswith("claude") else re.sub(r"[\s_]+", "-", model.lower())
    number = re.search(r"(?:gpt|gemini|claude|opus|sonnet|haiku)-?(\d\d?)(?:[.-](\d\d?))?(?!\d)", name)
    version = (int(number[1]), int(number[2] or 0)) if number else None
    if chat == "openai":
        if rule := next((rule for pattern, rule in _OPENAI.items() if re.search(pattern, name)), None):
            return ImageRule(rule, f"An estimate counts images by OpenAI's rule for {model}.")
        if version and (5, 6) < version < (35, 0):  # Azure writes GPT-3.5 as gpt-35.
            notice = f"OpenAI's guide has no image rule for {model}, so that of gpt-6-astra is assumed."
            return ImageRule(_OPENAI["gpt-6-astra"], notice)
    if chat.startswith("claude"):
        limits = (1568, 1568) if version and version < (4, 7) else (2576, 4784)
        return ImageRule(partial(_claude, *limits), "An estimate counts images by Anthropic's rule.")
    if chat == "gemini" and version and version < (3, 0):
        notice = "Images are counted at Google's least figure. Gemini adds crops of a large one, up to about 2,048."
        return ImageRule(partial(_gemini, 256 if version >= (2, 5) else 258, {"low": 64}), notice)
    if chat == "gemini":
        notice = "An estimate counts each image at Google's approximate figure for its resolution."
        return ImageRule(partial(_gemini, 1120, {"low": 280, "medium": 560, "ultra_high": 2240}), notice)
    return None


def _covering(size: Size, side: int) -> int:
    """Count the squares with this side that it takes to cover an image."""
    return math.ceil(size[0] / side) * math.ceil(size[1] / side)


def _within(size: Size, longest: int) -> Size:
    scale = min(longest / max(size), 1)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def _scaled(size: Size, scale: Fraction) -> Size:
    return max(math.floor(size[0] * scale), 1), max(math.floor(size[1] * scale), 1)
