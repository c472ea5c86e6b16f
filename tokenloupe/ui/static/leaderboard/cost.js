// The fold "Cost": what an amount of text, or a number of requests, costs on each model of the shortlist.

import { Choice } from "../lib/choice.js";
import { CorpusInput } from "../lib/corpus-input.js";
import { download, fill, h, say } from "../lib/dom.js";
import { JobView } from "../lib/job.js";
import { KeptForm } from "../lib/kept-form.js";
import { linkSettings } from "../lib/link-settings.js";
import { call } from "../lib/server.js";
import { Loader } from "../lib/status.js";
import { corpusChoices } from "./columns.js";
import { showCosts } from "./cost-table.js";
import { dollars } from "./figures/dollars.js";
import { saveSlide } from "./figures/slide.js";
import { MIX } from "./figures/tokens.js";
import { legend } from "./marks.js";

/** A search with more rows than this is no choice of models. */
const MOST_FOUND = 12;

export class Cost {
  /** @type {Map<string, string>} */
  #prices = new Map();
  /** @type {{board: import("./columns.js").Board, question: object} | undefined} */
  #shown;
  /** @type {{job: string, shortlist: string[], text: string} | undefined} The last count of the user's own requests. */
  #counted;
  /** @type {{costs: import("./cost-table.js").Costs, question: object} | undefined} */
  #priced;
  /** @type {any} The `CorpusInput`. It is made when the fold is first opened. */
  #input;
  #corpusField = h("select", { "aria-label": "Corpus to price" });
  #corpus = new Choice(this.#corpusField);
  #ui;
  #canRead;
  #settings;
  #loader;

  /**
   * @param {Record<string, any>} ui
   * @param {(corpus: string) => boolean} canRead
   * @param {() => void} onChange Is called when the link should change.
   */
  constructor(ui, canRead, onChange) {
    this.#ui = ui;
    this.#canRead = canRead;
    const changed = () => (this.#refresh(), onChange());
    this.#settings = linkSettings({
      cost: { get: () => (ui.cost.open ? "1" : ""), set: (value) => (ui.cost.open = Boolean(value)) },
      cost_on: this.#corpus,
      amount: ui.amount,
      unit: ui.unit,
      reply: ui.reply,
    });
    this.#loader = new Loader(ui.costStatus, {
      oneAtATime: true,
      label: () => (ui.costResult.hidden ? "Looking up the prices…" : ""),
      dims: ui.costResult,
      ask: (/** @type {object} */ question) => call("cost_table", { question }),
      show: (costs, question) => this.#draw(costs, question, changed),
      fail: () => (ui.costResult.hidden = true),
    });
    ui.cost.ontoggle = ui.amount.oninput = ui.reply.oninput = this.#corpusField.oninput = changed;
    ui.unit.onchange = () => (
      (ui.amount.value = ui.unit.value === "requests" ? ui.amount.defaultValue : "1"),
      changed()
    );
    ui.openCost.onclick = () => {
      ui.cost.open = true;
      ui.cost.scrollIntoView({ behavior: "smooth" });
    };
    const saving = new Loader(ui.costExportStatus, {
      ask: (/** @type {string} */ format) => this.#save(format),
      show() {},
    });
    ui.costExports.onclick = (/** @type {any} */ { target }) => target.value && saving.run(target.value);
  }

  query() {
    return [...this.#settings.query(), ...[...this.#prices].map(([model, price]) => ["price", `${model}=${price}`])];
  }

  /** @param {URLSearchParams} link */
  restore(link) {
    this.#settings.restore(link);
    const prices = link.getAll("price").map((price) => price.match(/^(.+)=(.+)$/));
    this.#prices = new Map(prices.flatMap((match) => (match ? [[match[1], match[2]]] : [])));
  }

  /**
   * @param {import("./columns.js").Board} board
   * @param {object} question
   */
  show(board, question) {
    this.#shown = { board, question };
    this.#corpus.offer([
      ...(board.mix ? [[MIX, "The mix"]] : []),
      ...corpusChoices(board, (name) => this.#isUpload(name)),
    ]);
    this.#refresh();
  }

  /** @param {string} name */
  #isUpload(name) {
    return name.startsWith("upload:") && this.#canRead(name);
  }

  get #shortlist() {
    const { shortlist = [], found = [] } = this.#shown?.board ?? {};
    return shortlist.length || found.length > MOST_FOUND ? shortlist : found;
  }

  /** Tells one choice of text from another, so that a count is never shown for a text that it was not made from. */
  get #text() {
    const { source, ticked, text } = this.#input.get();
    return JSON.stringify(
      { listed: this.#corpusField.value, upload: ticked, paste: text }[/** @type {string} */ (source)],
    );
  }

  #makeInput() {
    const ui = this.#ui;
    this.#input = new CorpusInput(
      ui.costInput,
      /** @type {any} */ ({
        first: "listed",
        listedLabel: "A selected corpus",
        listedView: h("div", {}, this.#corpusField),
        chosen: () => [this.#corpusField.value],
      }),
    );
    // The last run's job and text are kept too. After a reload, they tell whether its count is of the chosen text.
    const last = { value: { job: "", text: "" } };
    const form = new KeptForm("cost", { input: this.#input, last: /** @type {any} */ (last) });
    /** @param {{job: string, shortlist: string[]} | null} [done] */
    const onEnd = (done) => {
      this.#counted = done && done.job === last.value.job ? { ...done, text: last.value.text } : undefined;
      this.#refresh();
    };
    const job = new JobView(ui.costJob, ui.count, { kind: "cost", form, onEnd, onOutdated: onEnd });
    ui.count.onclick = () =>
      job.run(async (/** @type {AbortSignal} */ signal) => {
        const given = await this.#input.values(signal);
        const text = this.#text;
        const started = await call("start_counting_requests", { ...given, shortlist: this.#shortlist });
        last.value = { job: started.job, text };
        return started;
      });
    for (const type of ["click", "input", "change"]) ui.costInput.addEventListener(type, () => this.#refresh());
    this.#input.reading.element.addEventListener("input", () => (this.#counted = undefined));
    this.#input.files.addEventListener("change", () => this.#input.files.files.length && ui.count.click());
  }

  #refresh() {
    const ui = this.#ui;
    if (!ui.cost.open || !this.#shown) return;
    if (!this.#input) this.#makeInput();
    const shortlist = this.#shortlist;
    const corpus = this.#corpusField.value;
    const isStored = this.#input.source === "listed" && !this.#isUpload(corpus);
    const isCounted = this.#counted?.text === this.#text && `${this.#counted.shortlist}` === `${shortlist}`;
    ui.count.hidden = isStored || isCounted;
    say(
      ui.costModels,
      !shortlist.length &&
        "These are current models of OpenAI, Anthropic and Google. For others, make a shortlist above.",
    );
    if (!isStored && !isCounted) {
      this.#loader.cancel();
      ui.costResult.hidden = true;
      return;
    }
    this.#loader.run({
      ...(isStored ? { corpus } : { job: this.#counted?.job }),
      ...{ shortlist, board: this.#shown.question, prices: Object.fromEntries(this.#prices) },
      ...{ amount: ui.amount.value, unit: ui.unit.value, reply: ui.reply.value },
    });
  }

  /**
   * @param {import("./cost-table.js").Costs} costs
   * @param {object} question
   * @param {() => void} onPrice
   */
  #draw(costs, question, onPrice) {
    const ui = this.#ui;
    this.#priced = { costs, question };
    ui.costResult.hidden = false;
    ui.costTitle.textContent = costs.title;
    showCosts(ui.costTable, costs, this.#prices, onPrice);
    fill(ui.costNotes, [costs.about_prices, ...costs.notices].join(" "), " ", legend(costs.labels));
  }

  /** @param {string} format */
  async #save(format) {
    if (!this.#priced) return;
    const { costs, question } = this.#priced;
    if (format === "svg" || format === "png")
      return saveSlide("tokenloupe-cost", format, costs.about_prices, dollars(costs));
    download(`cost.${format}`, (await call("export_costs", { question, format })).content);
  }
}
