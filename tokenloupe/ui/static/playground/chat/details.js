// What a pane works out about a request once its count is shown and typing pauses: its tools' costs, and its cache.

import { drawBars } from "../../lib/bars.js";
import { debounced, fill, h } from "../../lib/dom.js";
import { counted, integer } from "../../lib/format.js";
import { call } from "../../lib/server.js";
import { Loader } from "../../lib/status.js";
import { cacheReport } from "./cache-report.js";

/** @typedef {import("../asking.js").Tokenized} Tokenized */
/** @typedef {{tokenizer: string, input: {mode: "chat", text: string, finished?: boolean}, fingerprint: string, hasIds: boolean}} Question */
/** @typedef {{name: string, tokens: number | null}} ToolCost Null if the format refuses the request without it. */

const PAUSE_MILLISECONDS = 300;
const FIRST_TOOLS = 5;

export class RequestDetails {
  /** Each tool's share, for inside the tools' slice of the bar. */
  toolShares = h("span.shares");
  #ui;
  #loader;
  /** @type {Question | null} */
  #question = null;
  #showsAllTools = false;
  #askSoon = debounced(() => this.#question && this.#loader.run(this.#question), PAUSE_MILLISECONDS);

  /** @param {Record<string, any>} ui The pane's. */
  constructor(ui) {
    this.#ui = ui;
    this.#loader = new Loader(ui.detailsStatus, {
      oneAtATime: true,
      ask: (/** @type {Question} */ { tokenizer, input }) => call("request_details", { tokenizer, input }),
      show: ({ tools, cache }, question) =>
        question === this.#question && this.#draw(tools, question.hasIds && cacheReport(cache)),
      fail: () => this.#draw([]),
    });
  }

  /** Whether an answer is still to come. */
  get isBusy() {
    return this.#ui.answers.ariaBusy === "true";
  }

  /**
   * The last answers stay, dimmed, until there are new ones.
   * @param {string} tokenizer
   * @param {Tokenized | null} result
   */
  show(tokenizer, result) {
    this.#ui.details.hidden = !result?.hasDetails;
    if (!result?.hasDetails) {
      this.#question = null;
      this.#loader.cancel();
      return this.#draw([]);
    }
    const { text, finished } = result.input;
    const last = this.#question;
    const isSameTokenizer = last?.tokenizer === tokenizer && last.fingerprint === result.fingerprint;
    if (isSameTokenizer && last.input.text === text && last.input.finished === finished) return;
    this.#question = {
      tokenizer,
      input: { mode: "chat", text, finished },
      fingerprint: result.fingerprint,
      hasIds: result.hasIds,
    };
    if (!isSameTokenizer) this.#draw([], h("p.loading.hint", {}, "Looking closer…"));
    this.#ui.answers.ariaBusy = "true";
    this.#askSoon();
  }

  /**
   * @param {ToolCost[]} costs
   * @param {any} [report] If it has the same verdict as the last one, it stays as folded or unfolded as that was.
   */
  #draw(costs, report) {
    const before = this.#ui.cache.querySelector("details");
    if (before && before.className === report?.className) report.open = before.open;
    fill(this.#ui.cache, report);
    this.#drawTools(costs);
    this.#ui.answers.ariaBusy = "false";
  }

  /** @param {ToolCost[]} costs The largest first. */
  #drawTools(costs) {
    const { toolCosts, toolBars, moreTools } = this.#ui;
    toolCosts.hidden = !costs.length;
    moreTools.hidden = costs.length <= FIRST_TOOLS;
    fill(moreTools, this.#showsAllTools ? "Show fewer" : `Show all ${integer(costs.length)}`);
    moreTools.onclick = () => {
      this.#showsAllTools = !this.#showsAllTools;
      this.#drawTools(costs);
    };
    const rows = costs.map(({ name, tokens }) => ({
      label: name,
      title: tokens === null ? `Without ${name}, this format refuses the request` : name,
      size: Math.max(tokens ?? 0, 0),
      shown: tokens === null ? "needed" : integer(tokens),
    }));
    drawBars(toolBars, this.#showsAllTools ? rows : rows.slice(0, FIRST_TOOLS));
    const shares = rows
      .filter(({ size }) => size > 0)
      .map(({ label, size }) =>
        h("span", { style: `flex-grow: ${size}`, title: `${label}: ${counted(size, "token")}` }),
      );
    fill(this.toolShares, shares);
  }
}
