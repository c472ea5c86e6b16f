// A board as a sortable table. The server's views/board.py makes the board.

import { fill, h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { columnsOf, isReference } from "./columns.js";
import { sorted } from "./order.js";
import { drawNearView, paintTopFirst } from "./wide-table.js";

const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const MOST_UNMEASURED = 12;

export class Table {
  /** A column's key, after a minus if it descends. Empty is by rank. */
  sort = "";
  #listsAll = false;
  #stopDrawing;
  #showAllRows;
  #pointedOut;

  constructor(host, { onCell, onSort }) {
    Object.assign(this, { host, onCell, onSort });
    host.onclick = ({ target }) => this.#choose(target.closest("td"));
    host.onkeydown = (event) => this.#onKey(event);
  }

  show(board, buttons) {
    this.board = board;
    this.redraw = () => this.show(board, buttons);
    const columns = columnsOf(board, buttons);
    const column = columns.find(({ key }) => key === this.sort.replace(/^-/, ""));
    const ordered = (rows) => (column ? sorted(rows, column.value, this.sort.startsWith("-")) : rows);
    // On a corpus of the user's own, most of the catalog is not measured, and would bury what is.
    const isFolded = board.unmeasured.length > MOST_UNMEASURED && !this.#listsAll;
    this.shown = [...ordered(board.rows), ...ordered(isFolded ? [] : board.unmeasured)];
    const heads = columns.map((each) => this.#head(each, each === column));
    const rows = this.shown.map((row) => h(row.rank ? "tr" : "tr.unranked", { "data-tokenizer": row.name, "data-baseline": isReference(board, row) }));
    this.#stopDrawing?.();
    this.#stopDrawing = drawNearView(this.host, heads, rows, (row, at) => this.#cell(this.shown[row], columns[at]));
    this.#showAllRows = paintTopFirst(this.host, rows);
    const listAll = () => ((this.#listsAll = true), this.redraw());
    fill(
      this.host,
      h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows)),
      isFolded &&
        h(
          "p.row.hint",
          {},
          `Not measured on this selection: ${counted(board.unmeasured.length, "tokenizer")}.`,
          h("button", { onclick: listAll }, "List them"),
        ),
      !rows.length && !isFolded && h("p.hint", { role: "status" }, "No tokenizer matches."),
    );
    this.host.querySelector("td[tabindex]")?.setAttribute("tabindex", 0);
    this.#markPointedOut();
  }

  pointOut(name) {
    this.#pointedOut = name;
    this.host.querySelector(".highlighted")?.classList.remove("highlighted");
    const row = this.#markPointedOut();
    if (row) this.#showAllRows();
    row?.scrollIntoView({ block: "nearest" });
  }

  #markPointedOut() {
    const row = this.host.querySelectorAll("tbody tr")[this.shown.findIndex(({ names }) => names.includes(this.#pointedOut))];
    row?.classList.add("highlighted");
    return row;
  }

  #head(column, isSorted) {
    const descends = this.sort.startsWith("-");
    const onclick = () => {
      this.sort = ((isSorted ? !descends : column.descends) ? "-" : "") + column.key;
      this.redraw();
      this.host.scrollTop = 0;
      this.host.querySelector("[aria-sort] button").focus({ preventScroll: true });
      this.onSort();
    };
    const order = isSorted && (descends ? "descending" : "ascending");
    return h(
      "th",
      { scope: "col", class: column.look, title: this.board.corpora[column.corpus]?.name, "aria-sort": order, onclick },
      h("button", {}, column.head),
      column.note ? h("small", {}, column.note) : null,
    );
  }

  #cell(row, column) {
    const element = document.createElement("td");
    const isEmpty = column.value(row) == null;
    const corpus = this.board.corpora[column.corpus]?.name;
    const shade = column.shade && !isEmpty && Math.round(column.shade(row) * 7);
    element.className = column.look + (shade ? " shaded" : "");
    if (shade) element.style.setProperty("--strength", `${10 * shade}%`);
    if (corpus && isEmpty) element.title = `Empty: ${this.board.empty[corpus] ?? "it is not measured yet"}.`;
    if (corpus && row.tokens?.[column.corpus] != null) {
      element.tabIndex = -1;
      element.dataset.corpus = corpus;
    }
    return fill(element, isEmpty ? "–" : column.show(row));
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
