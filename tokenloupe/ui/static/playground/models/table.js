// The table of the input's tokens and cost on each model. It waits until typing pauses.

import { definitions, fill, say } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { call } from "../../lib/server.js";
import { Loader } from "../../lib/status.js";
import { keptInTab } from "../../lib/storage.js";
import { drawLine } from "./cells.js";
import { tableLines } from "./lines.js";
import { OwnPrices } from "./own-prices.js";

/** @typedef {import("./lines.js").Row} Row */
/** @typedef {{spec: string, name: string, result: unknown, isBusy: boolean}} Pane */

const SHORT_PAUSE = 250;
const LONG_PAUSE = 1200;
const LONG_TEXT = 20_000;
const stored = keptInTab("model table");

export class ModelTable {
  /** @type {import("../shown-input.js").Input | null} */
  #input = null;
  /** @type {Row[]} */
  #rows = [];
  /** @type {Map<string, import("./lines.js").Count>} */
  #counts = new Map();
  /** @type {Map<string, import("./lines.js").Cost>} */
  #costs = new Map();
  /** @type {Map<string, string>} */
  #problems = new Map();
  /** @type {Record<string, string>} The panes' models, each with its tokenizer. */
  #chosen = {};
  #order = "tokens";
  #showsAll = false;
  #isBehind = false;
  /** Whether the lines that are drawn belong to an earlier input. */
  #isStale = true;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #own = new OwnPrices(() => (this.#draw(), this.#price()));
  #ui;
  #panes;
  #onOpen;
  #counting;
  #pricing;

  /**
   * @param {Record<string, any>} ui
   * @param {{all: Pane[]}} panes
   * @param {(model: string) => void} onOpen
   */
  constructor(ui, panes, onOpen) {
    this.#ui = ui;
    this.#panes = panes;
    this.#onOpen = onOpen;
    this.#counting = new Loader(ui.surveyProblem, {
      ask: () => {
        const skip = [...this.#counts.keys(), ...this.#problems.keys()];
        return call("survey", { input: this.#input, skip, chosen: this.#chosen, everything: this.#showsAll });
      },
      show: (reply) => this.#addCounts(reply),
      fail: () => fill(ui.surveyStatus),
    });
    this.#pricing = new Loader(ui.pricesProblem, {
      ask: () => this.#askForCosts(),
      show: (reply) => this.#showCosts(reply),
      fail: () => this.#showCosts({ costs: {}, about: "" }),
      oneAtATime: true,
    });
    const kept = stored.get() ?? {};
    ui.requests.value = kept.requests ?? ui.requests.value;
    ui.replyTokens.value = kept.reply ?? ui.replyTokens.value;
    this.#order = kept.order ?? this.#order;
    ui.requests.oninput = ui.replyTokens.oninput = () => (this.#keepChoices(), this.#price());
    ui.byTokens.onclick = () => this.#sort("tokens");
    ui.byDollars.onclick = () => this.#sort("dollars");
    ui.surveyRetry.onclick = () => this.show(this.#input);
    ui.showAll.onclick = () => {
      this.#showsAll = !this.#showsAll;
      ui.survey.classList.toggle("showing-all", this.#showsAll);
      this.#count();
      this.#draw();
    };
  }

  /**
   * Counts another input. The old lines stay, dimmed, until there are new ones.
   * @param {import("../shown-input.js").Input | null} input
   */
  show(input) {
    this.#input = input && input.mode !== "ids" ? input : null;
    this.#counts.clear();
    this.#problems.clear();
    this.#pricing.cancel();
    this.#isStale = true;
    this.#ui.survey.hidden = !this.#input;
    this.#ui.surveyLines.classList.add("stale");
    this.#countSoon();
  }

  /** Gives each pane's model a line, once the pane has loaded it. */
  followPanes() {
    const isLoaded = (/** @type {Pane} */ pane) => pane.result || Object.hasOwn(this.#chosen, pane.spec);
    const chosen = Object.fromEntries(this.#panes.all.filter(isLoaded).map((pane) => [pane.spec, pane.name]));
    if (JSON.stringify(chosen) === JSON.stringify(this.#chosen)) return;
    this.#chosen = chosen;
    this.#countSoon();
  }

  /**
   * Takes in that tokenizers were added, changed or removed. The counts of the catalog's still hold.
   * @param {{name: string, own: boolean}[]} listed
   */
  recount(listed) {
    const builtIn = new Set(listed.filter(({ own }) => !own).map(({ name }) => name));
    const isListed = (/** @type {string} */ name) => listed.some((tokenizer) => tokenizer.name === name);
    for (const row of this.#rows) if (!builtIn.has(row.tokenizer)) this.#counts.delete(row.model);
    for (const line of this.#ui.surveyLines.querySelectorAll("[data-bar]"))
      if (!isListed(line.dataset.bar)) line.remove();
    this.#rows = this.#rows.filter((row) => isListed(row.tokenizer));
    this.#problems.clear();
    this.#countSoon();
  }

  /**
   * A table that is still loading its tokenizers, or has a long text to count, keeps the cores busy for seconds and
   * cannot be interrupted. So it waits until typing has clearly stopped. Otherwise it follows at once.
   */
  #countSoon() {
    const isSlow = this.#isBehind || (this.#input?.text.length ?? 0) > LONG_TEXT;
    this.#counting.cancel();
    this.#ui.chart.ariaBusy = "true";
    fill(this.#ui.surveyStatus, "Counting…");
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#count(), isSlow ? LONG_PAUSE : SHORT_PAUSE);
  }

  #count() {
    if (!this.#input) return;
    if (this.#panes.all.some((pane) => pane.isBusy)) return this.#countSoon();
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#ui.chart.ariaBusy = "true";
    this.#counting.run();
  }

  /** @param {{rows: Row[], counts: object, problems: object, waiting: string[]}} reply */
  #addCounts({ rows, counts, problems, waiting }) {
    this.#rows = rows;
    for (const [model, count] of Object.entries(counts)) this.#counts.set(model, count);
    for (const [model, problem] of Object.entries(problems)) this.#problems.set(model, problem);
    this.#isBehind = waiting.length > 0;
    if (waiting.length) this.#count();
    this.#price();
    // The first prices take a moment to load. Later ones come at once, and drawing twice would flicker.
    if (!this.#costs.size) this.#drawCounts();
  }

  #price() {
    if (!this.#counts.size && !this.#problems.size) return;
    this.#ui.chart.ariaBusy = "true";
    this.#pricing.run();
  }

  #askForCosts() {
    const counts = [...this.#counts].map(([model, { count, at_least }]) => [model, [count, Boolean(at_least)]]);
    return call("model_costs", {
      counts: Object.fromEntries(counts),
      reply: this.#ui.replyTokens.value,
      times: this.#ui.requests.value,
      own: Object.fromEntries([...this.#own.rates].filter(([model]) => this.#counts.has(model))),
    });
  }

  /** @param {{costs: object, about: string, times?: number}} reply */
  #showCosts({ costs, about, times }) {
    this.#costs = new Map(Object.entries(costs));
    say(this.#ui.aboutPrices, about);
    fill(this.#ui.byDollars, times ? `Cost of ${counted(times, "request")}` : "Cost");
    this.#drawCounts();
  }

  #drawCounts() {
    this.#isStale = false;
    this.#draw();
  }

  #sort(/** @type {string} */ order) {
    this.#order = order;
    this.#keepChoices();
    this.#draw();
  }

  #keepChoices() {
    stored.set({ requests: this.#ui.requests.value, reply: this.#ui.replyTokens.value, order: this.#order });
  }

  #draw() {
    if (this.#isStale) return;
    const ui = this.#ui;
    const offered = this.#rows.filter((row) => this.#showsAll || !row.family);
    const rows = offered.filter((row) => !this.#problems.has(row.model));
    this.#drawLines(tableLines(rows, this.#counts, this.#costs, this.#order));

    const waiting = rows.filter((row) => !this.#counts.has(row.model)).length;
    const isBusy = this.#counting.isBusy || this.#pricing.isBusy || this.#timer !== undefined;
    const first = this.#order === "dollars" ? "Cheapest first." : "Fewest first.";
    const whole = this.#input?.max_length ? " Counts are before truncation." : "";
    ui.chart.ariaBusy = `${isBusy || waiting > 0}`;
    fill(ui.surveyStatus, waiting ? `${waiting} to go…` : `${first} Click a model to open it.${whole}`);
    ui.byTokens.parentElement.ariaSort = this.#order === "tokens" ? "ascending" : null;
    ui.byDollars.parentElement.ariaSort = this.#order === "dollars" ? "ascending" : null;
    const hasMore = this.#rows.some((row) => row.family);
    say(ui.showAll, hasMore && (this.#showsAll ? "Show fewer" : "Show all"));

    const reasons = definitions([...this.#problems].filter(([model]) => offered.some((row) => row.model === model)));
    ui.surveyLeftOut.hidden = !reasons.length;
    fill(ui.surveyLeftOut.firstElementChild, `${counted(reasons.length, "model")} could not count this`);
    fill(ui.surveyReasons, reasons);
  }

  #drawLines(/** @type {import("./lines.js").Line[]} */ lines) {
    const [body, own] = [this.#ui.surveyLines, this.#own];
    const focused = /** @type {HTMLElement | null} */ (document.activeElement)?.dataset.key;
    const table = {
      most: Math.max(...lines.map((line) => line.count?.count ?? 0)),
      hasOwnPrice: (/** @type {string} */ model) => own.rates.has(model),
      onOpen: this.#onOpen,
      onPrice: (/** @type {string} */ model) => own.edit(model),
    };
    const drawn = lines.map((line) => [drawLine(line, table), line.rows[0].model === own.editing && own.line]);
    fill(body, drawn).classList.remove("stale");
    if (focused) body.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }
}
