// Text with its invisible characters marked. Markers are CSS, so textContent stays the text itself.

import { h } from "./dom.js";

// A joiner, selector or tag that is part of an emoji is left alone, or the glyph would fall apart.
const INVISIBLE =
  /(\r\n|(?![\u{E0020}-\u{E007F}\u200d])[\p{Cc}\p{Cf}\p{Z}]|(?<![\p{Emoji}\ufe0f\p{M}])\u200d|(?<![\u{1F3F4}\u{E0020}-\u{E007E}])[\u{E0020}-\u{E007F}]|^[\ufe00-\ufe0f])/u;
const LINE_END = /(\r?\n)/;
const CLASSES = { " ": "space", "\t": "tab", "\n": "line", "\r\n": "line crlf" };
const NAMES = {
  "\r": "CR",
  "\0": "NUL",
  "\u00a0": "NBSP",
  "\u00ad": "SHY",
  "\u200b": "ZWSP",
  "\u200c": "ZWNJ",
  "\u200d": "ZWJ",
  "\u200e": "LRM",
  "\u200f": "RLM",
  "\u202f": "NNBSP",
  "\u2060": "WJ",
  "\ufeff": "BOM",
};

function marker(character) {
  const element = document.createElement("i");
  element.textContent = character;
  element.className = CLASSES[character] ?? "unseen";
  if (!CLASSES[character]) {
    element.dataset.name = NAMES[character] ?? character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
  }
  return element;
}

const split = (text, pattern) => text.split(pattern).map((part, index) => (index % 2 ? marker(part) : part));

export const marked = (text) => split(text, INVISIBLE).filter((part) => part !== "");

/** Only line ends get an element, which gives them a width to be coloured and clicked. */
export const withLineEnds = (text) => split(text, LINE_END).filter((part) => part !== "");

/** A piece on one line, with its white space visible. */
export const chip = (piece, kind = "text") =>
  h(`span.chip.markers.${kind}`, { dir: "ltr" }, h("bdi", {}, marked(piece)));

/** A round trip's changes, as made by tabs/diffs.py. */
export function diffView({ parts, isPartial }) {
  const part = ([same, removed, added]) => [
    same,
    removed ? h("del.markers", {}, marked(removed)) : null,
    added ? h("ins.markers", {}, marked(added)) : null,
  ];
  return [
    h("div.diff", { dir: "auto", tabindex: 0 }, parts.map(part)),
    isPartial && h("p.hint", {}, `These are the first ${parts.length - 1} changes.`),
  ];
}
