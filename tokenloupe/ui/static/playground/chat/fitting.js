// The button beside the context gauge, which drops a request's oldest turns and tool calls until it fits.

import { copy, download, fill, h } from "../../lib/dom.js";
import { call } from "../../lib/server.js";
import { Loader } from "../../lib/status.js";
import { missingIn, unfolded } from "./attachments.js";

/** @typedef {import("../asking.js").Tokenized} Tokenized */
/** @typedef {import("../input-area.js").InputArea} InputArea */

export class Fitting {
  button = h(
    "button.fit",
    { title: "Drop the oldest turns, then the oldest tool calls. Undo brings them back." },
    "Make it fit",
  );
  #done;
  #area;
  #loader;
  #shown = "";
  /** The draft that the last fit made, for as long as the note on it holds. */
  #made = { tokenizer: "", version: "", text: "" };

  /**
   * @param {Record<string, any>} ui The pane's.
   * @param {() => InputArea} area
   */
  constructor(ui, area) {
    this.#done = ui.fitted;
    this.#area = area;
    this.#loader = new Loader(ui.fitStatus, {
      label: () => "Dropping the oldest turns…",
      ask: (/** @type {string} */ tokenizer, /** @type {Tokenized["input"]} */ input, /** @type {number} */ limit) =>
        call("fit_request", { tokenizer, input, limit }),
      show: ({ text, summary, doubt }, tokenizer, input) => {
        const { chat } = area().draft;
        if (chat.text !== input.text) return;
        area().replace({ chat: { ...chat, text } });
        this.#made = { tokenizer, version: area().place.version, text };
        const undo = h("button", { onclick: () => this.#isPresent && area().undo() }, "Undo");
        fill(this.#done, h("span.grow", {}, `${summary} ${doubt}`), exportButtons(text), undo);
        this.#done.classList.toggle("sure", !doubt);
      },
    });
  }

  /**
   * @param {string} tokenizer
   * @param {Tokenized | null} result
   * @param {number | null} size Of the context.
   */
  show(tokenizer, result, size) {
    const shown = result?.parts ? JSON.stringify([tokenizer, result.input]) : "";
    if (shown !== this.#shown) this.#loader.cancel();
    this.#shown = shown;
    this.button.onclick = () => this.#loader.isBusy || this.#loader.run(tokenizer, result?.input, size ?? 0);
    this.#done.hidden =
      tokenizer !== this.#made.tokenizer || result?.input.text !== this.#made.text || !this.#isPresent;
  }

  get #isPresent() {
    return this.#area().place.version === this.#made.version;
  }
}

/**
 * Makes the buttons that hand over a request with the data of its attachments.
 * @param {string} text
 */
function exportButtons(text) {
  const disabled = missingIn(text) > 0;
  const title = disabled ? "This tab lacks the data of an attachment. Paste the request again." : "The cut request";
  const copying = h("button", { disabled, title, onclick: () => copy(copying, unfolded(text)) }, "Copy");
  const saving = h("button", { disabled, title, onclick: () => download("request.json", unfolded(text)) }, "Download");
  return [copying, saving];
}
