// What to check, for which model, and against which limit.

import { CorpusInput } from "../lib/corpus-input.js";
import { h } from "../lib/dom.js";
import { takeDrops } from "../lib/drops.js";
import { failure } from "../lib/fixes.js";
import { changedFields, showSettings } from "../lib/fold.js";
import { KeptForm } from "../lib/kept-form.js";
import { corpora, corpusOptions, tokenizerOptions, tokenizers } from "../lib/library.js";
import { linkSettings } from "../lib/link-settings.js";
import { MultiPicker, Picker } from "../lib/picker.js";

/**
 * The arguments of `start_check`.
 * @typedef {object} Asked
 * @property {string} tokenizer
 * @property {string[]} corpora
 * @property {number | null} limit
 * @property {string[]} allow
 * @property {string[]} others
 * @property {boolean} whole
 */

/** It needs no download, and has a chat template. */
const FIRST_MODEL = "llama-3";
const EXAMPLE = { file: "example.jsonl", limit: 200 };
/** @type {{kinds: string[], corpora: string[]}} */
const NOTHING_ALLOWED = { kinds: [], corpora: [] };

export class CheckForm {
  kept;
  link;
  /** The kinds of error whose records the user keeps anyway, and the corpora for which they chose that. */
  #allowed = NOTHING_ALLOWED;
  /** The reading fields as they were at the last upload. */
  #readAs = "{}";
  #ui;
  #input;
  #listed;
  #model;
  #others;

  /**
   * @param {HTMLElement} root A file may be dropped anywhere on it.
   * @param {Record<string, any>} ui
   * @param {() => void} onChange
   */
  constructor(root, ui, onChange) {
    this.#ui = ui;
    const listedView = h("div");
    /** @type {any} */
    const naming = { options: tokenizerOptions, anyName: true, placeholder: "A model, a tokenizer or a Hub id" };
    this.#listed = new MultiPicker(listedView, { label: "Add a corpus to check", options: corpusOptions, onChange });
    this.#model = new Picker(ui.model, { ...naming, label: "Model to train", onPick: onChange });
    const label = "Also show the lengths under…";
    this.#others = new MultiPicker(ui.others, { ...naming, label, placeholder: label, onChange });
    this.#input = new CorpusInput(ui.input, {
      first: "upload",
      listedLabel: "A listed corpus",
      listedView,
      chosen: () => this.#listed.values,
      fixedReading: { skip_bad: true }, // A broken record is a finding, and no reason to refuse the file.
    });
    this.#input.text.placeholder = "One record a line, as JSON or as plain text. It is kept as an upload.";
    ui.reading.append(this.#input.reading.element);
    takeDrops(root, this.#input.files);
    this.#input.files.addEventListener("change", () => ((this.#allowed = NOTHING_ALLOWED), onChange()));
    this.#model.value = FIRST_MODEL;
    tokenizers.onRemoved((/** @type {string} */ name, /** @type {string=} */ successor) => {
      if (name === this.#model.value) this.#model.value = successor ?? FIRST_MODEL;
      onChange();
    });

    const allowed = { get: () => this.#allowed, set: (/** @type {any} */ kept) => (this.#allowed = kept) };
    const [input, listed, model, others] = [this.#input, this.#listed, this.#model, this.#others];
    this.kept = new KeptForm("checking", { input, listed, model, others, allowed, limit: ui.limit, whole: ui.whole });
    this.link = linkSettings({ t: { get: () => model.value, set: (name) => (model.value = name) }, limit: ui.limit });
    showSettings(ui.options, () => [...changedFields(ui.options), ...others.values]);
    for (const type of ["input", "change", "click"]) ui.form.addEventListener(type, onChange);
  }

  /** Null if there is none, or no valid one. */
  get limit() {
    const { value, valueAsNumber, validity } = this.#ui.limit;
    return value && validity.valid ? valueAsNumber : null;
  }

  /**
   * @param {Asked} asked The check whose finding the user allows, or no longer allows.
   * @param {string} kind
   * @param {boolean} isAllowed
   */
  allow({ allow, corpora }, kind, isAllowed) {
    this.#allowed = { kinds: [...allow.filter((other) => other !== kind), ...(isAllowed ? [kind] : [])], corpora };
  }

  /**
   * Whether the fields still say what a check was asked.
   * @param {Asked} asked
   */
  asks(asked) {
    const { source, own, reading, files } = this.#input;
    const present = this.#asked(source === "listed" ? this.#listed.values : own.ticked);
    const isReadAnew = source === "upload" && files.value && JSON.stringify(reading.values()) !== this.#readAs;
    const isSame = (/** @type {[string, unknown]} */ [name, value]) =>
      JSON.stringify(value) === JSON.stringify(Reflect.get(asked, name));
    return !isReadAnew && Object.entries(present).every(isSame);
  }

  /**
   * Files are uploaded first. Pasted text becomes one, since its records are read again for the lists and downloads.
   * @param {AbortSignal} signal
   */
  async values(signal) {
    const refused = (/** @type {string} */ error) => failure({ error, retry: false });
    if (!this.#ui.limit.validity.valid) throw refused("The limit must be a whole number, 1 or more.");
    if (this.#input.source === "paste") {
      const text = this.#input.text.value;
      if (!text.trim()) throw refused("There is no text. Paste some records, or choose a file.");
      const ending = /^\s*\{/.test(text) ? "jsonl" : /^\s*\[\s*[[{"]/.test(text) ? "json" : "txt";
      this.#choose(new File([text], `pasted.${ending}`));
    }
    this.#readAs = JSON.stringify(this.#input.reading.values());
    await corpora.reload(); // A server that has restarted may have lost the upload, which must then be sent again.
    const asked = this.#asked((await this.#input.values(signal)).corpora);
    this.#showTicked();
    return asked;
  }

  async useExample() {
    const reply = await fetch(new URL(EXAMPLE.file, import.meta.url));
    if (!reply.ok) throw new Error("The example could not be fetched. Try again.");
    this.#model.value = FIRST_MODEL;
    this.#ui.limit.value = EXAMPLE.limit;
    this.#ui.whole.checked = true;
    this.#input.reading.reset();
    this.#choose(new File([await reply.blob()], EXAMPLE.file));
  }

  /** Scrolls a long list of uploads to the first one that is ticked, without moving the page. */
  #showTicked() {
    const box = this.#input.own.element.querySelector("input:checked");
    const list = box?.closest("ul");
    if (box && list) list.scrollTop += box.getBoundingClientRect().top - list.getBoundingClientRect().top - 12;
  }

  /** @param {File} file */
  #choose(file) {
    const chosen = new DataTransfer();
    chosen.items.add(file);
    this.#input.files.files = chosen.files;
    this.#input.files.dispatchEvent(new Event("change"));
  }

  /**
   * @param {string[]} corpora
   * @returns {Asked}
   */
  #asked(corpora) {
    const [tokenizer, others] = [this.#model.value, this.#others.values];
    const allow = JSON.stringify(corpora) === JSON.stringify(this.#allowed.corpora) ? this.#allowed.kinds : [];
    return { tokenizer, corpora, limit: this.limit, allow, others, whole: this.#ui.whole.checked };
  }
}
