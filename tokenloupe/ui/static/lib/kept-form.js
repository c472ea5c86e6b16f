// A form's settings outlast a reload. What a link holds needs none of this: see link-settings.js.

import { keptInTab, lastRun } from "./storage.js";

/** @typedef {{get: () => any, set: (value: any) => void}} Accessor Its value is anything that JSON can hold. */
/** @typedef {HTMLInputElement | Accessor | {values: string[]} | {value: string}} Field */
/** @typedef {Record<string, unknown>} Values */

/**
 * Restores the fields now, and stores them for this browser tab whenever the page is left. No event fires.
 * A new browser tab starts with the settings of the run that it takes up.
 *
 *     const form = new KeptForm("training", { input: corpusInput, corpora: multiPicker, size: ui.size });
 *     if (!form.isRestored) chooseDefaults();
 *     new JobView(host, ui.start, { kind: "training", form });
 *
 * A value named `text`, at any depth, is the user's own text. It never goes where it would outlast the browser tab.
 */
export class KeptForm {
  isRestored = false;
  #stored;
  #fields;
  #untouched;

  /**
   * @param {string} kind That of its `JobView`, if it has one.
   * @param {Record<string, Field>} fields Each an input, select, textarea, picker, `CorpusInput` or accessor.
   */
  constructor(kind, fields) {
    this.#stored = keptInTab(kind);
    this.#fields = Object.entries(fields).map(([name, field]) => ({ name, field: accessorOf(field) }));
    const kept = this.#stored.get() ?? lastRun(kind).get()?.form;
    for (const { name, field } of this.#fields) if (kept && name in kept) field.set(kept[name]);
    this.isRestored = Boolean(kept);
    this.#untouched = JSON.stringify(this.#values);
    addEventListener("pagehide", () => this.#store());
    document.addEventListener("visibilitychange", () => this.#store());
  }

  /** @returns {Values} All but the user's text. */
  get settings() {
    return JSON.parse(JSON.stringify(this.#values, (name, value) => (name === "text" ? undefined : value)));
  }

  get #values() {
    return Object.fromEntries(this.#fields.map(({ name, field }) => [name, field.get()]));
  }

  #store() {
    const values = this.#values;
    if (JSON.stringify(values) === this.#untouched && !this.isRestored && !this.#stored.get()) return;
    if (!this.#stored.set(values)) this.#stored.set(this.settings); // The text may be too long for the storage.
  }
}

/**
 * @param {Field} field
 * @returns {Accessor}
 */
function accessorOf(field) {
  if ("get" in field) return field;
  const isCheckbox = field instanceof HTMLInputElement && field.type === "checkbox";
  const property = isCheckbox ? "checked" : "values" in field ? "values" : "value";
  return {
    get: () => Reflect.get(field, property),
    set(value) {
      Reflect.set(field, property, value);
      if (field instanceof HTMLSelectElement) field.selectedIndex = Math.max(field.selectedIndex, 0);
    },
  };
}
