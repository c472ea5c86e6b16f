// The entries, a page at a time. The server searches and pages.

import { fill, h, say, setOptions } from "../lib/dom.js";
import { counted, integer } from "../lib/format.js";
import { linkSettings } from "../lib/link-settings.js";
import { call } from "../lib/server.js";
import { Loader } from "../lib/status.js";
import { Choice } from "../lib/choice.js";
import { KINDS, entryTable, scriptLabel } from "./entries.js";

const FILTERS = ["search", "script", "kind", "shortest", "longest"];
const FIRST_SUBSET = "longest_words";

export class Browser {
  #subset = FIRST_SUBSET;
  #page = 0;

  /** `otherOf(subset)` gives the second tokenizer or the corpus that a subset is about. */
  constructor(ui, otherOf, onChange) {
    Object.assign(this, { ui, otherOf, onChange });
    this.search = new Loader(ui.searchProblem, {
      oneAtATime: true,
      dims: ui.entries,
      ask: () => this.#ask(),
      show: (page) => this.#show(page),
      fail: () => {
        fill(ui.entries);
        fill(ui.total);
        say(ui.searchNote, "");
      },
    });
    setOptions(ui.kind, [["", "Any kind"], ...Object.entries(KINDS)]);
    this.script = new Choice(ui.script);
    this.settings = linkSettings({
      ...Object.fromEntries([...FILTERS, "by"].map((name) => [name, ui[name]])),
      script: this.script,
      list: {
        // Unused entries are those of a run, which a link cannot bring along.
        get: () => ([FIRST_SUBSET, "unused"].includes(this.#subset) ? "" : this.#subset),
        set: (subset) => (this.#subset = subset || (this.#isFiltered ? "all" : FIRST_SUBSET)),
      },
      // Not `page`: Gradio takes that for the name of one of its own pages, and fails.
      p: {
        get: () => (this.#page ? `${this.#page + 1}` : ""),
        set: (page) => (this.#page = (parseInt(page) || 1) - 1),
      },
    });
    ui.filters.oninput = () => this.#setSubset(this.#subset === FIRST_SUBSET ? "all" : this.#subset);
    ui.previous.onclick = () => this.#turnTo(this.#page - 1);
    ui.next.onclick = () => this.#turnTo(this.#page + 1);
    ui.page.onchange = () => this.#turnTo(Math.floor(ui.page.value) - 1);
  }

  get #isFiltered() {
    return FILTERS.some((name) => (name === "script" ? this.script.get() : this.ui[name].value));
  }

  use(tokenizer, scripts) {
    this.tokenizer = tokenizer;
    const names = new Set([...scripts.map(([name]) => name), this.script.get()].filter(Boolean));
    this.script.offer([["", "Any script"], ...[...names].map((name) => [name, scriptLabel(name)])]);
    this.#setSubset(this.#subset, this.#page);
  }

  /** Leaves a subset that is about something that has changed. */
  leave(subsets) {
    if (subsets.includes(this.#subset)) this.#setSubset("all");
  }

  /** Before another tokenizer is shown. */
  reset() {
    this.search.cancel();
    this.tokenizer = undefined;
    this.#page = 0;
    this.#subset = this.#isFiltered ? "all" : FIRST_SUBSET;
  }

  /** Keeps to a subset, sets some filters, and clears the others. */
  browse(subset, values = {}) {
    for (const name of FILTERS) this.ui[name].value = values[name] ?? "";
    this.script.set(values.script ?? "");
    this.#setSubset(subset);
    this.ui.browser.scrollIntoView({ behavior: "smooth", block: "nearest" });
  }

  #titleOf(subset) {
    const other = this.otherOf(subset);
    const titles = {
      longest_words: "the longest words",
      ordinary: "without special tokens",
      special: "special tokens",
      unreachable: "never encoded from their own text",
      unused: other && `never used in ${other}`,
      shared: other && `shared with ${other}`,
      only_first: other && `only in ${this.tokenizer}`,
      only_second: other && `only in ${other}`,
    };
    return Object.hasOwn(titles, subset) && titles[subset];
  }

  #setSubset(subset, page = 0) {
    const title = this.#titleOf(subset);
    this.#subset = title ? subset : "all";
    const clear = h("button", { "aria-label": "Show all entries", onclick: () => this.#setSubset("all") }, "×");
    fill(this.ui.subset, title ? h("span.tag", {}, title, clear) : null);
    this.#turnTo(page);
  }

  #turnTo(page) {
    this.#page = page;
    this.onChange();
    if (!this.tokenizer) return;
    this.ui.total.textContent = "searching…";
    this.search.run();
  }

  #ask() {
    const { ui } = this;
    const length = (field) => (field.value ? Math.floor(field.value) : null);
    const query = [
      ui.search.value,
      ui.by.value,
      ui.script.value,
      ui.kind.value,
      length(ui.shortest),
      length(ui.longest),
    ];
    const subset = { subset: this.#subset, other: this.otherOf(this.#subset) };
    return call("vocabulary_page", { tokenizer: this.tokenizer, query, page: this.#page, ...subset });
  }

  #show(found) {
    const { ui } = this;
    const { total, page, pages } = found;
    // A vocabulary of bytes or digits has no words to open on.
    if (!total && this.#subset === FIRST_SUBSET) return this.#setSubset("all");
    this.#page = page;
    ui.total.textContent = counted(total, "entry", "entries");
    ui.page.value = page + 1;
    ui.pages.textContent = `of ${integer(pages)}`;
    ui.previous.disabled = !page;
    ui.next.disabled = page === pages - 1;
    say(ui.searchNote, found.note);
    const mayBeId = ui.by.value === "text" && /^\d+$/.test(ui.search.value);
    const byId = () => ((ui.by.value = "id"), this.#turnTo(0));
    fill(
      ui.entries,
      total
        ? entryTable(found)
        : h("p.hint", {}, "No entry matches. ", mayBeId && h("button", { onclick: byId }, "Search by id")),
    );
    ui.entries.scrollTop = 0;
  }
}
