// One tokenizer's lengths on one corpus: the histogram, its figures, and the documents to look at.

import { h } from "../lib/dom.js";
import { counted, integer, percent } from "../lib/format.js";
import { binned, positionOf } from "./length-bins.js";

/** @typedef {{file: string, record: number, item: number}} Place */
/**
 * @typedef {object} Result
 * @property {string} tokenizer
 * @property {number} documents
 * @property {number} tokens
 * @property {number} min
 * @property {number} p50
 * @property {number} p95
 * @property {number} p99
 * @property {number} max
 * @property {number | null} assistant_tokens
 * @property {import("./length-bins.js").Counts} counts
 * @property {(Place & {tokens: number})[]} longest
 * @property {number} refused
 * @property {(Place & {reason: string})[]} refusals
 * @property {string[]} notices
 */
/**
 * @typedef {object} View
 * @property {import("./length-bins.js").Scale} scale
 * @property {number} limit Infinity if there is none.
 * @property {string} noun
 * @property {(place: Place) => HTMLElement} linkTo
 */

const USUALLY_LISTED = 5;

/**
 * @param {Result} result
 * @param {View} view
 */
export function lengthChart(result, view) {
  const over = result.counts.reduce((sum, [length, documents]) => sum + (length > view.limit ? documents : 0), 0);
  return h(
    "section.stack.length-chart",
    { "data-lengths": result.tokenizer },
    h("div.row", {}, h("h3", {}, result.tokenizer), verdict(result, over, view)),
    result.documents ? [histogram(result, view), figures(result, view), longest(result, over, view)] : null,
    result.refused ? refusals(result, view) : null,
    result.notices.map((notice) => h("p.notice", {}, notice)),
  );
}

/** @type {(result: Result, over: number, view: View) => HTMLElement | null} */
function verdict({ documents }, over, { limit, noun }) {
  if (limit === Infinity || !documents) return null;
  if (!over) return h("span.fits", { "data-over": 0 }, `Nothing is over ${counted(limit, "token")}.`);
  const share = `${integer(over)} of ${counted(documents, noun)} (${percent(over / documents)})`;
  return h(
    "span.over",
    { "data-over": over },
    `${share} ${over === 1 ? "is" : "are"} over ${counted(limit, "token")}.`,
  );
}

/** @type {(result: Result, view: View) => HTMLElement} */
function histogram({ counts, tokenizer, min, max }, { scale, limit, noun }) {
  const bars = binned(counts, scale, limit);
  const tallest = Math.max(...bars.map(({ within, over }) => within + over));
  const stacked = (/** @type {string} */ kind, /** @type {number} */ documents) =>
    documents ? h(`i.${kind}`, { style: `height: ${(100 * documents) / tallest}%` }) : null;
  const placed = (/** @type {number} */ length) => ({ style: `left: ${100 * positionOf(length, scale)}%` });
  const range = (/** @type {number} */ from, /** @type {number} */ to) =>
    from === to ? counted(to, "token") : `${integer(from)} to ${counted(to, "token")}`;
  return h(
    "figure",
    {},
    h(
      "div.length-bars",
      { role: "img", "aria-label": `Lengths under ${tokenizer}: ${range(min, max)}` },
      bars.map(({ from, to, within, over }) =>
        h(
          "span",
          { title: `${range(from, to)}: ${counted(within + over, noun)}` },
          stacked("over", over),
          stacked("within", within),
        ),
      ),
      positionOf(limit, scale) <= 1 ? h("b.limit", placed(limit)) : null,
    ),
    h(
      "div.length-ticks",
      { "aria-hidden": "true" },
      scale.ticks.map((tick) => h("span", placed(tick), integer(tick))),
    ),
    h(
      "figcaption.hint",
      {},
      `Tokens${scale.isLogarithmic ? ", on a logarithmic scale" : ""}. The tallest bar is ${counted(tallest, noun)}.`,
    ),
  );
}

/** @type {(result: Result, view: View) => HTMLElement} */
function figures({ documents, tokens, min, p50, p95, p99, max, assistant_tokens }, { noun }) {
  const rows = [
    { shortest: min, median: p50, "95% within": p95, "99% within": p99, longest: max },
    { [`${noun}s`]: documents, tokens, "the assistant's tokens": assistant_tokens },
  ];
  const figure = (/** @type {[string, number | null]} */ [name, value]) =>
    value === null ? null : h("div", {}, h("dt", {}, name), h("dd", { "data-figure": name }, integer(value)));
  return h(
    "div.length-figures",
    {},
    rows.map((row) => h("dl", {}, Object.entries(row).map(figure))),
  );
}

/** @type {(result: Result, over: number, view: View) => HTMLElement} */
function longest(result, over, { linkTo }) {
  const listed = result.longest.slice(0, over || USUALLY_LISTED);
  const title = over > listed.length ? `The ${listed.length} longest` : over ? "Over the limit" : "The longest";
  return h(
    "div",
    {},
    h("p.hint", {}, `${title}:`),
    h(
      "ol.length-list.scrolls",
      {},
      listed.map((each) => h("li", {}, linkTo(each), h("span", {}, counted(each.tokens, "token")))),
    ),
  );
}

/** @type {(result: Result, view: View) => HTMLElement} */
function refusals({ refused, refusals, documents }, { linkTo }) {
  return h(
    "details.length-refusals",
    { open: !documents, "data-refused": refused },
    h(
      "summary",
      {},
      `${counted(refused, "conversation")} could not be laid out, and ${refused > 1 ? "are" : "is"} not counted`,
    ),
    h(
      "ul.scrolls",
      {},
      refusals.map((each) => h("li", {}, linkTo(each), " ", each.reason)),
    ),
  );
}
