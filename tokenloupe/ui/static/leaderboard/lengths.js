// The "Lengths" fold: how long a corpus's documents are, and which of them pass a limit.

import { CorpusInput } from "../lib/corpus-input.js";
import { fill, h, say } from "../lib/dom.js";
import { changedFields, showSettings } from "../lib/fold.js";
import { JobView } from "../lib/job.js";
import { Latest } from "../lib/latest.js";
import { corpora, tokenizerOptions } from "../lib/library.js";
import { playgroundLink } from "../lib/links.js";
import { MultiPicker } from "../lib/picker.js";
import { call } from "../lib/server.js";
import { scaleFor } from "./length-bins.js";
import { lengthChart } from "./length-chart.js";

/** @typedef {import("./length-chart.js").Place} Place */
/** @typedef {{name: string, summary: string, notices: string[], results: import("./length-chart.js").Result[]}} Counted */
/** @typedef {{chat: boolean, is_pasted: boolean, corpora: Counted[]}} Run */

/**
 * @param {HTMLElement} host
 * @param {() => string[]} selectedCorpora
 */
export function lengths(host, selectedCorpora) {
  const [inputHost, pickerHost, jobHost] = [h("div"), h("div"), h("div.stack")];
  const chat = h("input", { type: "checkbox" });
  const start = h("button.primary", { type: "button" }, "Count lengths");
  const view = new RunView();
  const chatHint = "Each is laid out by the tokenizer's chat template, as for training";
  fill(
    host,
    h(
      "details.card",
      { id: "lengths" },
      h("summary", {}, "Lengths", h("span.hint", {}, "how long your documents are, and which are too long")),
      h(
        "div.stack",
        {},
        h("h3", {}, "Text"),
        inputHost,
        h("h3", {}, "Tokenizers"),
        pickerHost,
        h("div.row", {}, start, h("label", { title: chatHint }, chat, "Whole conversations")),
        jobHost,
        view.element,
      ),
    ),
  ).hidden = false;

  const input = new CorpusInput(inputHost, {
    first: "upload",
    listedLabel: "The selected corpora",
    chosen: selectedCorpora,
    listedView: h("p.hint", {}, "Those chosen at the top of this tab."),
  });
  const tokenizers = new MultiPicker(pickerHost, {
    label: "Add a tokenizer for the lengths",
    placeholder: "Add a tokenizer, a model or a Hub id",
    options: tokenizerOptions,
    anyName: true,
  });
  tokenizers.values = ["llama-3"]; // It needs no download, and has a chat template.
  const [fold, first] = [/** @type {HTMLDetailsElement} */ (host.firstElementChild), `${tokenizers.values}`];
  showSettings(fold, () => [
    ...(`${tokenizers.values}` === first ? [] : [tokenizers.values.join(", ") || "No tokenizer"]),
    ...changedFields(fold),
  ]);
  const following = { kind: "lengths", onEnd: (run = null) => view.show(run) };
  const job = new JobView(jobHost, start, following);
  start.onclick = () =>
    job.run(async (/** @type {AbortSignal} */ signal) => {
      view.show(null);
      const text = await input.values(signal);
      view.pasted = text.text ?? null;
      return call("start_lengths", { ...text, tokenizers: tokenizers.values, chat: chat.checked });
    });
}

/** A run's histograms. It has every length, so a new limit needs no new run. */
class RunView {
  /** @type {string | null} The server keeps no pasted text, so its lines are opened from here. */
  pasted = null;
  /** @type {Run | null} */
  #run = null;
  #limit = h("input", { type: "number", min: 0, step: 1, placeholder: "none", oninput: () => this.#draw() });
  #problem = h("p.problem", { role: "alert", hidden: true });
  #charts = h("div.stack");
  element = h(
    "div.stack.length-run",
    { hidden: true },
    h("label", {}, "Limit", this.#limit, "tokens"),
    this.#problem,
    this.#charts,
  );
  #opening = new Latest({
    ask: (/** @type {{corpus: string, place: Place, tokenizer: string}} */ { corpus, place }) =>
      this.#textAt(corpus, place),
    show: (text, { tokenizer }) => {
      // As it was counted: a conversation is finished, and special-token text in a document is plain.
      const options = this.#run?.chat ? { mode: "chat", finished: true } : { plain_special: true };
      playgroundLink([tokenizer], { text, options }).click();
    },
    fail: (error) => {
      say(this.#problem, error.message);
      this.#problem.scrollIntoView({ block: "nearest" });
    },
  });

  constructor() {
    corpora.onRemoved((/** @type {string} */ name) => {
      if (this.#run?.corpora.some((each) => each.name === name)) this.show(null);
    });
  }

  /** @param {Run | null} run */
  show(run) {
    this.#run = run;
    this.element.hidden = !run;
    this.#opening.cancel();
    this.#draw();
  }

  #draw() {
    const isValid = this.#limit.validity.valid;
    say(this.#problem, isValid ? "" : "The limit must be a whole number, 0 or more.");
    const limit = isValid && this.#limit.value ? this.#limit.valueAsNumber : Infinity;
    fill(
      this.#charts,
      this.#run?.corpora.map((corpus) => this.#corpus(corpus, limit)),
    );
  }

  /**
   * @param {Counted} corpus
   * @param {number} limit
   */
  #corpus({ name, summary, notices, results }, limit) {
    const isChat = this.#run?.chat;
    const scale = scaleFor(Math.max(...results.map(({ max }) => max)), Math.max(...results.map(({ p50 }) => p50)));
    const places = results.flatMap(({ longest, refusals }) => [...longest, ...refusals]);
    const namesFiles = places.some(({ file }) => file !== places[0].file);
    const namesItems = places.some(({ item }) => item > 0);
    /** @type {(place: Place, tokenizer: string) => HTMLElement} */
    const link = ({ file, record, item }, tokenizer) =>
      h(
        "button.quiet",
        {
          type: "button",
          title: `Open ${file}:${record} in the Playground`,
          onclick: () => this.#opening.run({ corpus: name, place: { file, record, item }, tokenizer }),
        },
        `${namesFiles ? `${file}:` : "Record "}${record}${namesItems ? `, no. ${item + 1}` : ""}`,
      );
    const noun = isChat ? "conversation" : "document";
    return [
      h("p.hint", {}, h("b", {}, name), " · ", summary),
      notices.map((notice) => h("p.notice", {}, notice)),
      h(
        "div.length-charts",
        {},
        results.map((each) =>
          lengthChart(each, { scale, limit, noun, linkTo: (place) => link(place, each.tokenizer) }),
        ),
      ),
    ];
  }

  /**
   * @param {string} corpus
   * @param {Place} place
   * @returns {Promise<string>}
   */
  async #textAt(corpus, place) {
    say(this.#problem, "");
    if (!this.#run?.is_pasted) return (await call("corpus_document", { corpus, ...place, chat: this.#run?.chat })).text;
    if (this.pasted === null) throw new Error("Pasted text is not kept. Paste it, and count again.");
    return this.pasted.split("\n")[place.record - 1];
  }
}
