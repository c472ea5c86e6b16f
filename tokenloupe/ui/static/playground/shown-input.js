// The part of a draft that is on screen: what the server is asked about, and what a link holds.

/** @typedef {import("./drafts.js").Draft} Draft */

/**
 * The fields of the server's ModelInput that differ from their defaults.
 * @typedef {{text: string} & Partial<Pick<Draft, "mode" | keyof typeof OPTIONS>>} Input
 */

/**
 * Says what several texts are. Without one, they are simply numbered.
 * @typedef {object} Series
 * @property {{name: string, isEdited?: boolean}[]} labels One for each text.
 * @property {string[]} [notes] What a reader of the comparison should know, such as what CSV loses.
 * @property {{sentence: number, flores: boolean, credit: string}} [translations] Is set if the names are languages.
 */

export const MOST_TEXTS = 6;

/**
 * Gives the changes to a draft that show these texts.
 * @param {string[]} texts
 * @param {Series | null} [series]
 * @returns {Partial<Draft>}
 */
export const withTexts = ([text, ...others], series = null) => ({ mode: "text", text, others, series });

/** @type {Pick<Draft, "pair" | "add_special" | "plain_special" | "max_length" | "truncation">} */
export const OPTIONS = {
  pair: null,
  add_special: false,
  plain_special: false,
  max_length: null,
  truncation: "longest_first",
};
const TRUNCATIONS = ["longest_first", "only_first", "only_second", "longest_from_back"];

/**
 * The maximum length of the mode that is shown.
 * @param {Draft} draft
 */
export function lengthOf({ mode, max_length, truncation, chatMaxLength = null, chatTruncation = OPTIONS.truncation }) {
  return mode === "chat" ? { max_length: chatMaxLength, truncation: chatTruncation } : { max_length, truncation };
}

/**
 * The changes to a draft that set it.
 * @param {Draft["mode"]} mode
 * @param {number | null} max_length
 * @param {string} truncation
 * @returns {Partial<Draft>}
 */
export function withLength(mode, max_length, truncation) {
  return mode === "chat" ? { chatMaxLength: max_length, chatTruncation: truncation } : { max_length, truncation };
}

/**
 * @param {Draft} draft
 * @returns {Input}
 */
export function shownInput(draft) {
  const { mode, text, chat, ids, pair, add_special, plain_special } = draft;
  const { max_length, truncation } = lengthOf(draft);
  const length = max_length === null ? {} : { max_length, truncation };
  const shown = {
    text: { text, pair, add_special, plain_special, ...length },
    chat: { mode, ...chat, ...length },
    ids: { mode, text: ids },
  }[mode];
  const isSet = (/** @type {[string, unknown]} */ [name, value]) => value !== Reflect.get(OPTIONS, name);
  return /** @type {Input} */ (Object.fromEntries(Object.entries(shown).filter(isSet)));
}

/** @typedef {{text?: string[], input?: string}} Fragment */

/**
 * Each text has a field of its own in a link, so that links are easy to write by hand.
 * @param {Input} input
 * @param {Partial<Draft>} [compared] Holds the texts that the input's text is compared with.
 * @returns {Fragment}
 */
export function toFragment(input, { others = [], series } = {}) {
  if (input.mode) return { input: JSON.stringify(input) };
  const { text: first, ...options } = { ...input, ...(series && { series }) };
  const text = [first, ...others];
  return Object.keys(options).length ? { text, input: JSON.stringify(options) } : { text };
}

/**
 * The changes to a draft that put a link's input on screen. Throws if the link is damaged.
 * @param {Fragment} fragment
 * @returns {Partial<Draft>}
 */
export function fromFragment({ text, input = "{}" }) {
  const { mode = "text", series = null, ...given } = JSON.parse(input);
  const { pair, add_special, plain_special, max_length, truncation, ...own } = { ...OPTIONS, ...given };
  const isWhole =
    (mode === "text" || (["chat", "ids"].includes(mode) && typeof own.text === "string")) &&
    (pair === null || typeof pair === "string") &&
    (max_length === null || typeof max_length === "number") &&
    (series === null || describes(series, text ?? [])) &&
    TRUNCATIONS.includes(truncation);
  if (!isWhole) throw new TypeError("Not the input of a link");
  return {
    ...(text && withTexts(text.slice(0, MOST_TEXTS), series)),
    mode,
    ...(mode === "text" && { pair, add_special: Boolean(add_special), plain_special: Boolean(plain_special) }),
    ...(mode !== "ids" && withLength(mode, max_length, truncation)),
    ...(mode === "chat" ? { chat: own } : {}),
    ...(mode === "ids" ? { ids: own.text, idsFrom: "" } : {}),
    idsAreOlder: mode !== "ids",
  };
}

/**
 * Tells whether a link's series is whole, and has a label for each text.
 * @param {Series} series
 * @param {string[]} texts
 */
function describes({ labels, notes = [], translations }, texts) {
  const words = [...labels.map(({ name }) => name), ...notes, translations?.credit ?? ""];
  const hasSentence = !translations || Number.isSafeInteger(translations.sentence);
  const fits = labels.length === texts.length && texts.length <= MOST_TEXTS;
  return fits && Array.isArray(notes) && hasSentence && words.every((word) => typeof word === "string");
}
