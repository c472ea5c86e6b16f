// The fields that decide which rows and numbers the table shows, as a question to the server and as a link.

import { fill, h, say } from "../lib/dom.js";
import { corpora, corpusOptions, tokenizerOptions, tokenizers } from "../lib/library.js";
import { linkSettings } from "../lib/link-settings.js";
import { MultiPicker, Picker } from "../lib/picker.js";
import { Measures } from "./measures.js";
import { Shortlist } from "./shortlist.js";
import { Weights } from "./weights.js";

/** @typedef {{name: string, title: string, own?: boolean, at_hand: boolean}} Corpus */
/** @typedef {{corpora: Corpus[], presets: Record<string, string[]>}} Listed */

/** A preset with more corpora than this stands for them in a link, which keeps that of all of FLORES short. */
const MOST_IN_A_LINK = 20;

/** A language may have several corpora. Typing its name should pick one that has results. */
async function withResultsFirst() {
  /** @type {import("../lib/picker-search.js").Option[]} */
  const options = await corpusOptions();
  return options.map((option) => (option.detail ? { ...option, detail: "", group: "Measured on request" } : option));
}

export class Controls {
  /** What was wrong with the link or the last measurement, until the next change. */
  notice = "";
  /** The one that the user chose, if any. */
  baseline = "";
  #shortlist;
  #measures;
  /** @type {string[]} */
  #measured = [];
  #baselinePicker;
  #ui;
  #listed;
  #onChange;
  #selection;
  #weights;
  #settings;
  #filters;

  /**
   * @param {Record<string, any>} ui
   * @param {Listed} listed
   * @param {{name: string, label: string}[]} measures
   * @param {() => void} onChange
   */
  constructor(ui, listed, measures, onChange) {
    this.#ui = ui;
    this.#listed = listed;
    const changed = (this.#onChange = () => {
      this.notice = "";
      this.#weights.follow(this.corpora);
      onChange();
    });
    this.#selection = new MultiPicker(ui.corpora, {
      label: "Add a corpus",
      placeholder: "Add a language, code, maths or chat",
      options: Object.assign(withResultsFirst, { listing: corpora }),
      onChange: changed,
    });
    this.#weights = new Weights({ weighted: ui.weighted, weights: ui.weights }, (name) => this.#titleOf(name));
    this.#shortlist = new Shortlist(/** @type {any} */ (ui), () => this.question(), changed);
    this.#measures = new Measures(/** @type {any} */ (ui), measures, changed);
    const setBaseline = (/** @type {string} */ name) => (this.#baselinePicker.value = this.baseline = name);
    const onPick = (/** @type {string} */ name) => (setBaseline(name), changed());
    const options = Object.assign(() => this.#rowOptions(), { listing: tokenizers });
    this.#baselinePicker = new Picker(ui.baseline, { options, byModel: true, label: "Baseline", onPick });
    this.#settings = linkSettings({
      intervals: ui.intervals,
      baseline: { get: () => this.baseline, set: setBaseline },
    });
    this.#filters = linkSettings({ kind: ui.kind, search: ui.search, lossless: ui.losslessOnly });
    fill(
      ui.presets,
      Object.entries(listed.presets).map(([title, names]) => h("button", { onclick: () => this.choose(names) }, title)),
    );
    for (const name of ["weighted", "kind", "losslessOnly", "intervals"]) ui[name].onchange = changed;
    ui.weights.oninput = changed;
    corpora.watch((/** @type {Listed} */ now) => (this.#listed = now));
    corpora.onRemoved(() => this.corpora.length || this.choose(listed.presets.Default));
    tokenizers.onRemoved((/** @type {string} */ name) => {
      if (name === this.baseline) onPick("");
    });
  }

  /** @returns {string[]} */
  get corpora() {
    return this.#selection.values;
  }

  /**
   * What a measurement must include for the baseline and the shortlist to have values.
   * @returns {string[]}
   */
  get neededTokenizers() {
    return [this.baseline, ...this.#shortlist.names].filter(Boolean);
  }

  /**
   * Whether the server has a corpus's text, or can download it. Of pasted text it keeps the counts alone.
   * @param {string} name
   */
  canRead(name) {
    return this.#listed.corpora.some((each) => each.name === name && (!each.own || each.at_hand));
  }

  /** @param {string[]} names */
  choose(names) {
    if (`${names}` !== `${this.corpora}`) this.#ui.weighted.checked = false;
    this.#selection.values = names;
    this.#onChange();
  }

  /**
   * Shows these corpora alone, with nothing that could hide their results.
   * @param {string[]} names
   * @param {string} notice
   * @param {string[]} measured The tokenizers that were measured. They join the shortlist, if there is one.
   */
  reveal(names, notice, measured) {
    const ui = this.#ui;
    this.#filters.restore(new URLSearchParams());
    if (this.#shortlist.names.length) this.#shortlist.names = [...this.#shortlist.names, ...measured];
    if (ui.measure.value === "premium" && `${names}` !== `${this.corpora}`) this.#measures.names = [];
    this.choose(names);
    this.notice = notice;
  }

  forgetNotice() {
    if (this.notice) this.#onChange();
  }

  /** @param {string[]} names */
  drop(names) {
    if (!this.corpora.some((name) => names.includes(name))) return;
    const kept = this.corpora.filter((name) => !names.includes(name));
    this.#selection.values = kept.length ? kept : this.#listed.presets.Default;
    this.#onChange();
  }

  /** As `Question` in `calls/leaderboard/table.py`. */
  question() {
    const ui = this.#ui;
    return {
      corpora: this.corpora,
      measure: this.#measures.names,
      baseline: this.baseline,
      weights: this.#weights.text,
      kind: ui.kind.value,
      lossless_only: ui.losslessOnly.checked,
      intervals: ui.intervals.checked,
      ...this.#shortlist.filter,
    };
  }

  /** @param {import("./columns.js").Board} board */
  show(board) {
    this.#measured = board.measured;
    this.#baselinePicker.value = board.baseline_label;
    say(this.#ui.weightsMeaning, board.weights_meaning);
  }

  query() {
    const isChosen = (/** @type {string[]} */ names) =>
      names.length > MOST_IN_A_LINK && `${names}` === `${this.corpora}`;
    const preset = Object.keys(this.#listed.presets).find((title) => isChosen(this.#listed.presets[title]));
    const chosen = preset ? [["preset", preset]] : this.corpora.map((name) => ["c", name]);
    const weights = this.#weights.text;
    return [
      ...chosen,
      ...(weights ? [["weights", weights]] : []),
      ...this.#shortlist.names.map((name) => ["t", name]),
      ...this.#measures.query(),
      ...this.#settings.query(),
      ...this.#filters.query(),
    ];
  }

  /** @param {URLSearchParams} link */
  restore(link) {
    const { presets } = this.#listed;
    const preset = link.get("preset") ?? "";
    const given = new URLSearchParams(link);
    given.set("kind", link.get("kind")?.toLowerCase() ?? "");
    this.#measures.names = link.getAll("measure").map((name) => name.toLowerCase());
    this.#selection.values = link.has("c")
      ? link.getAll("c")
      : presets[Object.hasOwn(presets, preset) ? preset : "Default"];
    this.#shortlist.names = link.getAll("t").filter(Boolean);
    this.#settings.restore(given);
    this.#filters.restore(given);
    const fits = this.#weights.restore(this.corpora, link.get("weights") ?? "");
    this.notice = fits ? "" : "The link's weights are not used: it needs one number for each corpus.";
  }

  /** Results need no download, so the note says only where there are none. */
  async #rowOptions() {
    /** @type {import("../lib/picker-search.js").Option[]} */
    const listed = await tokenizerOptions();
    const others = this.#measured.filter((name) => !listed.some(({ value }) => value === name));
    return [
      ...others.map((name) => ({ value: name, label: name })),
      ...listed.map((each) => ({ ...each, note: this.#measured.includes(each.value) ? "" : "not measured here" })),
    ];
  }

  /** @param {string} name */
  #titleOf(name) {
    const titleOf = (/** @type {string} */ one) => this.#listed.corpora.find((each) => each.name === one)?.title ?? one;
    return this.corpora.some((other) => other !== name && titleOf(other) === titleOf(name)) ? name : titleOf(name);
  }
}
