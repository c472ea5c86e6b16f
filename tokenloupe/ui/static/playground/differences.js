// Where two tokenizations of one text disagree.
//
// White space at the start of a word is ignored: one tokenizer makes it part of the word's token, and another drops it.
// So " dog", and a dropped " " followed by "dog", agree. A token of white space alone is compared like any other.

import { integer, percent } from "../lib/format.js";
import { Flag, firstWhere } from "./result.js";

/** @typedef {import("./asking.js").Tokenized} Tokenized */

/**
 * Where a segment's first character that is not white space is, or else its end.
 * @param {Tokenized} result
 * @param {number} segment
 */
function wordStart({ text, cuts }, segment) {
  let at = cuts[segment];
  while (at < cuts[segment + 1] && !text[at].trim()) at++;
  return at;
}

/**
 * @param {Tokenized} result
 * @param {number} segment
 */
const isDroppedSpace = (result, segment) =>
  !result.counts[segment] && wordStart(result, segment) === result.cuts[segment + 1];

/**
 * The segment of `other` that covers the same stretch, or -1.
 * @param {Tokenized} result
 * @param {number} segment
 * @param {Tokenized} other
 */
function counterpart(result, segment, other) {
  const startOf = (/** @type {Tokenized} */ each, /** @type {number} */ at) =>
    wordStart(each, at) < each.cuts[at + 1] ? wordStart(each, at) : each.cuts[at];
  const end = result.cuts[segment + 1];
  // Several segments end at one place if some are empty, as added tokens are. Those pair up in order.
  const firstEmpty = (/** @type {Tokenized} */ each) =>
    firstWhere(each.size, (/** @type {number} */ at) => each.cuts[at] >= end);
  const theirs = result.cuts[segment] < end ? firstEmpty(other) - 1 : firstEmpty(other) + segment - firstEmpty(result);
  return other.cuts[theirs + 1] === end && startOf(other, theirs) === startOf(result, segment) ? theirs : -1;
}

/**
 * Whether `other` gives a segment's stretch other edges or another number of tokens or, `byIds`, other ids.
 * A token that stands for no text counts only `byIds`.
 * @param {Tokenized} result
 * @param {number} segment
 * @param {Tokenized} other
 * @param {boolean} byIds
 */
export function differs(result, segment, other, byIds) {
  const isEmpty = result.cuts[segment] === result.cuts[segment + 1];
  if (isDroppedSpace(result, segment) || (isEmpty && !byIds)) return false;
  const theirs = counterpart(result, segment, other);
  if (theirs < 0 || other.counts[theirs] !== result.counts[segment]) return true;
  return byIds && other.idsOf(theirs).join() !== result.idsOf(segment).join();
}

/**
 * Of the places between two segments where any result ends one, how many do all of them share?
 * @param {Tokenized[]} results
 */
export function sharedBoundaries(results) {
  const { text } = results[0];
  const votes = new Uint8Array(text.length + 1);
  let [any, all] = [0, 0];
  for (const result of results) {
    const { cuts, size, flags } = result;
    for (let segment = 1; segment < size; segment++) {
      const cut = cuts[segment];
      if (cut === cuts[segment - 1] || cut === text.length || flags[segment] & Flag.CONTINUED) continue;
      if (isDroppedSpace(result, segment - 1)) continue;
      if (++votes[cut] === 1) any++;
      if (votes[cut] === results.length) all++;
    }
  }
  return { any, all };
}

/**
 * The finding in words. Full agreement is never stated without saying whether the ids agree too.
 * @param {Tokenized[]} results
 * @param {boolean} byIds
 */
export function agreement(results, byIds) {
  const { any, all } = sharedBoundaries(results);
  const boundaries = any
    ? `${percent(all / any)} of the boundaries agree (${integer(all)} of ${integer(any)})`
    : "No pane has a boundary inside this text";
  if (!byIds && all < any) return boundaries;
  const [{ ids }] = results;
  const areSame = results.every((each) => each.ids.length === ids.length && each.ids.every((id, at) => id === ids[at]));
  return `${boundaries}. The ids ${areSame ? "are the same" : "differ"}.`;
}
