// Which stretches of a tokenized text must be tokenized again after an edit. Offsets are UTF-16 units.
//
// The server says whether the tokenizer's words are independent: whether no token depends on text beyond a space that
// follows anything but white space. If so, only the words that the edit touches can change:
//
//     before     one two three four five six seven
//     after      one two three foXur five six seven
//     replaced          [            ]                 the edited word, and one more on each side
//     window        [                     ]            one more again, so that none of those begins or ends a text
//
// Meta's tokenizers also split a text at fixed positions. An edit moves the text under those, so each has windows too.

import { sharedEnds } from "./text-edit.js";

/** @typedef {{holds_space: string, chunk: number | null}} Locality As in `engines/base.py`. */

/** @typedef {{text: string, cuts: Uint32Array, size: number, segmentAt: (offset: number) => number}} Segmented */

/**
 * @typedef {object} Window
 * @property {number} first The first of the old segments that it replaces.
 * @property {number} stop The segment after the last of them.
 * @property {number} start Where they start in the new text.
 * @property {number} end Where they end.
 * @property {number[]} edges The texts to tokenize lie between these offsets of the new text.
 */

// eslint-disable-next-line no-control-regex
const WHITE_SPACE = /[\s\x00-\x1f\x85]/;

/**
 * Whether no token depends on text on the other side of this offset.
 * @param {string} text
 * @param {number} at
 * @param {string} holdsSpace
 */
export function isWordStart(text, at, holdsSpace) {
  if (text[at] !== " ") return false;
  const before = [...text.slice(Math.max(at - 2, 0), at)].at(-1) ?? " ";
  return !WHITE_SPACE.test(before) && !holdsSpace.includes(before);
}

/**
 * @param {Segmented} old
 * @param {string} text The new text.
 * @param {Locality} locality
 * @returns {Window[]} In order. They do not overlap.
 */
export function windowsFor(old, text, { holds_space, chunk }) {
  const [head, tail] = sharedEnds(old.text, text);
  const [editEnd, growth] = [old.text.length - tail, text.length - old.text.length];
  const toOld = (/** @type {number} */ at) => (at <= head ? at : Math.max(at - growth, editEnd));
  const toNew = (/** @type {number} */ at) => (at <= head ? at : at + growth);

  const startsWord = (/** @type {number} */ segment) =>
    old.cuts[segment - 1] < old.cuts[segment] && isWordStart(old.text, old.cuts[segment], holds_space);
  /** @type {(segment: number, words: number) => number} The start of a word that is so many away, or an end. */
  const wordsAway = (segment, words) => {
    const step = Math.sign(words);
    while (words && segment + step >= 0 && segment + step <= old.size) if (startsWord((segment += step))) words -= step;
    return segment;
  };

  const splits = chunk ? multiplesOf(chunk, text) : [];
  const moved = [...(chunk ? multiplesOf(chunk, old.text) : []), ...splits.map(toOld)].filter((at) => at >= head);
  const touched = [[head, editEnd], ...moved.map((at) => [at, at])].sort(([one], [other]) => one - other);
  /** @type {{first: number, stop: number}[]} */
  const stretches = [];
  for (const [from, to] of touched) {
    const [first, stop] = [wordsAway(old.segmentAt(from), -2), wordsAway(old.segmentAt(to), 2)];
    const last = stretches.at(-1);
    if (last && wordsAway(first, -1) <= last.stop) last.stop = Math.max(last.stop, stop);
    else stretches.push({ first, stop });
  }

  // The text's own ends stay its ends, whatever was typed there.
  const from = (/** @type {number} */ segment) => (segment ? toNew(old.cuts[segment]) : 0);
  const to = (/** @type {number} */ segment) => (segment < old.size ? toNew(old.cuts[segment]) : text.length);
  return stretches.map(({ first, stop }) => {
    const [left, right] = [from(wordsAway(first, -1)), to(wordsAway(stop, 1))];
    const edges = [left, ...splits.filter((at) => left < at && at < right), right];
    return { first, stop, start: from(first), end: to(stop), edges };
  });
}

/**
 * The offsets inside a text after each `count` code points.
 * @param {number} count
 * @param {string} text
 */
function multiplesOf(count, text) {
  const pairs = text.matchAll(/[\ud800-\udbff][\udc00-\udfff]/g);
  const offsets = [];
  for (let at = count, pair = pairs.next(); at < text.length; at += count) {
    for (; !pair.done && pair.value.index < at; pair = pairs.next()) at++;
    if (at < text.length) offsets.push(at);
  }
  return offsets;
}
