// Where a conversation's prefix cache falls short: each prompt with its reply, against the next prompt.

import { drawBars } from "../../lib/bars.js";
import { h } from "../../lib/dom.js";
import { integer } from "../../lib/format.js";
import { chip } from "../../lib/marks.js";

/** @typedef {{text: string, pieces: string[]}} Side */
/** @typedef {{where: string, explanation: string, before: string, first: Side, second: Side}} Parting */
/** @typedef {{message: number, first: number, shared: number, parting: Parting | null}} Turn */
/**
 * @typedef {object} Report What `prefix_by_turn` gives, or else a `problem`.
 * @property {Turn[]} turns
 * @property {string} verdict
 * @property {number} unchecked The number of earlier turns, which were not checked.
 * @property {boolean} [estimate]
 * @property {string} [problem]
 */

/**
 * Null where no message follows a reply. A shortfall starts unfolded.
 * @param {Report} report
 */
export function cacheReport({ turns, verdict, unchecked, estimate, problem }) {
  if (problem) return h("p.hint", {}, `The prefix cache could not be checked. ${problem}`);
  if (!turns.length) return null;
  const isPartial = unchecked > 0;
  const short = turns.filter((turn) => turn.parting);
  const scope = isPartial ? ` in the last ${turns.length} turns` : "";
  const brief = short.length
    ? `falls short in ${short.length} of ${isPartial ? "the last " : ""}${turns.length} turn${turns.length > 1 ? "s" : ""}`
    : `nothing is lost${scope}${estimate ? ", by the estimate" : ""}`;
  const bars = h("div");
  drawBars(
    bars,
    turns.map(({ message, first, shared, parting }) => ({
      label: `Up to message ${message + 1}`,
      size: shared / first,
      of: 1,
      shown: `${integer(shared)} of ${integer(first)}`,
      classes: parting ? ".short" : "",
    })),
  );
  const latest = short.at(-1)?.parting;
  return h(
    `details.cache${short.length ? ".short" : ""}`,
    { open: short.length > 0 },
    h("summary", {}, `Prefix cache: ${brief}`),
    h(
      "div.stack",
      {},
      h("p", {}, verdict),
      bars,
      latest && partingView(latest),
      estimate && h("p.hint", {}, "The model's real layout is not published, so its cache may do otherwise."),
      isPartial && h("p.hint", {}, "For every turn, run ", h("code", {}, "tokenloupe prefix --chat --all-turns"), "."),
    ),
  );
}

/** @param {Parting} parting */
function partingView({ where, explanation, before, first, second }) {
  const tokens = (/** @type {Side} */ { pieces }) =>
    h("dd.pieces", {}, pieces.length ? pieces.map((piece) => chip(piece)) : "nothing more");
  return [
    h("p", {}, where && `The latest miss is in ${where}. `, explanation),
    h(
      "dl.facts",
      {},
      [h("dt", {}, "After"), h("dd.mono", {}, `…${before.replaceAll("\n", "↵")}`)],
      [h("dt", {}, "Cached"), tokens(first)],
      [h("dt", {}, "Sent next"), tokens(second)],
    ),
  ];
}
