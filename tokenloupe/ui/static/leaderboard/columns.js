// The table's columns: what each shows and sorts by.

import { externalLink, h } from "../lib/dom.js";
import { integer, percent } from "../lib/format.js";
import { badge } from "./marks.js";

/**
 * As `views/board.py` makes it.
 * @typedef {object} Board
 * @property {Measure[]} measures The rows are ranked by the first.
 * @property {{name: string, title: string, family: string, bytes: number | null, weight: number | null}[]} corpora
 * @property {string} baseline
 * @property {string} baseline_label
 * @property {{size: number, unit: string, ranks: boolean} | null} mix The mixed text, if there are weights.
 * @property {Record<string, string>} empty Why a corpus has no values.
 * @property {string | null} reference The tokenizer that every row is compared with: the baseline, if it has results.
 * @property {string} reference_label
 * @property {Row[]} rows
 * @property {Row[]} unmeasured These have only the fields up to `vocab_sizes`.
 * @property {string} selection The corpora that count, in words.
 * @property {number[]} translations The indexes of the corpora that are translations of each other.
 * @property {Record<string, string>} labels What each of the rows' labels means.
 * @property {string} advice
 * @property {string} weights_meaning
 * @property {string[]} credits
 * @property {string[]} front The rows on the Pareto front.
 * @property {string[]} shortlist The models that the user asked to compare.
 * @property {string[]} found The models that a search for one term found.
 * @property {string[]} measured
 */

/** @typedef {{name: string, label: string, lower_is_better: boolean, is_share: boolean, is_cost: boolean}} Measure */

/**
 * One or more tokenizers with the same counts.
 * @typedef {object} Row
 * @property {string} name The first of `names`.
 * @property {string[]} names
 * @property {string} label The name of a model that has it.
 * @property {string[]} marks Its labels, such as `unofficial`.
 * @property {string[]} links
 * @property {string[]} kinds Empty for a tokenizer that is not in the catalog.
 * @property {string[]} models
 * @property {string} organization
 * @property {number[]} vocab_sizes
 * @property {number | null} [rank] Among all tokenizers.
 * @property {number | null} [place] Among the rows that are shown.
 * @property {string} [reason] Why it has no rank.
 * @property {number | null} [mean]
 * @property {number | null} [mixed_tokens]
 * @property {number | null} [mix] Those, divided by the baseline's.
 * @property {number | null} [change] Its tokens against the reference's, where -0.25 is a quarter fewer.
 * @property {[number, string][] | null} [extremes] The lowest and highest change with its corpus, if those disagree.
 * @property {number[] | null} [interval] The 95% interval of the change.
 * @property {(number[] | null)[]} [intervals] For each corpus, that of its tokens divided by the baseline's.
 * @property {{values: (number | null)[], mean: number | null}[]} [further] For each measure after the first.
 * @property {(number | null)[]} [values] For each corpus, as `tokens` is.
 * @property {(number | null)[]} [tokens]
 * @property {number | null} [lossless]
 * @property {boolean} [normalizes]
 * @property {number} [damaged] The share of the documents that it changes by more than normalizing them.
 * @property {number} [oov_ratio]
 * @property {{worst_premium: number, worst_language: string, gini: number} | null} [fairness]
 */

/**
 * @typedef {object} Column
 * @property {string} key Its name in a link.
 * @property {string} head
 * @property {string} [note] Goes under the head.
 * @property {string} [look] The classes of its cells.
 * @property {(row: Row) => any} value To sort by.
 * @property {(row: Row) => unknown} show What a cell with a value holds.
 * @property {boolean} [descends] The best value is the highest, so it sorts that way first.
 * @property {(row: Row) => number} [shade] From 0 for the worst ranked value to 1 for the best.
 * @property {number} [corpus] Its corpus's index.
 */

/**
 * The buttons that a row may have. Each function gives one, or nothing.
 * @typedef {{measure: (row: Row) => unknown, remove: (name: string) => unknown}} Buttons
 */

const MANY_CORPORA = 8;
const MOST_NAMES = 6;
const RATIO = { name: "", label: "", lower_is_better: true, is_share: false, is_cost: true };

/**
 * @param {Measure} measure
 * @param {number | null | undefined} value
 */
export const formatted = (measure, value) =>
  value == null ? "–" : measure.is_share ? percent(value) : value.toFixed(value < 100 ? 3 : 1);

/**
 * The one number that the rows are ranked by.
 * @param {Board} board
 * @returns {{label: string, lower_is_better: boolean, value: (row: Row) => number}}
 */
export function summaryOf({ measures: [measure], mix, reference_label }) {
  if (!mix?.ranks) return { ...measure, value: (row) => row.mean ?? 0 };
  const label = `Tokens for the mix, relative to ${reference_label}`;
  return { label, lower_is_better: true, value: (row) => 1 + (row.change ?? 0) };
}

/** @type {(board: Board, row: Row) => boolean} */
export const isReference = ({ reference, baseline }, row) => row.names.includes(reference ?? baseline);

/**
 * The corpora that have results, as options.
 * @param {Board} board
 * @param {(name: string) => boolean} [isWanted] Tells which others to offer too.
 */
export const corpusChoices = ({ corpora }, isWanted = () => false) =>
  corpora
    .filter(({ name, bytes }) => bytes || isWanted(name))
    .map(({ name, title, family }) => [name, family ? `${title} (${name})` : title]);

/**
 * From 0 for the worst of the values to 1 for the best. On a log scale, or a few extreme ones would wash out the rest.
 * @param {Measure} measure
 * @param {number[]} values
 * @returns {(value: number) => number}
 */
export function goodness(measure, values) {
  const scale = measure.is_share ? Number : Math.log;
  const [low, high] = [Math.min, Math.max].map((pick) => scale(values.reduce((a, b) => pick(a, b), values[0])));
  return (value) => {
    const share = (scale(value) - low) / (high - low);
    return high > low ? (measure.lower_is_better ? 1 - share : share) : 0;
  };
}

/**
 * @param {Board} board
 * @param {Buttons} buttons
 * @returns {Column[]}
 */
export function columnsOf(board, buttons) {
  const { measures, corpora, rows } = board;
  const byMeasure = measures.map((_, at) => measureColumns(board, at));
  const fairness = rows.some((row) => row.fairness) ? FAIRNESS : [];
  const place = (/** @type {Row} */ row) => h("span", { title: `Rank ${row.rank} of all tokenizers` }, row.place);
  return [
    { key: "rank", head: "#", look: "number", value: (row) => row.place, show: place },
    { key: "tokenizer", head: "Model", note: "and its tokenizer", ...model(board, buttons) },
    ...(board.reference ? [againstBaseline(board)] : []),
    // With many corpora the summaries come first, or they would be far off the screen.
    ...(corpora.length > MANY_CORPORA
      ? [
          ...byMeasure.flatMap(({ summary }) => summary),
          ...fairness,
          ...FACTS,
          ...byMeasure.flatMap(({ each }) => each),
        ]
      : [...byMeasure.flatMap(({ each, summary }) => [...each, ...summary]), ...fairness, ...FACTS]),
  ];
}

/**
 * One measure's column for each corpus, and the one that sums them up.
 * @param {Board} board
 * @param {number} at The measure's place among the board's measures.
 * @returns {{each: Column[], summary: Column[]}}
 */
function measureColumns({ measures, corpora, rows, mix, baseline_label }, at) {
  const measure = measures[at];
  const numbers = (/** @type {Row} */ row) => (at ? row.further?.[at - 1] : row);
  const isWeighted = corpora[0]?.weight != null;
  const isRelative = measure.name === "relative";
  const [prefix, named] = [at ? `${measure.name}:` : "", measures.length > 1 && measure.name];
  const noteOf = (/** @type {unknown[]} */ ...parts) => [...parts, named].filter(Boolean).join(" · ");
  const each = corpora.map(({ name, title, family, weight }, index) => {
    const column = measured(measure, rows, (row) => numbers(row)?.values?.[index]);
    const interval = (/** @type {Row} */ row) => isRelative && row.intervals?.[index]?.map((end) => end.toFixed(3));
    return {
      ...column,
      key: `${prefix}c:${name}`,
      head: title,
      note: noteOf(isWeighted && percent(weight ?? 0), family),
      corpus: index,
      look: corpora.length > MANY_CORPORA ? "number one-of-many" : "number",
      show: (/** @type {Row} */ row) => [column.show(row), under(interval(row), "–")],
    };
  });
  const kind = [isWeighted && "weighted", !measure.is_share && "geometric"].filter(Boolean).join(" ");
  const summary =
    mix?.ranks && !at
      ? { ...measured(RATIO, rows, (row) => row.mix), key: "mix", head: "Mix", note: `times ${baseline_label}` }
      : {
          ...measured(measure, rows, (row) => numbers(row)?.mean),
          key: `${prefix}mean`,
          head: "Mean",
          note: noteOf(kind),
        };
  return { each, summary: corpora.length > 1 ? [{ ...summary, look: "number mean" }] : [] };
}

/** @type {(ends: string[] | false | undefined, between: string) => unknown} The two ends of a range, in small print. */
const under = (ends, between) => (ends ? h("small", {}, ends.join(between)) : null);

/**
 * @param {Measure} measure
 * @param {Row[]} rows
 * @param {(row: Row) => number | null | undefined} value
 */
function measured(measure, rows, value) {
  /** @type {((value: number) => number) | undefined} */
  let scale;
  const ranked = () => rows.flatMap((row) => (row.rank ? (value(row) ?? []) : []));
  return {
    descends: !measure.lower_is_better,
    value,
    show: (/** @type {Row} */ row) => formatted(measure, value(row)),
    shade: (/** @type {Row} */ row) => (row.rank ? (scale ??= goodness(measure, ranked()))(value(row) ?? 0) : 0),
  };
}

/**
 * @param {Board} board
 * @param {Buttons} buttons
 */
function model({ labels }, { measure, remove }) {
  /** @param {Row} row */
  function show(row) {
    const names = row.names.map((name, index) =>
      h("span.name", {}, externalLink(row.links[index], name), !row.kinds[index] && remove(name)),
    );
    const kind = row.kinds.every((each) => each === row.kinds[0]) && row.kinds[0];
    const hidden = row.names.slice(MOST_NAMES);
    const others = row.models.filter((name) => name !== row.label).join(", ");
    const reason = row.values ? row.reason && `Unranked: ${row.reason}` : "Not measured yet";
    /** @type {Record<string, string>} */
    const meanings = { ...labels, lossy: `Changes ${percent(row.damaged)} of the documents` };
    const normalizing = `Normalizes ${percent(1 - (row.lossless ?? 1))} of the documents to Unicode's NFC form, and loses nothing`;
    return [
      h(
        row.label === row.name ? "div.names.own" : "div.names",
        { title: row.names.length > 1 && "These tokenizers have the same counts on this selection." },
        row.label !== row.name && h("b", {}, row.label),
        names.slice(0, MOST_NAMES),
        hidden.length > 0 && h("span.hint", { title: hidden.join(", ") }, `and ${hidden.length} more`),
        (kind === "base" || kind === "encoder") && badge(kind),
        row.marks.map((mark) => badge(mark, meanings[mark])),
        row.normalizes ? badge("NFC", normalizing) : null,
      ),
      others ? h("small.models", { title: others, tabindex: -1 }, `Also ${others}`) : null,
      reason ? h("small.reason", {}, reason, measure(row)) : null,
    ];
  }
  return { value: (/** @type {Row} */ row) => row.label, show, look: "tokenizer" };
}

/** @param {number} change */
function signed(change) {
  const size = Math.abs(change) < 0.001 ? "<0.1" : (100 * Math.abs(change)).toFixed(Math.abs(change) < 0.1 ? 1 : 0);
  return change ? `${change < 0 ? "−" : "+"}${size}%` : "0%";
}

/**
 * @param {Board} board
 * @returns {Column}
 */
function againstBaseline(board) {
  /** @param {Row} row */
  function show(row) {
    if (isReference(board, row)) return "baseline";
    const range = row.extremes?.map(([change]) => signed(change)).join(" to ");
    return [
      signed(row.change ?? 0),
      range ? h("small", { title: row.extremes?.map(([, corpus]) => corpus).join(" to ") }, range) : null,
      row.interval ? h("small", {}, `95%: ${row.interval.map(signed).join(" to ")}`) : null,
    ];
  }
  const hasRanges = board.rows.some((row) => row.extremes);
  return {
    key: "extra",
    head: `Against ${board.reference_label}`,
    note: board.mix ? "tokens for the mix" : hasRanges ? "mean, and range over the corpora" : "tokens",
    look: "number extra",
    value: (row) => row.change,
    show,
  };
}

/** @type {Column[]} */
const FAIRNESS = [
  {
    key: "worst",
    head: "Worst premium",
    look: "number",
    value: (row) => row.fairness?.worst_premium,
    show: ({ fairness }) => [`${fairness?.worst_premium.toFixed(2)}×`, h("small", {}, fairness?.worst_language)],
  },
  {
    key: "gini",
    head: "Gini",
    note: "0 is even",
    look: "number",
    value: (row) => row.fairness?.gini,
    show: (row) => row.fairness?.gini.toFixed(3),
  },
];

/** @type {Column[]} */
const FACTS = [
  {
    key: "lossless",
    head: "Lossless",
    look: "number",
    descends: true,
    value: (row) => row.lossless,
    show: (row) => percent(row.lossless),
  },
  {
    key: "oov",
    head: "Out of vocabulary",
    look: "number",
    value: (row) => row.oov_ratio,
    show: (row) => percent(row.oov_ratio),
  },
  {
    key: "vocabulary",
    head: "Vocabulary",
    look: "number",
    value: (row) => row.vocab_sizes[0],
    show: ({ vocab_sizes: sizes }) => [
      integer(sizes[0]),
      sizes.length > 1 && h("small", {}, `to ${integer(sizes.at(-1))}`),
    ],
  },
  {
    key: "organization",
    head: "Organization",
    look: "organization",
    value: (row) => row.organization,
    show: (row) => h("div", { title: row.organization }, row.organization),
  },
];
