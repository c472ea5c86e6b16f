// The fields that decide which rows and numbers the table shows, as a question to the server and as a link.

import { fill, h, say, setOptions } from "../lib/dom.js";
import { corpora, corpusOptions, tokenizerOptions, tokenizers } from "../lib/library.js";
import { linkSettings } from "../lib/link-settings.js";
import { MultiPicker, Picker } from "../lib/picker.js";
import { Shortlist } from "./shortlist.js";
import { Weights } from "./weights.js";

/** @typedef {{name: string, title: string, own?: boolean, at_hand: boolean}} Corpus */
/** @typedef {{corpora: Corpus[], presets: Record<string, string[]>}} Listed */

/** A preset with more corpora than this stands for them in a link, which keeps that of all of FLORES short. */
const MOST_IN_A_LINK = 20;

export class Controls {
  /** What was wrong with the link or the last measurement, until the next change. */
  notice = "";
  /** The one that the user chose, if any. */
  baseline = "";
  /** For a picker of rows, which are more than the listed tokenizers: a measured Hub id is one too. */
  picking = {
    options: Object.assign(() => this.#rowOptions(), { listing: tokenizers }),
    byModel: true,
  };
  shortlist;
  /** @type {string[]} */
  #measured = [];
  #baselinePicker;
  #baselineRow = "";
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
      options: corpusOptions,
      onChange: changed,
    });
    this.#weights = new Weights({ weighted: ui.weighted, weights: ui.weights }, (name) => this.#titleOf(name));
    this.shortlist = new Shortlist(/** @type {any} */ (ui), this.picking, changed);
    const setBaseline = (/** @type {string} */ name) => (this.#baselinePicker.value = this.baseline = name);
    const onPick = (/** @type {string} */ name) => (setBaseline(name), changed());
    this.#baselinePicker = new Picker(ui.baseline, { ...this.picking, label: "Baseline", onPick });
    this.#settings = linkSettings({ measure: ui.measure, baseline: { get: () => this.baseline, set: setBaseline } });
    this.#filters = linkSettings({ kind: ui.kind, search: ui.search, lossless: ui.losslessOnly });
    fill(
      ui.presets,
      Object.entries(listed.presets).map(([title, names]) => h("button", { onclick: () => this.choose(names) }, title)),
    );
    setOptions(
      ui.measure,
      measures.map(({ name, label }) => [name, `${label} (${name})`]),
    );
    ui.measure.onchange = ui.weighted.onchange = ui.weights.oninput = changed;
    // With a shortlist, the filters serve to find more rows to tick.
    ui.search.oninput = ui.kind.onchange = ui.losslessOnly.onchange = () => (this.shortlist.showOthers(), changed());
    ui.only.onchange = () => (this.#filters.restore(new URLSearchParams()), changed());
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
   * What a measurement must include for the chosen measure and baseline to have values.
   * @returns {string[]}
   */
  get neededTokenizers() {
    return this.baseline || this.#ui.measure.value === "relative" ? [this.#baselineRow].filter(Boolean) : [];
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
   */
  reveal(names, notice) {
    const ui = this.#ui;
    this.#filters.restore(new URLSearchParams());
    this.shortlist.showOthers();
    if (ui.measure.value === "premium" && `${names}` !== `${this.corpora}`) ui.measure.selectedIndex = 0;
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
      measure: ui.measure.value,
      baseline: this.baseline,
      weights: this.#weights.text,
      search: ui.search.value,
      kind: ui.kind.value,
      lossless_only: ui.losslessOnly.checked,
      tokenizers: this.shortlist.names,
      with_others: this.shortlist.withOthers,
    };
  }

  /** @param {import("./columns.js").Answer & {weights_meaning: string}} board */
  show(board) {
    this.#measured = board.measured;
    this.#baselineRow = board.baseline;
    this.#baselinePicker.value = board.baseline_label;
    this.shortlist.show(board);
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
      ...this.shortlist.names.map((name) => ["t", name]),
      ...this.#settings.query(),
      ...(this.shortlist.withOthers ? [] : this.#filters.query()),
    ];
  }

  /** @param {URLSearchParams} link */
  restore(link) {
    const { presets } = this.#listed;
    const preset = link.get("preset") ?? "";
    const given = new URLSearchParams(link);
    for (const name of ["measure", "kind"]) given.set(name, link.get(name)?.toLowerCase() ?? "");
    this.#selection.values = link.has("c")
      ? link.getAll("c")
      : presets[Object.hasOwn(presets, preset) ? preset : "Default"];
    this.shortlist.names = link.getAll("t").filter(Boolean);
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
