// The scatter plot of compression against vocabulary size.

import { plain } from "../../lib/plot.js";
import { summaryOf } from "../columns.js";
import { placeLabels } from "./label-places.js";
import { labelOf, widthOf } from "./slide.js";

/** @typedef {import("../columns.js").Board} Board */
/** @typedef {import("../columns.js").Row} Row */

const FEW_ROWS = 12;

/**
 * @param {Board} board
 * @returns {import("./slide.js").Figure}
 */
export const pareto = (board) => ({
  title: `Compression against vocabulary size, on ${board.selection}`,
  unit: `${unitOf(board)}. On the line, no smaller vocabulary does better.${leftOut(board)}`,
  draw: (canvas) => scatter(board, canvas),
});

/** @param {Board} board */
function leftOut({ rows }) {
  const names = rows.filter((row) => row.rank && !row.vocab_sizes.length).map(({ label }) => label);
  return names.length ? ` Left out, as no vocabulary is published: ${names.join(", ")}.` : "";
}

/** @param {Board} board */
function unitOf(board) {
  const { label, lower_is_better } = summaryOf(board);
  return `${label} (${lower_is_better ? "lower" : "higher"} is better)`;
}

/**
 * The axes and margins are fixed, so that each point's place in pixels is known.
 * @param {Board} board
 * @param {import("./slide.js").Canvas} canvas
 */
function scatter(board, { colours, width, height, font }) {
  const { value, label } = summaryOf(board);
  const rows = board.rows.filter((row) => row.rank && row.vocab_sizes.length);
  if (!rows.length) return { data: [], layout: { height, margin: { l: 0, r: 0, t: 0, b: 0 } } };
  const front = board.front.flatMap((name) => rows.filter((row) => row.name === name));
  const margin = { l: 5.5 * font.size, r: 10, t: 12, b: 3.8 * font.size };
  const area = { width: width - margin.l - margin.r, height: height - margin.t - margin.b };
  const across = padded(rows.map((row) => Math.log10(row.vocab_sizes[0])));
  const up = padded(rows.map(value));
  const pixels = (/** @type {Row} */ row) => ({
    x: (area.width * (Math.log10(row.vocab_sizes[0]) - across[0])) / (across[1] - across[0]),
    y: (area.height * (value(row) - up[0])) / (up[1] - up[0]),
  });

  const needed = [...rows.filter((row) => row.names.includes(board.baseline)), ...front.toReversed()];
  const labelled = [...new Set([...needed, ...rows])];
  const labelFont = { ...font, size: font.size - (rows.length > FEW_ROWS ? 1 : 0) };
  const labels = labelled.map((row) => ({
    ...pixels(row),
    width: widthOf(labelOf(row), labelFont) + 4,
    height: labelFont.size + 5,
    mayBeFar: rows.length <= FEW_ROWS || needed.includes(row),
  }));
  const annotations = placeLabels(labels, rows.map(pixels), front.map(pixels), area).flatMap((box, at) => {
    if (!box) return [];
    const [{ x, y, mayBeFar }, row] = [labels[at], labelled[at]];
    const offset = box.isFar ? { ax: box.x - x, ay: y - box.y } : { xshift: box.x - x, yshift: box.y - y };
    return {
      ...{ text: plain(labelOf(row)), font: { ...labelFont, color: mayBeFar ? colours.ink : colours.faint } },
      ...{ xref: "paper", yref: "paper", x: x / area.width, y: y / area.height, xanchor: "center", yanchor: "middle" },
      ...{ showarrow: box.isFar, arrowhead: 0, arrowwidth: 1, arrowcolor: colours.faint, standoff: 4, borderpad: 0 },
      ...offset,
    };
  });

  const points = (/** @type {Row[]} */ chosen) => ({
    x: chosen.map((row) => row.vocab_sizes[0]),
    y: chosen.map(value),
    customdata: chosen.map((row) => plain(`${labelOf(row)}: ${row.names.join(", ")}`)),
    hovertemplate: "%{customdata}<br>%{x:,} ids: %{y:.4g}<extra></extra>",
  });
  const axis = { automargin: false, zeroline: false, gridcolor: colours.line };
  const ticks =
    across[1] - across[0] > 0.7 ? { dtick: "D2" } : { tickvals: evenTicks(10 ** across[0], 10 ** across[1]) };
  return {
    data: [
      {
        ...points(rows.filter((row) => !front.includes(row))),
        mode: "markers",
        marker: { color: colours.faint, size: 7 },
      },
      {
        ...points(front),
        mode: "lines+markers",
        marker: { color: colours.accent, size: 9 },
        line: { color: colours.accent, width: 1.5 },
      },
    ],
    layout: {
      ...{ height, margin, annotations },
      xaxis: {
        ...axis,
        ...ticks,
        type: "log",
        range: across,
        tickformat: "~s",
        title: { text: "Vocabulary size", standoff: 8 },
      },
      yaxis: { ...axis, range: up, title: { text: plain(label) } },
    },
  };
}

/** @param {number[]} values */
function padded(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const room = 0.12 * (most - least) || 0.1;
  return [least - room, most + room];
}

/** @type {(least: number, most: number) => number[]} A narrow range may hold none of 1, 2 and 5 times a power of ten. */
function evenTicks(least, most) {
  const power = 10 ** Math.floor(Math.log10((most - least) / 2));
  const step = (most - least) / power > 8 ? 5 * power : power;
  return Array.from({ length: 9 }, (_, at) => (Math.ceil(least / step) + at) * step);
}
