// Asks the server for texts to compare, and gives the changes to the draft that show them.

import { call } from "../lib/server.js";
import { withTexts } from "../playground/shown-input.js";

/**
 * Shows the texts that `get` gives, and meanwhile the label. Only the latest one that was asked for is shown.
 * @typedef {(label: string, get: () => Promise<Partial<import("../playground/drafts.js").Draft>>) => void} Fetch
 */

/**
 * @param {Record<string, string>} texts By their names.
 * @param {Omit<import("../playground/shown-input.js").Series, "labels">} series
 */
const named = (texts, series) =>
  withTexts(Object.values(texts), { labels: Object.keys(texts).map((name) => ({ name })), ...series });

/** @param {string} text */
export async function inOtherFormats(text) {
  const { texts, notes } = await call("other_formats", { text });
  return named(texts, { notes });
}

/** @param {{sentence?: number, languages?: string[], flores?: boolean}} [wanted] */
export async function inOtherLanguages(wanted) {
  const { texts, ...translations } = await call("translations", wanted);
  return named(texts, { translations });
}
