// Asks the server for the result of an input, or of excerpts of its text.

import { call } from "../lib/server.js";
import { Result, unpacked } from "./result.js";

/** @typedef {import("./shown-input.js").Input} Input */

/** @typedef {Result & {text: string, ids: Uint32Array} & Record<string, any>} Tokenized A result, with the fields of its header. */

const graphemes = new Intl.Segmenter();

/** @type {(fields: object, input: Input) => Tokenized} */
export const resultOf = (fields, input) => /** @type {Tokenized} */ (new Result(fields, input));

/** @type {Map<string, Promise<ArrayBuffer>>} The replies that no pane has taken yet, by their question. */
const askedAhead = new Map();

/**
 * Asks for a result before its pane exists, so that the reply is there when the pane wants it.
 * @param {string} tokenizer
 * @param {Input} input
 */
export function askAhead(tokenizer, input) {
  const question = { tokenizer, input, with_pieces: false };
  const reply = call("pane", question);
  askedAhead.set(JSON.stringify(question), reply);
  reply.catch(() => askedAhead.delete(JSON.stringify(question)));
}

/**
 * @param {string} tokenizer
 * @param {Input} input
 * @param {boolean} [with_pieces]
 * @returns {Promise<Tokenized>}
 */
export async function tokenized(tokenizer, input, with_pieces) {
  const question = { tokenizer, input, with_pieces };
  const key = askedAhead.size ? JSON.stringify(question) : "";
  const reply = askedAhead.get(key) ?? call("pane", question);
  // A question that was not foreseen shows that the page has moved on.
  if (!askedAhead.delete(key)) askedAhead.clear();
  return resultOf(unpacked(await reply)[0], input);
}

/**
 * Whether an input can be taken in excerpts. Added tokens, a pair and a maximum length all concern the whole of it.
 * @param {Input} input
 */
export const isPlain = (input) => Object.keys(input).every((key) => key === "text" || key === "plain_special");

/**
 * @param {string} tokenizer
 * @param {Input} input
 * @param {string[]} texts
 * @param {boolean} with_pieces
 * @returns {Promise<Tokenized[] | null>} Null if a word of one could depend on the text around it.
 */
export async function excerpts(tokenizer, input, texts, with_pieces) {
  const reply = await call("excerpts", { tokenizer, texts, plain_special: Boolean(input.plain_special), with_pieces });
  const results = unpacked(reply).map((fields, index) => resultOf(fields, { ...input, text: texts[index] }));
  return results.every((result) => result.locality && result.text === result.input.text) ? results : null;
}

/**
 * A glyph that lies across two excerpts would be one segment, and neither could show that.
 * @param {string} text
 * @param {number[]} edges The excerpts lie between these offsets.
 */
export function keepsGlyphs(text, [left, ...others]) {
  const found = graphemes.segment(text.slice(left, others.pop()));
  return others.every((at) => found.containing(at - left)?.index === at - left);
}
