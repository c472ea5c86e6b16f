"""Checks of the tokens' boxes and of their picture, which the tests of every browser share."""

import io

import numpy as np
from PIL import Image

ARABIC_WORD = "للتقسيم"
MIXED_TEXT = f"Every word here starts with a space, well-known ones too. 😀😀 你好世界\n{ARABIC_WORD} إلى رموز\nလေယာဉ်မှူး"

TORN_BOXES = """() => {
    const torn = new Set();
    for (const flow of document.querySelectorAll(".flow.main")) {
        for (let width = 150; width < 300; width += 7) {
            flow.style.width = `${width}px`;
            if (flow.scrollWidth > flow.clientWidth) torn.add("A line is wider than its pane.");
            for (const box of flow.querySelectorAll("[data-segment]:not(:has(.line))")) {
                const tops = [...box.getClientRects()].map(({ top }) => top);
                if (Math.max(...tops) - Math.min(...tops) > 12) torn.add(box.textContent);
            }
        }
        flow.style.width = "";
    }
    return [...torn];
}"""
"""Lists the segments that lie on two lines at any of many widths."""

JOINED_WIDTH = """() => {
    const boxes = [...document.querySelectorAll(".shaped")];
    const drawn = boxes.reduce((sum, box) => sum + box.getBoundingClientRect().width, 0);
    boxes[0].textContent = boxes.map((box) => box.textContent).join("").replaceAll("\\u200d", "");
    return drawn / boxes[0].getBoundingClientRect().width;
}"""
"""Divides a word's width in its boxes by its width in one box. Letters that do not join are much wider."""

_FIRST_TOKEN_COLOURS = [(0xCF, 0xE1, 0xFF), (0xFF, 0xEC, 0xB8)]
_INK = (0x1E, 0x29, 0x3B)


def check_picture(content):
    """The file is a PNG wide enough for a slide, with boxes and letters in it, and a margin below them."""
    image = Image.open(io.BytesIO(content))
    assert image.format == "PNG"
    assert image.width >= 1920
    pixels = np.asarray(image.convert("RGB"))
    for colour in (*_FIRST_TOKEN_COLOURS, _INK):
        assert (pixels == colour).all(axis=2).sum() > 500
    assert (pixels[-12:-4, :-4] == 255).all()
    return image
