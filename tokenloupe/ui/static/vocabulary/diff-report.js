// What `diff` found: the verdict, then the texts that differ by their cause, then the tables.

import { h } from "../lib/dom.js";
import { counted, integer } from "../lib/format.js";
import { playgroundLink } from "../lib/links.js";
import { chip, marked } from "../lib/marks.js";

/**
 * @typedef {{text: string, stage: keyof typeof STAGES, cause: string, count: number, first: number[], second: number[],
 *   first_pieces: string[], second_pieces: string[]}} Example
 * @typedef {{piece: string, first: number | null, second: number | null}} Entry
 * @typedef {{same: boolean, headline: string, notes: string[], tokenizers: string[], notices: string[],
 *   entry_titles: Record<string, string>, entries: Record<string, number>, entry_examples: Record<string, Entry[]>,
 *   settings: {name: string, first: string, second: string, given: string}[], examples: Example[]}} Report
 */

const STAGES = { special: "Special tokens", normalizer: "Normalizer", split: "Split", model: "Model", ids: "Ids" };
const MOST_TOKENS = 6;
const LONGEST_TEXT = 24;

/** @param {Report} report */
export function verdictOf({ same, headline, notes, notices }) {
  const lines = [h("p", {}, headline), notes.map((note) => h("p.hint", {}, note))];
  return [
    h("div.outcome", { role: "status", "data-same": `${same}` }, lines),
    notices.map((notice) => h("p.notice", {}, notice)),
  ];
}

/**
 * @param {Report} report
 * @param {string[]} specs The two tokenizers, as the Playground knows them.
 */
export function detailsOf(report, specs) {
  const tables = tableRows(report);
  return [
    report.examples.length > 0 && table("Shortest text", report, exampleRows(report, specs)),
    tables.length > 0 && table("Tables", report, tables),
  ];
}

/**
 * @param {string} title
 * @param {Report} report
 * @param {HTMLElement[]} rows
 */
function table(title, report, rows) {
  const titles = [title, ...report.tokenizers].map((text) => h("th", { scope: "col" }, text));
  return h("table", {}, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, rows));
}

/** @param {...unknown} cells */
const row = (...cells) =>
  h(
    "tr",
    {},
    cells.map((cell) => h("td", {}, cell)),
  );

/**
 * @param {Report} report
 * @param {string[]} specs
 */
function exampleRows({ examples }, specs) {
  return examples.flatMap((example, index) => {
    const { text, stage, cause, count } = example;
    const heading = h(
      "th",
      { colspan: 3, scope: "rowgroup" },
      h("span.badge.stage", {}, STAGES[stage]),
      ` ${cause} `,
      h("span.hint", {}, counted(count, "text")),
    );
    const link = playgroundLink(specs, { text, query: [["differences", "ids"]] }, shownText(text), " ↗");
    const cells = [tokens(example.first_pieces, example.first), tokens(example.second_pieces, example.second)];
    const isNewCause = cause !== examples[index - 1]?.cause || stage !== examples[index - 1]?.stage;
    return [...(isNewCause ? [h("tr.cause", {}, heading)] : []), row([link, codePoints(text)], ...cells)];
  });
}

/** @param {string} text */
function shownText(text) {
  const characters = [...text];
  const start = h("bdi.mono.markers", {}, marked(characters.slice(0, LONGEST_TEXT).join("")));
  return [start, characters.length > LONGEST_TEXT && `… (${counted(characters.length, "character")})`];
}

/**
 * Two spellings of é look alike, so a short text beyond ASCII is spelled out.
 * @param {string} text
 */
function codePoints(text) {
  const points = [...text].map((character) => character.codePointAt(0) ?? 0);
  if (points.length > 3 || points.every((point) => point < 128)) return null;
  return h("small", {}, points.map((point) => `U+${point.toString(16).toUpperCase().padStart(4, "0")}`).join(" "));
}

/**
 * @param {string[]} pieces
 * @param {number[]} ids
 */
function tokens(pieces, ids) {
  if (!ids.length) return h("span.hint", {}, "no tokens");
  const shown = pieces
    .slice(0, MOST_TOKENS)
    .map((piece, index) => h("span.token", {}, chip(piece), h("small", {}, `${ids[index]}`)));
  return h("div.pieces", {}, shown, ids.length > MOST_TOKENS && h("span.hint", {}, `… ${integer(ids.length)} in all`));
}

/** @param {Report} report */
function tableRows({ entries, entry_examples: examples, entry_titles: titles, settings }) {
  const kinds = Object.keys(titles).filter((kind) => entries[kind]);
  /** @param {string} kind @param {"first" | "second"} side */
  function side(kind, side) {
    const own = examples[kind].filter((entry) => entry[side] !== null);
    if (!own.length) return h("span.hint", {}, "missing");
    const list = tokens(
      own.map((entry) => entry.piece),
      own.map((entry) => entry[side] ?? 0),
    );
    if (entries[kind] > own.length) list.append(h("span.hint", {}, "…"));
    return list;
  }
  const value = (/** @type {string} */ text) => h("span.value", {}, text);
  return [
    ...kinds.map((kind) => row(titles[kind], side(kind, "first"), side(kind, "second"))),
    ...settings.map(({ name, first, second, given }) =>
      row(
        [name.includes("_") ? name : name[0].toUpperCase() + name.slice(1), given && h("div.hint", {}, `for ${given}`)],
        value(first),
        value(second),
      ),
    ),
  ];
}
