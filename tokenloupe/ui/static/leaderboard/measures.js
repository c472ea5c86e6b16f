// The measure that the table is ranked by, and the further ones that get columns beside it.

import { fill, h, setOptions } from "../lib/dom.js";

export class Measures {
  /** @type {string[]} */
  #further = [];
  #ui;
  #known;
  #onChange;

  /**
   * @param {{measure: HTMLSelectElement, addMeasure: HTMLSelectElement, furtherMeasures: HTMLElement}} ui
   * @param {{name: string, label: string}[]} known The first is the default.
   * @param {() => void} onChange
   */
  constructor(ui, known, onChange) {
    this.#ui = ui;
    this.#known = new Map(known.map(({ name, label }) => [name, label]));
    this.#onChange = onChange;
    setOptions(
      ui.measure,
      known.map(({ name, label }) => [name, `${label} (${name})`]),
    );
    ui.measure.onchange = () => this.#change(this.names);
    ui.addMeasure.onchange = () => this.#change([...this.names, ui.addMeasure.value]);
  }

  /** The measure to rank by comes first. */
  get names() {
    return [this.#ui.measure.value, ...this.#further];
  }

  set names(names) {
    const [first = [...this.#known.keys()][0], ...further] = new Set(names.filter((name) => this.#known.has(name)));
    this.#ui.measure.value = first;
    this.#further = further;
    const chip = (/** @type {string} */ name) => {
      const onclick = () => this.#change(this.names.filter((each) => each !== name));
      const label = this.#known.get(name);
      return h("span.tag", {}, label, h("button", { type: "button", "aria-label": `Remove ${label}`, onclick }, "×"));
    };
    fill(this.#ui.furtherMeasures, further.map(chip)).hidden = !further.length;
    const others = [...this.#known].filter(([name]) => !this.names.includes(name));
    setOptions(this.#ui.addMeasure, [["", "Add a measure"], ...others]);
    this.#ui.addMeasure.value = "";
  }

  /** A link leaves the default out. */
  query() {
    return this.#ui.measure.selectedIndex || this.#further.length ? this.names.map((name) => ["measure", name]) : [];
  }

  /** @param {string[]} names */
  #change(names) {
    this.names = names;
    this.#onChange();
  }
}
