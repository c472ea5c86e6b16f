// Several texts in the Playground. Each has a row, with its editor and a pane for each tokenizer.
//
// The first row is the Playground's own editor and panes. The other rows copy its tokenizers, and a change of
// tokenizer or view in any row goes to all of them. This folder is fetched only when a second text is first needed.

import { copy, fill, h, say } from "../lib/dom.js";
import { isSame } from "../playground/drafts.js";
import { MOST_TEXTS, withTexts } from "../playground/shown-input.js";
import { changeOf } from "./change.js";
import { Languages } from "./languages.js";
import { drawSummary } from "./summary.js";

/** @typedef {import("../playground/panes.js").Panes} Panes */
/** @typedef {import("../playground/pane.js").Pane} Pane */

/**
 * @typedef {object} Row
 * @property {HTMLElement} element
 * @property {Panes} panes
 * @property {{element: HTMLElement, name: HTMLElement, remove: HTMLElement}} card
 * @property {import("../playground/editor.js").Editor} [editor] The input area looks after the first row's editor.
 */

/** @param {Panes} panes */
const layoutOf = (panes) => [panes.specs, panes.all.map((/** @type {Pane} */ pane) => pane.view)];

/**
 * Gives a pane's result, unless it is only the opening of a long text.
 * @param {{result: import("../playground/asking.js").Tokenized | null}} pane
 */
const wholeResult = ({ result }) => (result?.isOpening ? null : result);

/**
 * A caveat about a tokenizer is said once, in the first row.
 * @param {Pane} pane
 * @param {Pane} first
 */
function hideRepeats(pane, first) {
  for (const part of ["notice", "noIds"]) {
    pane.ui[part].classList.toggle("repeated", pane.ui[part].textContent === first.ui[part].textContent);
  }
}

/**
 * Tells a pane which text it shows. A pane that joins a comparison closes its list of losses, to keep its row short.
 * @param {Pane} pane
 * @param {string} name Is empty when there is only one text.
 */
function nameText({ element, ui }, name) {
  if (name && !element.dataset.textName) ui.loss.open = false;
  if (name) element.dataset.textName = name;
  else delete element.dataset.textName;
}

export class TextRows {
  #ui;
  #area;
  #makePanes;
  /** @type {Row[]} */
  #rows;
  #title = h("h2.grow");
  #table = h("table");
  #notes = h("p.hint");
  #languages;
  #isArranging = false;

  /**
   * @param {Record<string, any>} ui
   * @param {object} playground
   * @param {import("../playground/input-area.js").InputArea} playground.area
   * @param {Panes} playground.panes
   * @param {(host: HTMLElement) => Panes} playground.makePanes
   * @param {import("./sources.js").Fetch} playground.fetch
   */
  constructor(ui, { area, panes, makePanes, fetch }) {
    this.#ui = ui;
    this.#area = area;
    this.#makePanes = makePanes;
    this.#languages = new Languages(fetch);
    const element = ui.panes.parentElement;
    this.#rows = [{ element, panes, card: this.#newCard(0, element) }];
    const keepOne = () => area.replace(withTexts([area.input.text]));
    const close = h("button.quiet", { onclick: keepOne, title: "Keep only the text being edited" }, "Back to one text");
    fill(ui.comparison, h("div.row", {}, this.#title, close), this.#table, this.#notes, this.#languages.element);
  }

  /** The panes of each text, in order. */
  get panes() {
    return this.#rows.map(({ panes }) => panes);
  }

  /** Makes a row for each of the draft's texts. */
  arrange() {
    const [ui, { inputs, active, isComparing, draft }] = [this.#ui, this.#area];
    const [first] = this.#rows;
    ui.root.classList.toggle("several", isComparing);
    ui.comparison.hidden = first.card.element.hidden = !isComparing;
    const home = isComparing ? first.card.element : ui.textMode;
    if (ui.editor.parentElement !== home) home.insertBefore(ui.editor, isComparing ? null : ui.pair);

    this.#quietly(() => {
      for (const { element, panes } of this.#rows.splice(inputs.length)) {
        element.remove();
        panes.arrange([], []);
      }
      while (this.#rows.length < inputs.length) this.#addRow();
    });
    for (const [index, { element, card, editor }] of this.#rows.entries()) {
      if (editor && editor.text !== inputs[index].text) editor.show(inputs[index].text);
      say(card.name, this.#area.nameOf(index));
      card.remove.hidden = index === 0 && Boolean(draft.series?.translations);
      element.classList.toggle("active", index === active);
    }
    this.#showSeries(isComparing ? draft.series : null);
  }

  /**
   * Gives every row the tokenizers and views of one that has changed, and redraws the counts.
   * @param {Panes} [changed]
   */
  follow(changed = this.#rows[0].panes) {
    if (this.#isArranging) return;
    if (this.panes.includes(changed)) {
      const layout = layoutOf(changed);
      this.#quietly(() => {
        for (const panes of this.panes.filter((other) => !isSame(layoutOf(other), layout))) {
          panes.arrange(layout[0], layout[1]);
          if (panes.input) panes.show(panes.input);
        }
      });
    }
    this.#drawCounts();
  }

  /** Puts the caret in the field that adds a language. */
  focusLanguages() {
    this.#languages.element.querySelector("input")?.focus();
  }

  /** Copies the text that is being edited to a new row, and puts the caret there. */
  addVersion() {
    const { inputs, input, active, draft } = this.#area;
    if (inputs.length === MOST_TEXTS) return;
    const { series } = draft;
    const copied = series && {
      ...series,
      labels: [...series.labels, { name: `Copy of ${series.labels[active].name}` }],
    };
    this.#area.replace(withTexts([...inputs.map(({ text }) => text), input.text], copied));
    this.#focus(inputs.length);
  }

  /** @param {number} index */
  #focus(index) {
    const { card } = this.#rows[index];
    /** @type {HTMLElement | null} */ (
      card.element.querySelector(".long .cm-content, :not(.long) > textarea")
    )?.focus();
  }

  /**
   * Makes the card that holds a text's name, buttons and editor, and puts it at the start of its row.
   * @param {number} index
   * @param {HTMLElement} row
   */
  #newCard(index, row) {
    const name = h("h2.grow");
    const copyText = () => copy(copyButton, this.#area.inputs[index].text);
    /** @type {HTMLElement} */
    const copyButton = h("button.quiet", { onclick: copyText, title: "Copy this text" }, "Copy");
    const remove = h(
      "button.quiet.close",
      { onclick: () => this.#remove(index), "aria-label": "Remove this text" },
      "×",
    );
    const element = h("section.stack.text-card", {}, h("div.row", {}, name, copyButton, remove));
    row.prepend(element);
    for (const type of ["focusin", "dragenter"]) row.addEventListener(type, () => (this.#area.active = index));
    return { element, name, remove };
  }

  #addRow() {
    const index = this.#rows.length;
    const [panesHost, box] = [h("div.panes"), this.#ui.editor.firstElementChild.cloneNode()];
    const [element, editorHost] = [h("div.text-row", {}, panesHost), h("div.editor", {}, box)];
    const card = this.#newCard(index, element);
    box.ariaLabel = `Text ${index + 1} to compare`;
    card.element.append(editorHost);
    this.#ui.textRows.append(element);
    const [editor, panes] = [this.#area.editorFor(index, editorHost), this.#makePanes(panesHost)];
    editor.show("");
    const [specs, views] = layoutOf(this.#rows[0].panes);
    panes.arrange(specs, views);
    this.#rows.push({ element, panes, card, editor });
  }

  /** @param {number} index */
  #remove(index) {
    const { inputs, draft } = this.#area;
    const texts = inputs.map(({ text }) => text).toSpliced(index, 1);
    const { series } = draft;
    const isStillSeries = series && (texts.length > 1 || series.translations);
    this.#area.replace(
      withTexts(texts, isStillSeries ? { ...series, labels: series.labels.toSpliced(index, 1) } : null),
    );
  }

  /** @param {import("../playground/shown-input.js").Series | null} series */
  #showSeries(series) {
    say(this.#title, `Compared with ${this.#area.nameOf(0)}`);
    say(this.#notes, series?.notes?.join(" "));
    this.#languages.show(series);
  }

  #drawCounts() {
    const area = this.#area;
    const [{ panes: firstPanes }] = this.#rows;
    const asMultiple = Boolean(area.draft.series?.translations);
    const lines = this.#rows.map(({ panes }, index) => ({
      name: area.nameOf(index),
      onChoose: () => this.#focus(index),
      cells: panes.all.map((/** @type {Pane} */ pane, /** @type {number} */ column) => {
        const [result, first] = [wholeResult(pane), wholeResult(firstPanes.all[column])];
        const change = index > 0 && result && first ? changeOf(result.count, first.count, asMultiple) : null;
        const badge = (suffix = "") => change && h(`span.change.${change.direction}`, {}, change.label + suffix);
        pane.element.querySelector(".change")?.remove();
        pane.ui.figures.firstElementChild?.append(badge(asMultiple ? ` ${area.nameOf(0)}` : change?.amount) ?? "");
        if (index > 0) hideRepeats(pane, firstPanes.all[column]);
        nameText(pane, area.isComparing ? area.nameOf(index) : "");
        return { result, isFailed: pane.element.ariaBusy !== "true" && !pane.result, change: badge() };
      }),
    }));
    if (!area.isComparing) return void fill(this.#table);
    drawSummary(this.#table, firstPanes.specs, lines);
    this.#table.ariaBusy = `${Boolean(this.#ui.textRows.querySelector(".pane[aria-busy=true]"))}`;
  }

  /**
   * Rearranges panes without taking their reports of it for a change by the user.
   * @param {() => void} rearrange
   */
  #quietly(rearrange) {
    this.#isArranging = true;
    try {
      rearrange();
    } finally {
      this.#isArranging = false;
    }
  }
}
