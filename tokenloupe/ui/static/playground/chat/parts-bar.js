// Where a chat's tokens go, in one pane: a bar of its parts, and a gauge of the context that they fill.

import { fill, h } from "../../lib/dom.js";
import { counted, integer, percent } from "../../lib/format.js";
import { call } from "../../lib/server.js";
import { firstWhere } from "../result.js";
import { tokenCount } from "../../lib/sizes.js";
import { RequestDetails } from "./details.js";
import { Fitting } from "./fitting.js";

/** @typedef {[start: number, end: number]} Span */
/** @typedef {{kind: string, message: number | null, tokens: number, span: Span}} Part */
/** @typedef {{key: string, kind: string, name: string, tokens: number, spans: Span[]}} Group What one click lights. */
/** @typedef {{count: number, parts: Part[] | null, trained: {tokens: number, spans: Span[]} | null}} Counted */
/** @typedef {import("../asking.js").Tokenized} Tokenized Its `uncut` is the whole request, where that was cut. */

/** @type {Record<string, {name: string, colour: string}>} */
const KINDS = {
  system: { name: "system", colour: "#8a63d2" },
  tools: { name: "tools", colour: "#e0a020" },
  user: { name: "user", colour: "#3b7ddd" },
  assistant: { name: "assistant", colour: "#2fa37c" },
  tool_call: { name: "tool calls", colour: "#d9622b" },
  tool_result: { name: "tool results", colour: "#d37fb2" },
  image: { name: "images", colour: "#22a7b8" },
  template: { name: "template", colour: "#9aa7b8" },
};
const MOST_SLICES = 120;
const TRAINED = "trained";

/** @type {Map<string, Promise<number | null>>} The context window of each model that has been shown. */
const windows = new Map();

/** @param {string} model */
const windowOf = (model) =>
  call("model_context", { model }).then(
    ({ context }) => context,
    () => (windows.delete(model), null),
  );

const coloured = (/** @type {string} */ kind) => `--kind: ${KINDS[kind]?.colour ?? "none"};`;

/**
 * @param {Part[]} parts
 * @param {boolean} byMessage
 * @returns {Group[]} In the order of the prompt, with the template last.
 */
function grouped(parts, byMessage) {
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const { kind, message, tokens, span } of parts) {
    const number = byMessage && message !== null ? message + 1 : 0;
    const key = `${kind} ${number}`;
    const name = number ? `message ${number}, ${kind.replace("_", " ")}` : KINDS[kind].name;
    const group = groups.get(key) ?? { key, kind, name, tokens: 0, spans: [] };
    group.tokens += tokens;
    group.spans.push(span);
    groups.set(key, group);
  }
  return [...groups.values()].sort((one, other) => +(one.kind === "template") - +(other.kind === "template"));
}

export class PartsBar {
  #ui;
  #fitting;
  /** @type {Group[]} */
  #groups = [];
  #chosen = "";
  #showedTrained = false;
  #onChoose;
  /** @type {{tokenizer: string, result: Tokenized | null, slices: Group[], count: number}} */
  #shown = { tokenizer: "", result: null, slices: [], count: 0 };
  /** @type {{of: string, size: number | null}} */
  #window = { of: "", size: null };

  /**
   * @param {Record<string, any>} ui The pane's.
   * @param {(offset?: number) => void} onChoose Is given where the chosen part starts, if any is chosen.
   * @param {() => import("../input-area.js").InputArea} area
   */
  constructor(ui, onChoose, area) {
    this.#ui = ui;
    this.#onChoose = onChoose;
    this.#fitting = new Fitting(ui, area);
    this.details = new RequestDetails(ui);
  }

  /** The spans to light, or undefined if no part is chosen. */
  get #spans() {
    return this.#groups.find(({ key }) => key === this.#chosen)?.spans;
  }

  /**
   * Whether the text between two offsets is of the chosen part, or undefined if none is chosen.
   * @param {number} start
   * @param {number} end
   */
  isChosen(start, end) {
    const spans = this.#spans;
    if (!spans) return undefined;
    const span = spans[firstWhere(spans.length, (/** @type {number} */ at) => spans[at][1] > start)];
    return span !== undefined && span[0] < Math.max(end, start + 1);
  }

  /**
   * The bar is of the whole request, even if that is cut.
   * Gives where to scroll to, if the result newly asks for what the assistant is trained on.
   * @param {string} tokenizer
   * @param {Tokenized | null} result
   * @param {boolean} [isNew] Whether it is of another request, in which nothing is chosen yet.
   */
  show(tokenizer, result, isNew) {
    const { parts, trained, count } = /** @type {Counted} */ (result?.uncut ?? result ?? {});
    this.#ui.parts.hidden = !parts;
    this.#groups = [];
    this.details.show(tokenizer, result);
    this.#shown = { tokenizer, result, slices: [], count };
    if (!parts) this.#drawGauge();
    if (!result || !parts || !trained) return void fill(this.#ui.partsBar);
    const { input, uncut } = result;
    const isSwitched = isNew || this.#showedTrained !== Boolean(input.trained);
    if (isSwitched) this.#chosen = input.trained ? TRAINED : "";
    this.#showedTrained = Boolean(input.trained);

    const [kinds, messages] = [grouped(parts, false), grouped(parts, true)];
    const slices = messages.length > MOST_SLICES ? kinds : messages;
    const written =
      trained.tokens || input.trained ? [{ key: TRAINED, kind: TRAINED, name: "trained on", ...trained }] : [];
    this.#groups = [...kinds, ...written, ...slices];
    this.#shown.slices = slices;
    this.#drawGauge();
    if (!windows.has(tokenizer)) windows.set(tokenizer, windowOf(tokenizer));
    windows.get(tokenizer)?.then((size) => {
      if (this.#shown.tokenizer !== tokenizer || (this.#window.of === tokenizer && this.#window.size === size)) return;
      this.#window = { of: tokenizer, size };
      this.#drawGauge();
    });
    fill(
      this.#ui.partsBar,
      h(
        "div.slices",
        { role: "group", "aria-label": "Where the tokens go" },
        slices.map((group) => {
          const label = `${group.name}: ${counted(group.tokens, "token")}`;
          const attributes = {
            style: `${coloured(group.kind)} flex-grow: ${group.tokens}`,
            title: label,
            "aria-label": label,
          };
          return this.#button(group, attributes, group.kind === "tools" && this.details.toolShares);
        }),
      ),
      h(
        "div.row.totals",
        {},
        [...kinds, ...written].map((group) =>
          this.#button(group, {}, `${group.name} `, h("b", {}, integer(group.tokens))),
        ),
      ),
      result.shape !== "Chat Completions" && h("p.hint", {}, readAs(result.shape)),
      uncut && h("p.hint", {}, afterTheCut(result.trained?.tokens ?? 0, trained.tokens)),
    );
    this.#press();
    return isSwitched ? this.#spans?.[0]?.[0] : undefined;
  }

  /** The gauge is of the size that was typed, or else of the model's own context window. */
  #drawGauge() {
    const { tokenizer, result, slices, count } = this.#shown;
    const own = this.#window.of === tokenizer ? this.#window.size : null;
    const typed = result?.input.context?.trim();
    const size = result?.parts ? (typed ? tokenCount(typed) : own) : null;
    this.#fitting.show(tokenizer, result, size);
    fill(this.#ui.gauge, size && result && gauge(slices, count, size, result, this.#fitting.button)).hidden = !size;
  }

  /**
   * @param {Group} group
   * @param {object} attributes
   * @param {...(string | HTMLElement | false)} children
   */
  #button({ key, kind }, attributes, ...children) {
    const onclick = () => {
      this.#chosen = this.#chosen === key ? "" : key;
      this.#press();
      this.#onChoose(this.#spans?.[0]?.[0]);
    };
    return h("button", { value: key, "data-kind": kind, style: coloured(kind), onclick, ...attributes }, children);
  }

  #press() {
    const buttons = this.#ui.partsBar.querySelectorAll("button");
    for (const button of buttons) button.ariaPressed = button.value === this.#chosen;
  }
}

/** @param {string | undefined} shape */
const readAs = (shape) => `Read as ${shape === "OpenTelemetry" ? "messages recorded by" : "a request to"} ${shape}.`;

/**
 * @param {number} kept
 * @param {number} trained
 */
function afterTheCut(kept, trained) {
  const loss = `The cut takes ${kept ? integer(trained - kept) : "all"} of the ${counted(trained, "trained token")}.`;
  return `The bar shows the request before the cut. ${kept < trained ? loss : ""}`;
}

/**
 * The same slices to the scale of the context. A large context would make them too thin to click.
 * @param {Group[]} slices
 * @param {number} count
 * @param {number} size
 * @param {Tokenized} result
 * @param {HTMLElement} fitButton
 */
function gauge(slices, count, size, { isEstimate, isTooLow, reply = 0 }, fitButton) {
  const needed = count + reply;
  const [over, scale] = [needed - size, Math.max(size, needed)];
  const widthOf = (/** @type {number} */ tokens) => `width: ${(100 * tokens) / scale}%`;
  const left = `${integer(size - needed)} left`;
  // A count that is too low never says that it fits, but one that fills a tenth of the context needs no alarm.
  const isClose = needed > size / 10;
  const room = isTooLow
    ? h(
        isClose ? "span.unsure" : "span.hint",
        { title: "The count leaves something out" },
        `${isClose ? "not certain to fit: " : ""}at most ${left}`,
      )
    : h("span.hint", {}, `${percent(needed / size)}, ${left}`);
  return [
    h(
      "span.grow",
      { "data-context": size },
      isTooLow ? "at least " : isEstimate && "about ",
      `${integer(count)}${reply ? ` + ${integer(reply)} for the reply,` : ""} of ${integer(size)}`,
    ),
    over > 0 ? [h("b", {}, `${integer(over)} over`), fitButton] : room,
    h(
      "div.track",
      {},
      slices.map(({ kind, tokens }) => h("span", { "data-kind": kind, style: coloured(kind) + widthOf(tokens) })),
      reply > 0 && h("span.reply", { style: widthOf(reply) }),
      over > 0 && h("span.over", { style: widthOf(over) }),
    ),
  ];
}
