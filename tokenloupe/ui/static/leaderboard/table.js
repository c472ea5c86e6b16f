// A board as a sortable table. The server's tabs/leaderboard.py makes the board.

import { externalLink, fill, h } from "../lib/dom.js";
import { integer, percent } from "../lib/format.js";

const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const MANY_CORPORA = 8;

export const formatted = (measure, value) =>
  value == null ? "–" : measure.is_share ? percent(value) : value.toFixed(value < 100 ? 3 : 1);

/** From 0 for the column's worst ranked value to 1 for its best. */
function shading({ rows, measure }, valueOf) {
  const scale = measure.is_share ? (value) => value : Math.log;
  const values = rows.filter((row) => row.rank && valueOf(row) != null).map((row) => scale(valueOf(row)));
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return (row) => {
    const share = (scale(valueOf(row)) - low) / (high - low);
    return row.rank && valueOf(row) != null && high > low ? (measure.lower_is_better ? 1 - share : share) : 0;
  };
}

function columnsOf(board) {
  const { measure, corpora, rows, empty } = board;
  const number = (head, value, show, more) => ({
    head,
    value,
    isNumber: true,
    show: (row) => (value(row) == null ? "–" : show(value(row))),
    ...more,
  });
  const measured = (head, value, more) =>
    number(head, value, (each) => formatted(measure, each), {
      shade: shading(board, value),
      descends: !measure.lower_is_better,
      ...more,
    });
  const byCorpus = corpora.map(({ name, title }, index) =>
    measured(title, (row) => row.values[index], {
      corpus: name,
      index,
      note: name === title ? "" : name,
      why: empty[name],
    }),
  );
  const overall = [
    corpora.length > 1 && measured("Mean", (row) => row.score, { note: measure.is_share ? "" : "geometric" }),
    ...(rows.some((row) => row.fairness)
      ? [
          number(
            "Worst premium",
            (row) => row.fairness?.[0],
            (value) => `${value.toFixed(2)}×`,
          ),
          number(
            "Gini",
            (row) => row.fairness?.[1],
            (value) => value.toFixed(3),
          ),
        ]
      : []),
    number("Out of vocabulary", (row) => row.oov_ratio, percent),
    number("Lossless", (row) => row.lossless, percent, { descends: true }),
  ].filter(Boolean);
  const name = (row) => [
    externalLink(row.link, row.name),
    row.reason ? h("small", {}, `Unranked: ${row.reason}`) : null,
  ];
  return [
    number("Rank", (row) => row.rank, String),
    { head: "Tokenizer", value: (row) => row.name, show: name },
    { head: "Organization", value: (row) => row.organization, show: (row) => row.organization },
    number("Vocabulary", (row) => row.vocab_size, integer),
    // With many corpora the summary comes first, or it would be far off the screen.
    ...(corpora.length > MANY_CORPORA ? [...overall, ...byCorpus] : [...byCorpus, ...overall]),
  ];
}

export class Table {
  #sorting = null;

  /** `onCell(tokenizer, corpus)` makes the cells clickable. */
  constructor(host, onCell) {
    Object.assign(this, { host, onCell });
    host.onclick = ({ target }) => this.#choose(target.closest("td"));
    host.onkeydown = (event) => this.#onKey(event);
  }

  /** `highlighted` names a row to stand out. */
  show(board, keeps = () => true, highlighted = "") {
    if (board !== this.board) {
      this.board = board;
      this.columns = columnsOf(board);
      this.rows = new Map(board.rows.map((row) => [row, this.#row(row, highlighted)]));
    }
    this.keeps = keeps;
    const column = this.columns.find((each) => (each.corpus ?? each.head) === this.#sorting?.key);
    this.shown = board.rows.filter(keeps);
    if (column)
      this.shown.sort((one, other) => compare(column.value(one), column.value(other), this.#sorting.descends));
    const heads = this.columns.map((each) => this.#head(each, each === column));
    const nothing = board.rows.length ? "No tokenizer matches." : "Nothing is measured on this selection yet.";
    fill(
      this.host,
      h(
        "table",
        {},
        h("thead", {}, h("tr", {}, heads)),
        h(
          "tbody",
          {},
          this.shown.map((row) => this.rows.get(row)),
        ),
      ),
      !this.shown.length && h("p.hint", { role: "status" }, nothing),
    );
    this.host.querySelector('td[tabindex="0"]')?.setAttribute("tabindex", -1);
    this.host.querySelector("td[tabindex]")?.setAttribute("tabindex", 0);
  }

  #head(column, isSorted) {
    const onclick = () => {
      this.#sorting = {
        key: column.corpus ?? column.head,
        descends: isSorted ? !this.#sorting.descends : Boolean(column.descends),
      };
      this.show(this.board, this.keeps);
      this.host.querySelector("[aria-sort] button").focus({ preventScroll: true });
    };
    const order = isSorted && (this.#sorting.descends ? "descending" : "ascending");
    return h(
      column.isNumber ? "th.number" : "th",
      { scope: "col", "aria-sort": order, onclick },
      h("button", {}, column.head),
      column.note ? h("small", {}, column.note) : null,
    );
  }

  #row(row, highlighted) {
    const cell = (column) => {
      const element = document.createElement("td");
      element.append(...[column.show(row)].flat().filter(Boolean));
      if (column.isNumber)
        element.className = column.shade ? `number shade-${Math.round(column.shade(row) * 7)}` : "number";
      if (column.corpus && column.value(row) == null)
        element.title = `Empty: ${column.why ?? "it is not measured yet"}.`;
      if (this.onCell && column.corpus && row.tokens[column.index] != null) {
        element.tabIndex = -1;
        element.dataset.corpus = column.corpus;
      }
      return element;
    };
    const classes = (row.rank ? "" : ".unranked") + (row.name === highlighted ? ".highlighted" : "");
    return h(`tr${classes}`, { "data-tokenizer": row.name }, this.columns.map(cell));
  }

  #choose(cell) {
    if (cell?.dataset.corpus) this.onCell(cell.parentElement.dataset.tokenizer, cell.dataset.corpus);
  }

  #onKey(event) {
    const cell = event.target;
    if (!cell.dataset.corpus || !(event.key in MOVES || event.key === "Enter")) return;
    event.preventDefault();
    if (event.key === "Enter") return this.#choose(cell);
    const [down, right] = MOVES[event.key];
    cell.closest("table").rows[cell.parentElement.rowIndex + down]?.cells[cell.cellIndex + right]?.focus();
  }
}

/** Empty values go last, whichever way the column sorts. */
function compare(one, other, descends) {
  if (one == null || other == null) return (one == null) - (other == null);
  return (typeof one === "string" ? one.localeCompare(other) : one - other) * (descends ? -1 : 1);
}
