// The bar chart of the input's count under every tokenizer at hand. It waits until typing pauses.

import { drawBars } from "../lib/bars.js";
import { definitions, fill } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { call } from "../lib/server.js";
import { Loader } from "../lib/status.js";
import { surveyRows } from "./survey-rows.js";

const SHORT_PAUSE = 250;
const LONG_PAUSE = 1200;
const LONG_TEXT = 20_000;

export class Survey {
  #input = null;
  #counts = {};
  #problems = {};
  #waiting = [];
  #listed = new Map();
  #isBehind = null;
  #timer;

  constructor(ui, panes, onOpen) {
    Object.assign(this, { ui, panes, onOpen });
    this.request = new Loader(ui.surveyProblem, {
      ask: () => call("survey", { input: this.#input, skip: Object.keys({ ...this.#counts, ...this.#problems }) }),
      show: (reply) => this.#add(reply),
      fail: () => fill(ui.surveyStatus),
    });
    ui.surveyRetry.onclick = () => this.show(this.#input);
  }

  /** The old bars stay, dimmed, until there are new ones. */
  show(input) {
    this.#input = input && input.mode !== "ids" ? input : null;
    this.#counts = {};
    this.#problems = {};
    this.request.cancel();
    this.ui.survey.hidden = !this.#input;
    this.ui.surveyBars.ariaBusy = "true";
    fill(this.ui.surveyStatus, "Counting…");
    this.#soon();
  }

  /** For when tokenizers were added or removed. */
  recount(listed) {
    this.#listed = new Map(listed.map((each) => [each.name, each]));
    for (const bar of [...this.ui.surveyBars.children]) if (!this.#listed.has(bar.dataset.bar)) bar.remove();
    // The catalog's counts still hold.
    const kept = Object.entries(this.#counts).filter(([name]) => this.#listed.get(name)?.own === false);
    this.show(this.#input);
    this.#counts = Object.fromEntries(kept);
  }

  /**
   * A chart that is still loading its tokenizers, or has a long text to count, keeps a core busy for seconds and cannot
   * be interrupted. So it waits until typing has clearly stopped. Otherwise it follows at once.
   */
  #soon() {
    const isSlow = this.#isBehind || this.#input?.text.length > LONG_TEXT;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#run(), isSlow ? LONG_PAUSE : SHORT_PAUSE);
  }

  #run() {
    if (!this.#input) return;
    if (this.panes.all.some((pane) => pane.isBusy)) return this.#soon();
    this.#isBehind ??= true;
    this.request.run();
  }

  #add({ counts, problems, waiting }) {
    const { ui } = this;
    Object.assign(this.#counts, counts);
    Object.assign(this.#problems, problems);
    this.#waiting = waiting;
    this.#isBehind = waiting.length > 0;
    const whole = this.#input.max_length ? " Counts are before truncation." : "";
    fill(ui.surveyStatus, waiting.length ? `${waiting.length} to go…` : `Fewest first. Click one to open it.${whole}`);
    const reasons = definitions(Object.entries(this.#problems));
    ui.surveyLeftOut.hidden = !reasons.length;
    fill(ui.surveyLeftOut.firstElementChild, `${counted(reasons.length, "tokenizer")} could not count this`);
    fill(ui.surveyReasons, reasons);
    ui.surveyBars.ariaBusy = "false";
    this.draw();
    if (waiting.length) this.#run();
  }

  draw() {
    if (this.ui.surveyBars.ariaBusy === "true") return;
    const counts = { ...this.#counts };
    // A model may lay a chat out in its own way, so its name's count is not its tokenizer's.
    const isChat = this.#input?.mode === "chat";
    for (const { result, spec } of this.panes.all)
      if (result?.input === this.#input && !result.isCut && !(isChat && spec !== result.name && this.#listed.has(result.name))) counts[result.name] ??= result;
    const rows = surveyRows(counts, this.#waiting).map((row) => ({
      ...row,
      title: row.label,
      detail: this.#listed.get(row.label)?.models.slice(0, isChat ? 1 : 3).join(", ") ?? "",
      classes: row.classes + (this.panes.showing(row.label) ? ".chosen" : ""),
      onclick: () => this.onOpen(row.label),
    }));
    drawBars(this.ui.surveyBars, rows);
  }
}
