// All the records of one finding, a page at a time. Each opens in the Playground.

import { fill, h } from "../lib/dom.js";
import { counted, integer } from "../lib/format.js";
import { playgroundLink } from "../lib/links.js";
import { Loader } from "../lib/status.js";

/**
 * @typedef {object} Listed
 * @property {number} row
 * @property {string} label
 * @property {number | null} tokens
 * @property {string[]} kinds
 * @property {{excerpt?: string, problem?: string}[]} documents A preference pair has two.
 */
/** @typedef {{records: Listed[], start: number, total: number, pages: number}} Page */

/** @param {string} kind */
export const kindName = (kind) => kind[0].toUpperCase() + kind.slice(1).replaceAll("_", " ");

/**
 * A fold. Its records are read from the file only when it is open.
 * @param {import("./report.js").Report} report
 * @param {import("./about-check.js").Ask} ask
 * @param {string} kind
 * @param {string} title
 * @param {boolean} isOpen
 */
export function recordList({ asked: { tokenizer } }, ask, kind, title, isOpen) {
  const [list, status, openStatus] = [h("ol.records"), h("p", { hidden: true }), h("p", { hidden: true })];
  const range = h("span.hint", { role: "status" });
  const number = h("input", { type: "number", min: 1, step: 1, value: 1, "aria-label": "Page" });
  const [previous, next] = ["Previous", "Next"].map((label) => h("button", { type: "button" }, label));
  const pager = h("div.row.pager", { hidden: true }, previous, number, next, range);

  const opening = new Loader(openStatus, {
    label: () => "Opening the record…",
    ask: (/** @type {number} */ row, /** @type {number} */ item) => ask("record_input", { row, item, tokenizer }),
    show: (input) => playgroundLink([tokenizer], input).click(),
  });
  const paging = new Loader(status, {
    oneAtATime: true,
    label: () => (list.firstChild ? "" : "Reading the records…"),
    dims: list,
    ask: (/** @type {number} */ page) => ask("found_records", { kind, page: page - 1 }),
    show(/** @type {Page} */ { records, start, total, pages }, page) {
      fill(
        list,
        records.map((each) => listed(each, kind, (item) => opening.run(each.row, item))),
      );
      range.textContent = `${integer(start + 1)} to ${integer(start + records.length)} of ${integer(total)}`;
      pager.hidden = pages < 2;
      number.max = pages;
      [previous.disabled, next.disabled] = [page === 1, page === pages];
    },
  });
  const turn = (/** @type {number} */ step) =>
    paging.run((number.valueAsNumber = Math.min(Math.max(Math.round(+number.value) + step, 1), +number.max || 1)));
  [previous.onclick, number.onchange, next.onclick] = [-1, 0, 1].map((step) => () => turn(step));

  const fold = h(
    "details",
    { open: isOpen },
    h("summary", {}, title),
    h("div.stack", {}, list, pager, status, openStatus),
  );
  fold.ontoggle = () => fold.open && !list.firstChild && turn(0);
  return fold;
}

/**
 * @param {Listed} record
 * @param {string} kind That of the list. The record's others are named.
 * @param {(item: number) => void} open
 */
function listed({ label, tokens, kinds, documents }, kind, open) {
  const others = kinds.filter((each) => each !== kind).map((each) => h("span.badge", {}, kindName(each)));
  const size = `${documents.length > 1 ? "up to " : ""}${counted(tokens ?? 0, "token")}`;
  return (documents.length ? documents : [{ problem: "It has no text in the columns that are read." }]).map(
    ({ excerpt, problem }, item) => {
      const name = documents.length > 1 ? `${label}, no. ${item + 1}` : label;
      const link = h(
        "button.quiet",
        { type: "button", title: "Open in the Playground", onclick: () => open(item) },
        name,
      );
      return h(
        "li",
        {},
        problem ? h("span.unreadable", {}, name) : link,
        h("span.tokens", {}, tokens === null || item ? "" : size),
        h("span.excerpt", {}, item ? null : others, h("bdi", {}, problem ?? excerpt)),
      );
    },
  );
}
