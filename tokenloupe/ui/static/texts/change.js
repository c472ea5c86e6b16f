// Words the difference between a text's count and the first text's.

import { integer } from "../lib/format.js";

/**
 * @typedef {object} Change
 * @property {string} label Such as "−25%" or "4.2×".
 * @property {string} [amount] Such as " (3 fewer)", to follow a percentage where there is room.
 * @property {"fewer" | "same" | "more"} direction
 */

/**
 * Gives null if the first text has no tokens, because nothing can be relative to it.
 * @param {number} count
 * @param {number} first
 * @param {boolean} asMultiple
 * @returns {Change | null}
 */
export function changeOf(count, first, asMultiple) {
  if (!first) return null;
  const direction = count === first ? "same" : count < first ? "fewer" : "more";
  if (asMultiple) return { label: `${(count / first).toFixed(1)}×`, direction };
  if (count === first) return { label: "same", direction };
  const share = Math.abs(count - first) / first;
  // Keep enough decimals that a small saving never reads as 0%, and a large one never as 100%.
  const distance = Math.min(share, count ? count / first : 1);
  const decimals = Math.max(0, Math.ceil(-Math.log10(100 * distance)));
  const size = `${(100 * share).toFixed(decimals)}%`;
  const amount = ` (${integer(Math.abs(count - first))} ${direction})`;
  return { label: (count < first ? "−" : "+") + size, amount, direction };
}
