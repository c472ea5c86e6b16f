// Offers a pane for the model that a request names.

import { fill, h } from "../../lib/dom.js";
import { call } from "../../lib/server.js";

/** @type {Map<string, Promise<string | null>>} The catalog's name for each model that has been asked about. */
const names = new Map();
let latest = { text: "", model: "" };

/**
 * @param {HTMLElement} line
 * @param {{input: {mode?: string, text: string} | null, specs: string[]}} panes
 * @param {(name: string) => void} open
 */
export async function offerOwnModel(line, panes, open) {
  const text = panes.input?.mode === "chat" ? panes.input.text : "";
  if (text !== latest.text) latest = { text, model: modelIn(text) };
  const { model } = latest;
  if (model && !names.has(model)) names.set(model, catalogName(model));
  const name = await names.get(model);
  if (model !== latest.model) return;
  line.hidden = !name || panes.specs.some((spec) => spec.toLowerCase() === name.toLowerCase());
  if (!name || line.dataset.model === model) return;
  line.dataset.model = model;
  const button = h("button", { onclick: () => open(name) }, `Open a pane for ${name}`);
  fill(line, h("span.grow", {}, `This request is for ${model}.`), button);
}

/** @param {string} model */
const catalogName = (model) => call("own_model", { model }).catch(() => (names.delete(model), null));

/** @param {string} text */
function modelIn(text) {
  try {
    const body = JSON.parse(text);
    const model = body.generateContentRequest?.model ?? body.model ?? body.modelId ?? body["gen_ai.request.model"];
    return typeof model === "string" && model.length <= 400 ? model.trim() : "";
  } catch {
    return "";
  }
}
