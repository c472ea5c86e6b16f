// The one field for choosing models. Typing filters the table, and Enter adds what was typed to the shortlist.

import { fill, h } from "../lib/dom.js";
import { tokenizers } from "../lib/library.js";
import { call } from "../lib/server.js";
import { showFailure } from "../lib/status.js";

export class Shortlist {
  /** @type {string[]} */
  #names = [];
  #ui;
  #question;
  #onChange;

  /**
   * @param {{shortlist: HTMLElement, search: HTMLInputElement, problem: HTMLElement}} ui
   * @param {() => object} question Gives the table's settings, which decide the best model of a family.
   * @param {() => void} onChange
   */
  constructor(ui, question, onChange) {
    this.#ui = ui;
    this.#question = question;
    this.#onChange = onChange;
    ui.search.oninput = onChange;
    ui.search.onkeydown = ({ key, isComposing }) => void (key === "Enter" && !isComposing && this.#add());
    tokenizers.onRemoved((/** @type {string} */ name, /** @type {string | undefined} */ successor) => {
      if (this.#names.includes(name))
        this.#change(this.#names.flatMap((each) => (each === name ? (successor ?? []) : each)));
    });
  }

  get names() {
    return this.#names;
  }

  set names(names) {
    this.#names = [...new Set(names)];
    const chip = (/** @type {string} */ name) => {
      const onclick = () => this.#change(this.#names.filter((each) => each !== name));
      const label = `Take ${name} off the shortlist`;
      return h("span.tag", {}, name, h("button", { type: "button", "aria-label": label, onclick }, "×"));
    };
    const clear = this.#names.length > 1 && h("button.quiet", { onclick: () => this.#change([]) }, "Clear");
    fill(this.#ui.shortlist, this.#names.map(chip), clear).hidden = !this.#names.length;
  }

  /** The filter's part of the question. While a name is being typed, its matches join the shortlist's rows. */
  get filter() {
    const typed = this.#ui.search.value;
    return typed.trim() ? { search: [...this.#names, typed].join(", "), tokenizers: [] } : { tokenizers: this.#names };
  }

  /** A term that matches nothing stays in the field, where the table says why. */
  async #add() {
    const { search, problem } = this.#ui;
    const typed = search.value;
    if (!typed.trim()) return;
    try {
      const { names, unknown } = await call("shortlist_names", { question: this.#question(), typed });
      if (search.value.startsWith(typed)) search.value = unknown.join(", ") + search.value.slice(typed.length);
      this.#change([...this.#names, ...names]);
    } catch (error) {
      showFailure(problem, /** @type {any} */ (error), () => this.#add());
    }
  }

  /** @param {string[]} names */
  #change(names) {
    this.names = names;
    this.#onChange();
  }
}
