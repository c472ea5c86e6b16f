// What is said of a trained tokenizer.

import { counted, integer, percent } from "../lib/format.js";

/**
 * @typedef {object} Place
 * @property {string} name
 * @property {number} vocab_size
 * @property {number | null} bytes_per_token
 * @property {number | null} rank
 * @property {string} reason Why it has no rank.
 * @property {number} [changed] The share of the documents that do not come back exactly. Older reports lack it.
 * @property {boolean} is_trained
 */

/**
 * One that has no report has only the first four. `places` comes when the ranking has ended.
 * @typedef {object} Trained
 * @property {string} name
 * @property {string} algorithm
 * @property {number} vocab_size
 * @property {boolean} is_word_dictionary
 * @property {string[]} [corpora]
 * @property {string[]} [readings]
 * @property {{documents: number, bytes: number, tokens: number} | null} [held_out]
 * @property {[number, number][]} [curve]
 * @property {string[]} [notices]
 * @property {Place[]} [places]
 * @property {string[]} [not_downloaded]
 * @property {Record<string, string>} [failures]
 */

/**
 * Such as "7 of 41". Empty if it has no rank.
 * @param {Trained} trained
 */
export function rankOf({ places = [] }) {
  const rank = places.find((place) => place.is_trained)?.rank;
  return rank ? `${rank} of ${places.filter((place) => place.rank).length}` : "";
}

/** @param {Trained} trained */
export function headline(trained) {
  const { name, vocab_size, held_out, places } = trained;
  const start = `${name} has ${integer(vocab_size)} ids`;
  const { reason, changed } = places?.find((place) => place.is_trained) ?? {};
  // Losing text is not compression, so the figure waits for the ranking to vouch for it.
  if (reason) return `${start}. It is unranked: it ${reason}.`;
  if (!held_out || !rankOf(trained)) return `${start}.`;
  const fit = (held_out.bytes / held_out.tokens).toFixed(2);
  const documents = counted(held_out.documents, "held-out document");
  const loss = changed ? `, but it changes ${percent(changed)} of them` : "";
  return `${start} and fits ${fit} bytes in a token on ${documents}${loss}. It ranks ${rankOf(trained)}.`;
}

/**
 * @param {string[]} names
 * @param {number} most
 */
export function someOf(names, most) {
  const others = names.length - most;
  return names.slice(0, most).join(", ") + (others > 0 ? ` and ${others} more` : "");
}
