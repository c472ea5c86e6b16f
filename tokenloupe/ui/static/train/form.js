// What to build: an extension of a model's tokenizer, or a new one. A link holds the mode, the base and the corpora.

import { CorpusInput } from "../lib/corpus-input.js";
import { choice, fill, h, say } from "../lib/dom.js";
import { failure } from "../lib/fixes.js";
import { KeptForm } from "../lib/kept-form.js";
import { corpusOptions, tokenizerOptions, tokenizers } from "../lib/library.js";
import { register, remember } from "../lib/links.js";
import { MultiPicker, Picker } from "../lib/picker.js";
import { call, settings } from "../lib/server.js";

/** @typedef {{name: string, title: string, at_hand: boolean}} ListedCorpus */

/** For each mode, the first whose corpora need no download is offered. */
const EXAMPLES = {
  extend: [
    { corpora: ["cc100/el"], base: "llama-3", size: 4000 },
    { corpora: ["sample/hi", "sample/th", "sample/ko"], base: "mistral-v3", size: 200 },
  ],
  scratch: [
    { corpora: ["cc100/en"], base: "", size: 8000 },
    { corpora: ["sample/en", "sample/de", "sample/es", "sample/fr"], base: "", size: 1000 },
  ],
};

export class TrainingForm {
  /** @type {keyof typeof EXAMPLES} */
  #mode = "extend";
  /** Once the user or a link has chosen the corpora, they stay when the mode changes. */
  #hasOwnCorpora = false;
  #hasStarted = false;
  /** @type {ListedCorpus[]} */
  #listed = [];
  /** @type {{name: string, algorithm: string}[]} */
  #tokenizers = [];
  #ui;
  #pressMode;
  #base;
  #corpora;
  #input;

  /** @param {Record<string, HTMLInputElement>} ui */
  constructor(ui) {
    this.#ui = ui;
    ui.size.max = ui.add.max = settings.limits.vocab_size;
    this.#pressMode = choice(ui.modes, (/** @type {string} */ mode) => {
      this.#setMode(mode);
      this.#offerExample();
      this.#changed();
    });
    for (const button of ui.modes.children) button.removeAttribute("disabled");
    this.#base = new Picker(ui.base, {
      label: "Tokenizer to extend",
      options: Object.assign(extendable, { listing: tokenizers }),
      anyName: true,
      onPick: () => this.#changed(),
    });
    const listedView = h("div");
    const onChange = () => {
      this.#hasOwnCorpora = true;
      this.#changed();
    };
    this.#corpora = new MultiPicker(listedView, { label: "Add a corpus", options: corpusOptions, onChange });
    const chosen = () => this.#corpora.values;
    this.#input = new CorpusInput(ui.corpusInput, {
      first: "listed",
      listedLabel: "Built-in corpora",
      listedView,
      chosen,
    });
    ui.corpusInput.addEventListener("click", ({ target }) => {
      if (/** @type {Element} */ (target).closest(".choice button")) this.#changed();
    });
    ui.form.addEventListener("input", () => this.#draw());

    const { add, size, algorithm, pattern, special, download } = ui;
    this.kept = new KeptForm("training", {
      mode: { get: () => this.#mode, set: (mode) => this.#setMode(mode) },
      hasOwnCorpora: { get: () => this.#hasOwnCorpora, set: (has) => (this.#hasOwnCorpora = has) },
      ...{ base: this.#base, corpora: this.#corpora, input: this.#input },
      ...{ add, size, algorithm, pattern, special, download },
    });
    tokenizers.watch((/** @type {{name: string, algorithm: string}[]} */ listed) => {
      this.#tokenizers = listed;
      this.#draw();
    });
    tokenizers.onRemoved((/** @type {string} */ name, /** @type {string | undefined} */ successor) => {
      if (this.#base.value !== name) return;
      this.#base.value = successor ?? this.#example("extend").base;
      this.#changed();
    });
    register("train", { query: () => this.#query(), restore: (/** @type {any} */ { query }) => this.#restore(query) });
  }

  /** What is pasted, and whether a ranking may download. */
  get forRanking() {
    return { text: this.#input.text.value, download: this.#ui.download.checked };
  }

  /** @param {ListedCorpus[]} listed */
  offer(listed) {
    this.#listed = listed;
    if (!this.kept.isRestored || !this.#base.value) {
      const { add, size } = this.#ui;
      const [extending, scratch] = [this.#example("extend"), this.#example("scratch")];
      this.#base.value ||= extending.base;
      if (add.value === add.defaultValue && !this.#hasOwnCorpora) add.valueAsNumber = extending.size;
      if (size.value === size.defaultValue) size.valueAsNumber = scratch.size;
    }
    this.#offerExample();
    this.#draw();
  }

  /**
   * Sets the form up to make an extension again, with the pattern that its report suggests.
   * @param {import("./trained.js").Extension} extension
   * @param {string[]} corpora
   */
  suggest({ base, added, better_pattern }, corpora) {
    const { add, pattern, options, form } = this.#ui;
    const builtIn = corpora.filter((name) => name.includes("/") && this.#listed.some((corpus) => corpus.name === name));
    this.#restore(new URLSearchParams([["mode", "extend"], ["t", base], ...builtIn.map((name) => ["c", name])]));
    [add.valueAsNumber, pattern.value] = [added, better_pattern];
    options.toggleAttribute("open", true);
    this.#changed();
    form.scrollIntoView({ behavior: "smooth", block: "nearest" });
  }

  /**
   * Starts the job on the server.
   * @param {AbortSignal} signal
   */
  async start(signal) {
    const { add, size, algorithm, download } = this.#ui;
    const isExtending = this.#mode === "extend";
    const number = (isExtending ? add : size).valueAsNumber;
    if (!Number.isSafeInteger(number)) {
      const what = isExtending ? "The number of new tokens" : "The vocabulary size";
      throw failure({ error: `${what} must be a whole number, such as 4000.`, retry: false });
    }
    const own = isExtending
      ? { base: this.#base.value, add: number }
      : { algorithm: algorithm.value, vocab_size: number };
    const values = { ...own, ...this.#options, download: download.checked, ...(await this.#input.values(signal)) };
    return call(isExtending ? "start_extending" : "start_training", values);
  }

  /** Those that apply to what is being built. */
  get #options() {
    const { pattern, special } = this.#ui;
    return {
      pattern: pattern.disabled ? "" : pattern.value,
      special: special.disabled ? [] : special.value.split(/\s+/).filter(Boolean),
    };
  }

  /** @param {keyof typeof EXAMPLES} mode */
  #example(mode) {
    const [real, toy] = EXAMPLES[mode];
    return this.#listed.some(({ name, at_hand }) => name === real.corpora[0] && at_hand) ? real : toy;
  }

  #offerExample() {
    if (this.#listed.length && !this.#hasOwnCorpora) this.#corpora.values = this.#example(this.#mode).corpora;
  }

  /** @param {string | null} mode */
  #setMode(mode) {
    this.#mode = mode === "scratch" ? mode : "extend";
  }

  /** @returns {string[][]} */
  #query() {
    const corpora = this.#hasOwnCorpora && this.#input.source === "listed" ? this.#corpora.values : [];
    const isExample = [this.#example("extend").base, ""].includes(this.#base.value) && !corpora.length;
    if (this.#mode === "extend" && isExample) return [];
    const base = this.#mode === "extend" ? [["t", this.#base.value]] : [];
    return [["mode", this.#mode], ...base, ...corpora.map((/** @type {string} */ name) => ["c", name])];
  }

  /**
   * What the link does not name stays as it is. The mode does so only at the start, when it may be a run's.
   * @param {URLSearchParams} query
   */
  #restore(query) {
    const [base, corpora] = [query.get("t"), query.getAll("c")];
    if (query.has("mode") || base || this.#hasStarted) this.#setMode(query.get("mode"));
    this.#hasStarted = true;
    if (base) this.#base.value = base;
    if (corpora.length) {
      this.#hasOwnCorpora = true;
      this.#corpora.values = corpora;
      this.#input.set({ ...this.#input.get(), source: "listed", ticked: [] });
    }
    this.#offerExample();
    this.#draw();
  }

  #changed() {
    this.#draw();
    remember("train");
  }

  #draw() {
    const { form, start, algorithm, pattern, special, optionsInUse } = this.#ui;
    const isExtending = this.#mode === "extend";
    this.#pressMode(this.#mode);
    for (const element of form.querySelectorAll("[data-mode]"))
      element.toggleAttribute("hidden", element.getAttribute("data-mode") !== this.#mode);
    start.textContent = isExtending ? "Extend" : "Train";
    pattern.placeholder = isExtending ? "the tokenizer's own" : "o200k";
    pattern.disabled = !isExtending && algorithm.value !== "bpe";
    special.disabled = !isExtending && algorithm.value === "words";
    const inUse = this.#options;
    optionsInUse.textContent = [inUse.pattern && `pattern ${inUse.pattern}`, inUse.special.join(" ")]
      .filter(Boolean)
      .join(" · ");
    this.#offerMoreText();
    const { name, algorithm: kind = "BPE" } = this.#tokenizers.find(({ name }) => name === this.#base.value) ?? {};
    const refusal = `${name} cannot be extended: it is a ${kind} tokenizer, which has no merges. Choose a BPE.`;
    say(this.#ui.noMerges, isExtending && kind !== "BPE" ? refusal : "");
  }

  /** The Leaderboard links here with a FLORES corpus, which is made for testing. */
  #offerMoreText() {
    const { moreText } = this.#ui;
    const [first, ...others] = this.#input.source === "listed" ? this.#corpora.values : [];
    const title =
      first?.startsWith("flores/") && !others.length && this.#listed.find(({ name }) => name === first)?.title;
    const larger = this.#listed.find((corpus) => corpus.title === title && corpus.name.startsWith("cc100/"));
    const use = () => {
      this.#corpora.values = [larger?.name];
      this.#changed();
    };
    moreText.hidden = !title;
    fill(
      moreText,
      "FLORES has only 2,009 sentences, and the Leaderboard tests on them. More text gives better tokens. ",
      larger && h("button.quiet", { type: "button", onclick: use }, `Use ${larger.name}`),
    );
  }
}

/** The tokenizers that have merges to continue. */
async function extendable() {
  /** @type {{name: string, algorithm: string}[]} */
  const all = await tokenizers.get();
  const names = new Set(all.filter(({ algorithm }) => algorithm === "BPE").map(({ name }) => name));
  return (await tokenizerOptions()).filter((/** @type {{value: string}} */ { value }) => names.has(value));
}
