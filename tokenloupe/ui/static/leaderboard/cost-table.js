// The rows of the cost table, each with a field for the user's own price.

import { fill, h } from "../lib/dom.js";
import { integer } from "../lib/format.js";
import { badge } from "./marks.js";

/**
 * As `cost_table` in `calls/leaderboard/costs.py` makes it.
 * @typedef {object} Costs
 * @property {string} title
 * @property {CostRow[]} rows The cheapest first, and those with no price last.
 * @property {boolean} is_counted Whether each request was counted, so that it is known whether they fit.
 * @property {Record<string, string>} labels What each label of the rows means.
 * @property {string} about_prices
 * @property {string[]} notices
 */

/**
 * @typedef {object} CostRow
 * @property {string} model
 * @property {string[]} marks
 * @property {string | null} provider
 * @property {number | null} tokens The mean input of a request.
 * @property {number | null} total_tokens
 * @property {number | null} usd
 * @property {string | null} dollars
 * @property {boolean | null} fits
 * @property {number | null} too_long
 * @property {string} [error]
 */

/**
 * @param {HTMLElement} host
 * @param {Costs} costs
 * @param {Map<string, string>} prices The user's own, by model. The fields write to it.
 * @param {() => void} onPrice
 */
export function showCosts(host, { rows, labels, is_counted }, prices, onPrice) {
  const priceField = (/** @type {string} */ model) => {
    const label = `Your price for ${model}`;
    const field = h("input", {
      type: "text",
      value: prices.get(model),
      placeholder: "input, reply",
      "aria-label": label,
    });
    field.oninput = () => void (field.value.trim() ? prices.set(model, field.value) : prices.delete(model));
    field.onchange = onPrice;
    return field;
  };
  const fits = (/** @type {CostRow} */ row) =>
    row.fits == null ? "not known" : row.fits ? "yes" : `no: ${integer(row.too_long)} too long`;
  const line = (/** @type {CostRow} */ row) =>
    h(
      "tr",
      { "data-model": row.model },
      h(
        "td.model",
        {},
        h("b", {}, row.model),
        row.marks.map((mark) => [" ", badge(mark, labels[mark])]),
        row.error ? h("small.reason", {}, row.error) : null,
      ),
      h("td.number.dollars", {}, row.dollars ?? (row.tokens == null ? "–" : h("span.hint", {}, "no price"))),
      h("td", {}, row.provider ?? "–"),
      h("td.number", {}, row.tokens == null ? "–" : integer(+row.tokens.toFixed(1))),
      h("td.number", {}, row.total_tokens == null ? "–" : integer(row.total_tokens)),
      is_counted && h("td", {}, fits(row)),
      h("td", {}, priceField(row.model)),
    );
  const head = (/** @type {string} */ selector, /** @type {string} */ text, note = "") =>
    h(selector, { scope: "col" }, text, h("small", {}, note));
  const heads = [
    head("th.model", "Model"),
    head("th.number", "Cost", "US dollars"),
    head("th", "Provider"),
    head("th.number", "Input tokens", "in a mean request"),
    head("th.number", "Input tokens", "in all the requests"),
    is_counted && head("th", "Fits", "its context"),
    head("th", "Your price", "$ for a million tokens"),
  ];
  const focused = host.contains(document.activeElement) && document.activeElement?.ariaLabel;
  fill(host, h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows.map(line))));
  [...host.querySelectorAll("input")].find(({ ariaLabel }) => ariaLabel === focused)?.focus({ preventScroll: true });
}
