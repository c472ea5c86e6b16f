// The user's own prices, for models that have no list price. Each is kept over a reload, for that model alone.

import { fill, h } from "../../lib/dom.js";
import { keptInTab } from "../../lib/storage.js";

const stored = keptInTab("own prices");

export class OwnPrices {
  /** @type {Map<string, number[]>} Dollars for a million input tokens and, if given, for a million reply tokens. */
  rates = new Map(Object.entries(stored.get() ?? {}));
  /** The model whose form is open, if any. */
  editing = "";
  /** The form, as a line of the table. */
  line = h("tr.own-price");
  #onChange;

  /** @param {() => void} onChange Called when the form opens or closes. */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** Opens the form for a model, or closes it if it is open for that model. */
  edit(/** @type {string} */ model) {
    if (this.editing === model) return this.#close();
    const field = (/** @type {object} */ rules) => h("input", { type: "number", step: "any", max: 100_000, ...rules });
    const rates = this.rates.get(model) ?? [];
    const input = field({ required: true, min: 0.000001, value: rates[0], "data-key": "input rate" });
    const reply = field({ min: 0, value: rates[1], "data-key": "reply rate" });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#save([input.value, reply.value].filter(Boolean).map(Number));
    };
    const form = h(
      "form.row",
      { onsubmit, onkeydown: (/** @type {KeyboardEvent} */ event) => void (event.key === "Escape" && this.#close()) },
      h("span", {}, `Dollars for a million tokens on ${model}:`),
      h("label", {}, "Input", input),
      h("label", {}, "Reply", reply),
      h("button", {}, "Save"),
      rates.length > 0 && h("button.quiet", { type: "button", onclick: () => this.#save(null) }, "Remove"),
      h("button.quiet", { type: "button", onclick: () => this.#close() }, "Cancel"),
    );
    fill(this.line, h("td", { colspan: 4 }, form));
    this.editing = model;
    this.#onChange();
    input.focus();
  }

  #save(/** @type {number[] | null} */ rates) {
    if (rates) this.rates.set(this.editing, rates);
    else this.rates.delete(this.editing);
    stored.set(Object.fromEntries(this.rates));
    this.#close();
  }

  #close() {
    this.editing = "";
    this.#onChange();
  }
}
