// How an uploaded corpus is to be read. A field that is left alone leaves it to the reader.

import { fill, h } from "./dom.js";
import { select } from "./option-fields.js";

/** @type {(label: string, field: HTMLElement, name?: string) => HTMLElement} */
const labelled = (label, field, name) => h("label", { "data-reading": name }, h("span", {}, label), field);

export class ReadingFields {
  element = h("div.panel.option-fields.reading");
  /** @type {HTMLInputElement[]} */
  #columns = [];
  /** @type {Record<string, HTMLInputElement | HTMLSelectElement>} */
  #others = {};

  constructor() {
    this.reset();
  }

  reset() {
    const yesOrNo = (/** @type {string} */ yes, /** @type {string} */ no) =>
      select(Object.entries({ "": "Detect", true: yes, false: no }));
    this.#columns = [];
    this.#others = {
      delimiter: h("input", { type: "text", placeholder: "detect", title: "One character, or the word tab" }),
      header: yesOrNo("First row", "No header"),
      quotes: yesOrNo("Enclose cells", "Are text"),
      split: select(Object.entries({ "": "By file type", lines: "Lines", files: "Files" })),
      encoding: h("input", { type: "text", placeholder: "utf-8" }),
      skip_bad: select(Object.entries({ "": "Refuse", true: "Skip" })),
    };
    const another = h("button.quiet", { type: "button", title: "Read another column too" }, "+ Another");
    const others = Object.entries(this.#others).map(([name, field]) =>
      labelled(name === "skip_bad" ? "Bad records" : name[0].toUpperCase() + name.slice(1), field, name),
    );
    const addColumn = () => {
      const field = h("input", { type: "text", title: "A name, a number, or a path such as body.text" });
      const number = this.#columns.push(field);
      if (number === 1) field.placeholder = "detect";
      others[0].before(h("div.column-field", {}, labelled(number > 1 ? `Column ${number}` : "Column", field), another));
      return field;
    };
    another.onclick = () => addColumn().focus();
    fill(this.element, others);
    addColumn();
  }

  /** @param {import("./fixes.js").Fix} fix */
  setter({ name, value }) {
    const field = name === "column" ? this.#columns[0] : this.#others[name];
    return field && (() => (field.value = `${value}`));
  }

  /** The `reading` of `add_corpus`. */
  values() {
    const column = this.#columns.map((field) => field.value.trim()).filter(Boolean);
    // A delimiter may be a space.
    const others = Object.entries(this.#others).map(([name, { value }]) => [
      name,
      value.trim() || (name === "delimiter" && value),
    ]);
    return Object.fromEntries([["column", column.length > 0 && column], ...others].filter(([, value]) => value));
  }
}
