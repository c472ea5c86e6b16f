// A pane's result for an input. After a small edit of a long text, only the words around it go to the server.

import { excerpts, isPlain, keepsGlyphs, resultOf, tokenized } from "./asking.js";
import { windowsFor } from "./windows.js";

/** @typedef {import("./shown-input.js").Input} Input */
/** @typedef {import("./asking.js").Tokenized} Tokenized */

/** @typedef {{result: Tokenized, first: number, stop: number}} Run Some of a result's segments. */

const MOST_CHARACTERS = 100_000;
const MOST_EXCERPTS = 100;

/**
 * The same as `tokenized`, but for one thing. Where text is lost, only the whole of it can say what changes: the result
 * is then `isUnchecked`, and keeps the `diff` of `old`.
 * @param {string} tokenizer
 * @param {Input} input
 * @param {boolean} withPieces
 * @param {Tokenized | null} old The result for an earlier input.
 */
export async function retokenized(tokenizer, input, withPieces, old) {
  const isEdit = old?.locality && old.hasPieces === withPieces && isEditOf(old, input);
  return (isEdit && (await edited(tokenizer, input, old))) || tokenized(tokenizer, input, withPieces);
}

/**
 * Whether the text alone has changed.
 * @param {Tokenized} old
 * @param {Input} input
 */
function isEditOf(old, input) {
  const hasSameOptions = isPlain(old.input) && isPlain(input) && old.input.plain_special === input.plain_special;
  return hasSameOptions && old.text === old.input.text && old.text !== input.text;
}

/**
 * @param {string} tokenizer
 * @param {Input} input
 * @param {Tokenized} old
 * @returns {Promise<Tokenized | null>} Null where it cannot be sure, or would be no quicker.
 */
async function edited(tokenizer, input, old) {
  const { text } = input;
  const windows = windowsFor(old, text, old.locality);
  const texts = windows.flatMap(({ edges }) => edges.slice(1).map((to, index) => text.slice(edges[index], to)));
  const size = texts.reduce((sum, each) => sum + each.length, 0);
  if (size > Math.min(MOST_CHARACTERS, text.length / 2) || texts.length > MOST_EXCERPTS) return null;
  if (!windows.every(({ edges }) => keepsGlyphs(text, edges))) return null;
  const fresh = await excerpts(tokenizer, input, texts, old.hasPieces);
  if (!fresh?.every((result) => result.fingerprint === old.fingerprint)) return null;
  const answers = windows.map(({ start, end, edges }) =>
    fresh.splice(0, edges.length - 1).map((result, at) => runBetween(result, start - edges[at], end - edges[at])),
  );

  const runs = [];
  let first = 0;
  for (const [index, window] of windows.entries()) {
    runs.push({ result: old, first, stop: window.first }, ...answers[index]);
    first = window.stop;
  }
  runs.push({ result: old, first, stop: old.size });
  if (!runs.every((run) => run !== null)) return null;

  let { characters, bytes } = old;
  for (const { first, stop, start, end } of windows) {
    const [removed, added] = [old.text.slice(old.cuts[first], old.cuts[stop]), text.slice(start, end)];
    characters += [...added].length - [...removed].length;
    bytes += new TextEncoder().encode(added).length - new TextEncoder().encode(removed).length;
  }
  const results = [...new Set(runs.map((run) => run.result))];
  const isUnchecked = results.some((result) => result.isUnchecked || !result.lossless);
  const pieces = Object.assign({}, ...results.map((result) => result.pieces));
  const columns = joined(runs);
  const changed = { text, characters, bytes, pieces, isUnchecked, count: columns.ids.length };
  return resultOf({ ...old, ...columns, ...changed }, input);
}

/**
 * The segments between two offsets, which may lie outside the text. Null if one falls inside a segment.
 * @param {Tokenized} result
 * @param {number} start
 * @param {number} end
 * @returns {Run | null}
 */
function runBetween(result, start, end) {
  const segmentFrom = (/** @type {number} */ at) =>
    at >= result.text.length ? result.size : result.cuts.indexOf(Math.max(at, 0));
  const [first, stop] = [segmentFrom(start), segmentFrom(end)];
  return first < 0 || stop < 0 ? null : { result, first, stop };
}

/** @param {Run[]} runs */
function joined(runs) {
  const column = (/** @type {(run: Run) => Uint32Array} */ partOf) => {
    const parts = runs.map(partOf);
    const whole = new Uint32Array(parts.reduce((sum, part) => sum + part.length, 0));
    parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
    return whole;
  };
  const ofSegments = (/** @type {string} */ name) =>
    column(({ result, first, stop }) => result[name].subarray(first, stop));
  return {
    lengths: ofSegments("lengths"),
    counts: ofSegments("counts"),
    flags: ofSegments("flags"),
    ids: column(({ result, first, stop }) => result.ids.subarray(result.firsts[first], result.firsts[stop])),
  };
}
