// The bar chart of how many tokens each model needs for the same text.

import { integer } from "../../lib/format.js";
import { plain } from "../../lib/plot.js";
import { fitted, labelOf, shortened, widest } from "./slide.js";

/** @typedef {import("../columns.js").Row} Row */

/** As `MIX` in `views/board.py`. */
export const MIX = "mix";
const [THINNEST_BAR, THICKEST_BAR] = [24, 80];

/**
 * The bars start with the fewest tokens. A shortlist gets its baseline too.
 * @param {import("../columns.js").Answer} board
 * @param {string} corpus Its name, or `MIX`.
 * @returns {import("./slide.js").Figure}
 */
export function costs(board, corpus) {
  const index = board.corpora.findIndex(({ name }) => name === corpus);
  const tokensOf = (/** @type {Row | null} */ row) => (index < 0 ? row?.mixed_tokens : row?.tokens?.[index]) ?? 0;
  const isBaseline = (/** @type {Row} */ row) => row.names.includes(board.baseline);
  const { baseline_row } = board;
  const added =
    baseline_row && !board.rows.some(isBaseline) && Object.keys(board.shortlist).length ? [baseline_row] : [];
  const rows = [...board.rows, ...added]
    .filter(tokensOf)
    .sort((one, other) => Number(!one.rank) - Number(!other.rank) || tokensOf(one) - tokensOf(other));
  const [usual, against] = tokensOf(baseline_row)
    ? [tokensOf(baseline_row), board.baseline_label]
    : [tokensOf(rows[0]), rows[0]?.label];
  const counted =
    index < 0 ? `${integer(board.mix?.size)} ${board.mix?.unit} of the mix` : `all of ${shortened(corpus)}`;
  const names = rows.map((row) => (row.rank ? labelOf(row) : shortened(row.label)));
  const multipleOf = (/** @type {Row} */ row) => (row.rank ? `${(tokensOf(row) / usual).toFixed(2)}×` : "unranked");
  const text = rows.map((row) => `${integer(Math.round(tokensOf(row)))} (${multipleOf(row)})`);
  const [x, y] = [rows.map(tokensOf), rows.map((_, at) => at)];
  return {
    title: `The same text, in tokens: ${index < 0 ? board.selection : board.corpora[index].title}`,
    unit: rows.length ? `Tokens for ${counted}, and as a multiple of ${against}'s. Fewer is better.` : "",
    draw({ colours, font, width, height }) {
      const labels = names.map((name) => fitted(name, font, 0.35 * width));
      const spare = Math.max(0, height - THICKEST_BAR * rows.length) / 2;
      const color = rows.map((row) => (!row.rank ? colours.warning : isBaseline(row) ? colours.faint : colours.accent));
      return {
        data: [
          {
            ...{ type: "bar", orientation: "h", x, y, marker: { color, line: { width: 0 } } },
            ...{ text, textposition: "outside", cliponaxis: false, constraintext: "none" },
            ...{ hovertext: rows.map((row) => plain(row.names.join(", "))), hoverinfo: "text" },
          },
        ],
        layout: {
          margin: { l: widest(labels, font) + 16, r: widest(text, font) + 12, t: 6 + spare, b: spare },
          height: Math.max(height, 10 + THINNEST_BAR * rows.length),
          bargap: 0.3,
          xaxis: { visible: false, range: [0, Math.max(1, ...x)] },
          yaxis: {
            ...{ tickvals: y, ticktext: labels.map(plain), ticklabelstandoff: 8, automargin: false },
            ...{ range: [rows.length - 0.5, -0.5], zeroline: false, showgrid: false },
          },
        },
      };
    },
  };
}
