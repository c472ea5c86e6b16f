// A trained tokenizer's report, as the server sends it.

/**
 * @typedef {object} Place
 * @property {string} name
 * @property {number} vocab_size
 * @property {number | null} bytes_per_token
 * @property {number | null} rank
 * @property {string} reason Why it has no rank.
 * @property {number} [changed] The share of the documents changed by more than normalizing. Older reports lack it.
 * @property {boolean} is_trained
 */

/** @typedef {[string, number][]} Segments Each one's text, and its number of tokens. */
/** @typedef {{before: Segments | null, after: Segments}} Example A held-out sentence. */

/**
 * @typedef {object} Extension
 * @property {string} base
 * @property {number} added
 * @property {number | null} before The base's tokens on the held-out text.
 * @property {{title: string, corpus: string, before: number, after: number, changed: number}[]} others
 * @property {string} better_pattern
 */

/**
 * A tokenizer with no stored report has only the required fields. `places` comes when the ranking has ended.
 * @typedef {object} Trained
 * @property {string} name
 * @property {string} algorithm
 * @property {number} vocab_size
 * @property {boolean} is_word_dictionary
 * @property {boolean} is_base_gone Whether the tokenizer that it extends has been removed or changed since.
 * @property {string} headline
 * @property {string} rank Such as "7 of 41". Empty if it has no rank.
 * @property {string} side_effects What an extension does to other text.
 * @property {string[]} [corpora]
 * @property {string[]} [readings]
 * @property {{documents: number, bytes: number, tokens: number} | null} [held_out]
 * @property {[number, number][]} [curve]
 * @property {string[]} [notices]
 * @property {Example | null} [example]
 * @property {[string, number][]} [most_used]
 * @property {Extension | null} [extension]
 * @property {Place[]} [places]
 * @property {string[]} [not_downloaded]
 * @property {Record<string, string>} [failures]
 */

/**
 * @param {string[]} names
 * @param {number} most
 */
export function someOf(names, most) {
  const others = names.length - most;
  return names.slice(0, most).join(", ") + (others > 0 ? ` and ${others} more` : "");
}
