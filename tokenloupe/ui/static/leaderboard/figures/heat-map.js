// The heat map of models by corpora. With many corpora they run downwards, so that every name stays readable.

import { plain } from "../../lib/plot.js";
import { formatted, goodness } from "../columns.js";
import { fitted, labelOf, shortened, widest } from "./slide.js";

/** @typedef {import("../columns.js").Board} Board */
/** @typedef {{z: number | null, text: string, hover: string}} Cell */

const MOST_MODELS_ACROSS = 16;
const MOST_CORPORA_ACROSS = 12;
const ROW_HEIGHT = 24;
const ROWS_UNDER_A_HEADING = 26;
// Teal and orange stay apart for the colour-blind.
const COLOURS = [
  [0, "#eea265"],
  [0.5, "#e4e8ee"],
  [1, "#62bcb9"],
];

/**
 * @param {Board} board
 * @returns {import("./slide.js").Figure}
 */
export function heatMap(board) {
  const [measure] = board.measures;
  const corpora = corporaWithValues(board);
  const isTall = corpora.length > MOST_CORPORA_ACROSS;
  const ranked = board.rows.filter((row) => row.rank);
  const rows = ranked.filter((row, at) => !isTall || at < MOST_MODELS_ACROSS || row.names.includes(board.baseline));
  const models = rows.map(labelOf);
  const byCorpus = corpora.map(({ index, label }) => cellsOf(board, rows, index, label));
  const names = corpora.map(({ label }) => shortened(label));
  const [down, across] = isTall ? [names, models] : [models, names];
  const lines = isTall ? byCorpus : rows.map((_, at) => byCorpus.map((cells) => cells[at]));
  const rest = ranked.length > rows.length ? ` The best ${MOST_MODELS_ACROSS} of ${ranked.length} are shown.` : "";
  return {
    title: "Models by language and kind of text",
    unit:
      `${measure.label} (${measure.lower_is_better ? "lower" : "higher"} is better). ` +
      `Each text is coloured on its own, from its best model in teal to its worst in orange.${rest} ${board.advice}`.trim(),
    draw: (canvas) => grid(down, across, lines, canvas),
  };
}

/** @param {Board} board */
function corporaWithValues({ corpora, empty }) {
  const isShared = (/** @type {string} */ title) => corpora.filter((corpus) => corpus.title === title).length > 1;
  const found = corpora
    .map(({ name, title }, index) => ({
      name,
      index,
      label: isShared(title) ? `${title} (${name.split("/")[0]})` : title,
    }))
    .filter(({ name }) => !Object.hasOwn(empty, name));
  return found.length > MOST_CORPORA_ACROSS ? found.sort((one, other) => one.label.localeCompare(other.label)) : found;
}

/**
 * Make one corpus's cells. Its colours have a scale of their own, since values do not compare between languages.
 * @param {Board} board
 * @param {import("../columns.js").Row[]} rows
 * @param {number} index The corpus's place in the board.
 * @param {string} label The corpus's name.
 * @returns {Cell[]}
 */
function cellsOf({ measures: [measure] }, rows, index, label) {
  const values = rows.flatMap((row) => row.values?.[index] ?? []);
  const scale = new Set(values).size > 1 ? goodness(measure, values) : () => 0.5;
  return rows.map((row) => {
    const value = row.values?.[index];
    const text = formatted(measure, value);
    return { z: value == null ? null : scale(value), text, hover: plain(`${labelOf(row)} on ${label}: ${text}`) };
  });
}

/**
 * Lay the cells out. A long list repeats the names of its columns, so that they are never far away.
 * @param {string[]} down
 * @param {string[]} across
 * @param {Cell[][]} lines
 * @param {import("./slide.js").Canvas} canvas
 */
function grid(down, across, lines, { font, width, height }) {
  const labels = down.map((name) => fitted(name, font, 0.35 * width));
  const left = widest(labels, font) + 12;
  const cellWidth = (width - left) / across.length;
  const isTurned = widest(across, font) + 10 > cellWidth;
  const heads = across.map((name) => (isTurned ? fitted(name, font, 11 * font.size) : name));
  const headRows = Math.ceil(((isTurned ? widest(heads, font) : font.size) + 8) / ROW_HEIGHT);
  const blank = Array.from({ length: headRows }, () => across.map(() => ({ z: null, text: "", hover: "" })));
  const hasHeading = (/** @type {number} */ at) => at === 0 || (isTurned && at % ROWS_UNDER_A_HEADING === 0);
  /** @type {Cell[][]} */
  const cells = [];
  const places = lines.map((line, at) => cells.push(...(hasHeading(at) ? blank : []), line) - 1);
  const annotations = places
    .filter((_, at) => hasHeading(at))
    .flatMap((place) => heads.map((name, x) => ({ text: plain(name), x, y: place - 0.5 })))
    .map((head) => ({ ...head, showarrow: false, yanchor: "bottom", yshift: 2, textangle: isTurned ? -90 : 0 }));
  const field = (/** @type {keyof Cell} */ name) => cells.map((line) => line.map((cell) => cell[name]));
  const textfont = { ...font, size: font.size - 1, color: "#1e293b" };
  const hasRoomForValues = widest(field("text").flat().map(String), textfont) + 6 < cellWidth;
  const axis = { automargin: false, ticks: "", showgrid: false, zeroline: false };
  return {
    data: [
      {
        ...{
          type: "heatmap",
          z: field("z"),
          colorscale: COLOURS,
          zmin: 0,
          zmax: 1,
          showscale: false,
          xgap: 2,
          ygap: 2,
        },
        ...{ text: field("text"), textfont, texttemplate: hasRoomForValues ? "%{text}" : "" },
        ...{ customdata: field("hover"), hovertemplate: "%{customdata}<extra></extra>", hoverongaps: false },
      },
    ],
    layout: {
      annotations,
      margin: { l: left, r: 0, t: 4, b: 4 },
      height: Math.max(height, 8 + ROW_HEIGHT * cells.length),
      xaxis: { ...axis, showticklabels: false, range: [-0.5, across.length - 0.5] },
      yaxis: {
        ...axis,
        tickvals: places,
        ticktext: labels.map(plain),
        ticklabelstandoff: 4,
        range: [cells.length - 0.5, -0.5],
      },
    },
  };
}
