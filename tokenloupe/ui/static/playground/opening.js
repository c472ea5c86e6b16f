// The first screens of a long text, which a pane draws while the whole is tokenized.

import { excerpts, isPlain, keepsGlyphs } from "./asking.js";
import { sharedEnds } from "./text-edit.js";
import { isWordStart } from "./windows.js";

/** @typedef {import("./shown-input.js").Input} Input */
/** @typedef {import("./asking.js").Tokenized} Tokenized */

const LONG = 50_000;
const OPENING = 4000;

/**
 * Whether the input is long, and mostly other than what a pane shows.
 * @param {Input} input
 * @param {Tokenized | null} shown
 */
export function isLongAndNew(input, shown) {
  if (input.text.length < LONG || !isPlain(input)) return false;
  const [head, tail] = sharedEnds(shown?.text ?? "", input.text);
  return head + tail < input.text.length / 2;
}

/**
 * The result for the text up to a word, which has the very tokens that the whole text has there.
 * @param {string} tokenizer
 * @param {Input} input
 * @param {boolean} withPieces
 * @returns {Promise<Tokenized | null>} Null where the rest of the text could change them.
 */
export async function opening(tokenizer, input, withPieces) {
  const { text } = input;
  let end = text.indexOf(" ", OPENING);
  while (end > 0 && end < 4 * OPENING && !isWordStart(text, end, "")) end = text.indexOf(" ", end + 1);
  if (end < 0 || end >= 4 * OPENING || !keepsGlyphs(text, [end - 8, end, end + 1])) return null;
  const [result] = (await excerpts(tokenizer, input, [text.slice(0, end)], withPieces)) ?? [];
  if (!result || !isWordStart(text, end, result.locality.holds_space)) return null;
  if (result.locality.chunk && result.locality.chunk < end) return null;
  return Object.assign(result, { isOpening: true, diff: null });
}
