// Draws one line of the table of models.

import { h } from "../../lib/dom.js";
import { integer } from "../../lib/format.js";
import { labelLinks } from "../../lib/labels.js";

/** @typedef {import("./lines.js").Line} Line */

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * @param {Line} line
 * @param {object} table
 * @param {number} table.most The count that fills a bar.
 * @param {(model: string) => boolean} table.hasOwnPrice
 * @param {(model: string) => void} table.onOpen
 * @param {(model: string) => void} table.onPrice
 */
export function drawLine(line, { most, hasOwnPrice, onOpen, onPrice }) {
  const { rows, count, cost } = line;
  const [{ model, tokenizer, in_pane }] = rows;
  const names = rows.map((row) =>
    h(
      "button.name",
      {
        title: `Open ${row.model}, which uses ${row.tokenizer}`,
        "data-key": `open ${row.model}`,
        onclick: () => onOpen(row.in_pane || row.model),
      },
      row.model,
    ),
  );
  const provider = cost?.provider && `${cost.provider}${cost.is_peak ? ", peak rate" : ""}`;
  const mayBePriced = cost && rows.length === 1 && (!cost.provider || hasOwnPrice(model));
  const price = () =>
    h(
      "button.quiet",
      { "aria-label": `Your price for ${model}`, "data-key": `price ${model}`, onclick: () => onPrice(model) },
      cost?.shown ? dollarsOf(line) : hasOwnPrice(model) ? "Add a reply price" : "Add a price",
    );
  return h(
    `tr${in_pane ? ".chosen" : ""}`,
    { "data-bar": tokenizer, "data-model": model },
    h("th", { scope: "row" }, h("span.names", {}, names, count && badges(count))),
    h(
      "td.tokens",
      { onclick: () => onOpen(in_pane || model) },
      count ? tokensOf(count, most) : h("span.track", {}, h("span.shown", {}, "…")),
    ),
    h("td.dollars", {}, mayBePriced ? price() : dollarsOf(line), provider && h("small", {}, provider)),
    h("td.fits", {}, cost && fitsOf(cost)),
  );
}

function badges(/** @type {import("./lines.js").Count} */ count) {
  const badge = (/** @type {string} */ name, /** @type {string} */ title, look = "") =>
    h(`span.badge${look}`, { title }, name);
  return [
    labelLinks(count),
    count.estimate && badge("estimate", "The maker does not publish how a request is laid out for the model."),
    count.isLossy && badge("lossy", "It loses some of this text, so a low count is no saving.", ".lossy"),
    count.isNormalized && badge("NFC", "It changes this text only to Unicode's normal form."),
  ];
}

function tokensOf(/** @type {import("./lines.js").Count} */ { count, at_least, estimate }, /** @type {number} */ most) {
  const title = at_least && "A part of the request could not be counted, so the true count is higher.";
  return h(
    "span.track",
    {},
    h("span.shown", { title }, (at_least ? "≥" : estimate ? "≈" : "") + integer(count)),
    h("span.fill", { style: `--share: ${count / (most || 1)}` }),
  );
}

function dollarsOf(/** @type {Line} */ { count, cost, rows }) {
  if (cost?.shown) return h("span", { "data-usd": cost.usd }, (count?.at_least ? "≥" : "") + cost.shown);
  const title = rows.length > 1 ? "Open one of these models to give it a price." : "No price is known.";
  return h("span.hint", { title: cost && title }, cost ? "–" : "…");
}

function fitsOf(/** @type {import("./lines.js").Cost} */ { fits, context }) {
  if (!context) return h("span.hint", { title: "The size of its context is not known." }, "–");
  const verdict = fits ? h("span.good", {}, "Yes") : fits === false ? h("span.bad", {}, "No") : "Maybe";
  return [verdict, h("small", { title: `Its context holds ${integer(context)} tokens.` }, compact.format(context))];
}
