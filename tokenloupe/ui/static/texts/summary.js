// The table above the texts: each text's count under each tokenizer, and its change from the first text.

import { fill, h } from "../lib/dom.js";
import { integer } from "../lib/format.js";
import { labelLinks } from "../lib/labels.js";

/** @typedef {import("../playground/asking.js").Tokenized} Tokenized */

/**
 * @typedef {object} Line
 * @property {string} name
 * @property {() => void} onChoose
 * @property {{result: Tokenized | null, isFailed: boolean, change: HTMLElement | null}[]} cells One for each tokenizer.
 */

/**
 * @param {HTMLElement} table
 * @param {string[]} tokenizers
 * @param {Line[]} lines
 */
export function drawSummary(table, tokenizers, lines) {
  // All the bars have one scale, so that the tokenizers can be compared too.
  const most = Math.max(1, ...lines.flatMap(({ cells }) => cells.map(({ result }) => result?.count ?? 0)));
  const headings = tokenizers.map((name, column) => {
    const labels = lines.find(({ cells }) => cells[column].result)?.cells[column].result?.labels ?? {};
    return h("th", { scope: "col" }, h("span.row", {}, name, labelLinks(labels)));
  });
  const rows = lines.map(({ name, onChoose, cells }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("button.quiet", { onclick: onChoose, title: "Go to this text" }, name)),
      cells.map((cell) => h("td", {}, measure(cell, most))),
    ),
  );
  table.style.setProperty("--digits", `${integer(most).length + 0.5}ch`);
  fill(table, h("thead", {}, h("tr", {}, h("th", {}, "Tokens"), headings)), h("tbody", {}, rows));
}

/**
 * @param {Line["cells"][0]} cell
 * @param {number} most
 */
function measure({ result, isFailed, change }, most) {
  if (!result) return h("span.hint", {}, isFailed ? "not counted" : "…");
  const isLossy = result.lossless === false && !(result.isNormalized || result.isUnchecked);
  const caveat = result.isCut ? "cut" : isLossy && "lossy";
  return h(
    "div.measure",
    {},
    h("b", {}, integer(result.count)),
    h("span", {}, change),
    h("span.length", { style: `--share: ${result.count / most}` }, caveat && h("span.badge.lossy", {}, caveat)),
  );
}
