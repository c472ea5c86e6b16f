// The bar chart under the sentence: the tokens that several models need for one text, or one model for each language.

import { integer } from "../../lib/format.js";
import { corpusChoices, isReference } from "../columns.js";
import { barChart } from "./bars.js";
import { labelOf, shortened } from "./slide.js";

/** @typedef {import("../columns.js").Board} Board */
/** @typedef {import("../columns.js").Row} Row */
/** @typedef {import("./slide.js").Figure} Figure */

/** As `MIX` in `calls/leaderboard/costs.py`. */
export const MIX = "mix";
const [ALL, BY_LANGUAGE] = ["all", "languages:"];
const MOST_BARS = 8;

const times = (/** @type {number} */ ratio) => `${ratio.toFixed(2)}×`;

/**
 * What the chart can show, as options. The first is what the sentence is about.
 * @param {Board} board
 */
export function chartChoices(board) {
  const corpora = corpusChoices(board);
  const hasMean = !board.mix && corpora.length > 1 && board.reference;
  const rows = board.translations.length ? board.rows.filter((row) => row.rank) : [];
  return [
    ...(board.mix ? [[MIX, "The mix"]] : []),
    ...(hasMean ? [[ALL, "All the corpora"]] : []),
    ...corpora,
    ...rows.map((row) => [BY_LANGUAGE + row.name, `Each language with ${row.label}`]),
  ];
}

/**
 * @param {Board} board
 * @param {string} choice One of `chartChoices`.
 * @returns {Figure}
 */
export function tokens(board, choice) {
  const row = board.rows.find(({ name }) => choice === BY_LANGUAGE + name);
  return row ? byLanguage(board, row) : choice === ALL ? overall(board) : onOneText(board, choice);
}

/**
 * Keep the best few rows and the baseline. A shortlist is shown whole.
 * @param {Board} board
 * @param {Row[]} rows The best first.
 * @returns {[Row[], string]} The rows, and a sentence if some were left out.
 */
function firstFew(board, rows) {
  const few = rows.filter((row, at) => board.shortlist.length || at < MOST_BARS || isReference(board, row));
  return [few, few.length < rows.length ? ` The best ${MOST_BARS} of ${rows.length} are shown.` : ""];
}

/** @type {(board: Board, row: Row) => import("./bars.js").Bar["colour"]} */
const colourOf = (board, row) => (!row.rank ? "warning" : isReference(board, row) ? "faint" : "accent");

/** @type {(board: Board) => Figure} */
function overall(board) {
  const [rows, rest] = firstFew(
    board,
    board.rows.filter(({ change }) => change != null),
  );
  const bars = rows.map((row) => {
    const value = 1 + (row.change ?? 0);
    const range = row.extremes?.map(([change]) => 1 + change);
    const text = times(value) + (range ? ` (range ${range.map((end) => end.toFixed(2)).join("–")})` : "");
    return { name: labelOf(row), value, range, text, colour: colourOf(board, row) };
  });
  const lines = bars.some(({ range }) => range)
    ? ". A line runs from the lowest corpus to the highest, and is not a confidence interval"
    : "";
  return {
    title: `The same text, in tokens: ${board.selection}`,
    unit: `Tokens as a multiple of ${board.reference_label}'s. Fewer is better. A bar is the geometric mean${lines}.${rest}`,
    draw: barChart(bars),
  };
}

/** @type {(board: Board, corpus: string) => Figure} */
function onOneText(board, corpus) {
  const index = board.corpora.findIndex(({ name }) => name === corpus);
  const tokensOf = (/** @type {Row} */ row) => (index < 0 ? row.mixed_tokens : row.tokens?.[index]) ?? 0;
  const counted = board.rows
    .filter(tokensOf)
    .sort((one, other) => Number(!one.rank) - Number(!other.rank) || tokensOf(one) - tokensOf(other));
  const [rows, rest] = firstFew(board, counted);
  const usual = rows.find((row) => isReference(board, row)) ?? rows[0];
  const title = index < 0 ? board.selection : board.corpora[index].title;
  const text = index < 0 ? `${integer(board.mix?.size)} ${board.mix?.unit} of the mix` : `all of ${shortened(title)}`;
  return {
    title: `The same text, in tokens: ${title}`,
    unit: usual ? `Tokens for ${text}, and as a multiple of ${usual.label}'s. Fewer is better.${rest}` : "",
    draw: barChart(
      rows.map((row) => ({
        name: labelOf(row),
        value: tokensOf(row),
        text: `${integer(Math.round(tokensOf(row)))} (${row.rank ? times(tokensOf(row) / tokensOf(usual)) : "unranked"})`,
        colour: colourOf(board, row),
      })),
    ),
  };
}

/** @type {(board: Board, row: Row) => Figure} */
function byLanguage(board, row) {
  const languages = board.translations
    .map((index) => ({ title: board.corpora[index].title, count: row.tokens?.[index] ?? 0 }))
    .filter(({ count }) => count)
    .sort((one, other) => one.count - other.count);
  const usual = languages.find(({ title }) => title === "English") ?? languages[0];
  return {
    title: `The same text in each language, with ${labelOf(row)}`,
    unit: `The tokens that ${labelOf(row)} needs for the same sentences, and as a multiple of those for ${usual?.title}.`,
    draw: barChart(
      languages.map((language) => ({
        name: language.title,
        value: language.count,
        text: `${integer(language.count)} (${times(language.count / usual.count)})`,
        colour: language === usual ? "faint" : "accent",
      })),
    ),
  };
}
