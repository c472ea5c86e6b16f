// A request as rows of messages. Each box edits one text of the JSON, and all else stays as it is.

import { fill, h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { PLACEHOLDER } from "./attachments.js";
import { parseRequest, sourceAt, without, withValue } from "./request-text.js";

/** @typedef {import("./request-text.js").Path} Path */
/** @typedef {Record<string, any>} Message */

const ROLES = ["system", "developer", "user", "assistant", "tool"];
const REASONING = ["reasoning_content", "reasoning", "thinking"];
const SHOWN = ["role", "content", "tool_calls", ...REASONING];
const LONGEST_CHIP = 60;
const MOST_ROWS = 500;

export class MessageList {
  whyNot = `Only JSON with a list of up to ${MOST_ROWS} "messages", each with a role, can be edited as messages.`;
  #text = "";
  #host;
  #listeners;

  /**
   * @param {HTMLElement} host
   * @param {object} listeners
   * @param {(text: string) => void} listeners.onEdit Hears of typing.
   * @param {(text: string) => void} listeners.onReplace Hears of a change that needs an Undo, and calls `show`.
   * @param {() => void} listeners.onJson The user wants what only the JSON view can edit.
   */
  constructor(host, listeners) {
    this.#host = host;
    this.#listeners = listeners;
  }

  /**
   * Says whether the text can be shown as messages.
   * @param {string} text
   */
  show(text) {
    const request = parseRequest((this.#text = text));
    if (!request || request.messages.length > MOST_ROWS) return false;
    const { messages, path, others } = request;
    const add = h("button", { onclick: () => this.#add() }, "Add a message");
    fill(
      this.#host,
      h(
        "div.stack.rows.scrolls",
        {},
        messages.map((message, index) => this.#row(message, [...path, index], index + 1)),
      ),
      h("div.row", {}, add, this.#chips(others, [])),
    );
    return true;
  }

  #add() {
    const { messages = [], path = [] } = parseRequest(this.#text) ?? {};
    const role = ["user", "tool"].includes(messages.at(-1)?.role) ? "assistant" : "user";
    this.#set([...path, messages.length], { role, content: "" });
    this.show(this.#text);
    /** @type {HTMLElement | null} */ (this.#host.querySelector(".message:last-child textarea"))?.focus();
  }

  /**
   * @param {Path} path
   * @param {unknown} value
   */
  #set(path, value) {
    this.#listeners.onEdit((this.#text = withValue(this.#text, path, value)));
  }

  /**
   * @param {Message} message
   * @param {Path} path
   * @param {number} number
   */
  #row(message, path, number) {
    const role = h(
      "select",
      { "aria-label": `Role of message ${number}`, oninput: () => this.#set([...path, "role"], role.value) },
      [...new Set([...ROLES, message.role])].map((each) => h("option", { selected: each === message.role }, each)),
    );
    const remove = () => this.#listeners.onReplace(without(this.#text, path));
    const calls = Array.isArray(message.tool_calls) ? message.tool_calls : [];
    const others = Object.entries(message).filter(([key]) => !SHOWN.includes(key));
    const fields = [
      REASONING.filter((key) => message[key]).map((key) =>
        this.#field([...path, key], message[key], `Reasoning of message ${number}`, "reasoning"),
      ),
      (message.content || !calls.length) && this.#content(message.content ?? "", [...path, "content"], number),
      calls.map((call, index) => this.#call(call, [...path, "tool_calls", index], number)),
      others.some(([, value]) => value !== null) && h("div.row", {}, this.#chips(Object.fromEntries(others), path)),
    ];
    const close = h("button.quiet.close", { "aria-label": `Remove message ${number}`, onclick: remove }, "×");
    return h("div.message", {}, role, h("div.stack", {}, fields), close);
  }

  /**
   * @param {unknown} content
   * @param {Path} path
   * @param {number} number
   */
  #content(content, path, number) {
    if (!Array.isArray(content)) return this.#field(path, content, `Message ${number}`);
    return content.map((part, index) => {
      const name = `Part ${index + 1} of message ${number}`;
      return typeof part?.text === "string"
        ? this.#field([...path, index, "text"], part.text, name)
        : this.#field([...path, index], part, name);
    });
  }

  /**
   * @param {any} call
   * @param {Path} path
   * @param {number} number
   */
  #call(call, path, number) {
    const { name, arguments: given } = call?.function ?? call ?? {};
    if (given === undefined) return this.#field(path, call, `Tool call of message ${number}`);
    const place = [...path, ...(call.function ? ["function"] : []), "arguments"];
    return this.#field(place, given, `Arguments of ${name} in message ${number}`, `calls ${name}`);
  }

  /**
   * A box for a text. Any other value is shown as it is written, and leads to the JSON.
   * @param {Path} path
   * @param {unknown} value
   * @param {string} name
   * @param {string} [caption]
   */
  #field(path, value, name, caption) {
    const oninput = () => this.#set(path, control.value);
    const control =
      typeof value === "string"
        ? h("textarea", { rows: 1, dir: "auto", spellcheck: "false", "aria-label": name, oninput }, value)
        : this.#chip(sourceAt(this.#text, path));
    return h("div.field", {}, caption && h("span.hint", {}, caption), control);
  }

  /**
   * @param {Record<string, any>} values
   * @param {Path} path Of the object that holds them.
   */
  #chips(values, path) {
    return Object.entries(values)
      .filter(([, value]) => value !== null)
      .map(([key, value]) => {
        if (key !== "tools" || !Array.isArray(value))
          return this.#chip(`${key}: ${sourceAt(this.#text, [...path, key])}`);
        const names = value.map((tool) => (tool?.function ?? tool)?.name);
        return this.#chip(`${counted(value.length, "tool")}: ${names.join(", ")}`);
      });
  }

  /** @param {string} text */
  #chip(text) {
    const attachments = [...text.matchAll(PLACEHOLDER)].map(([, about]) => about.replace("x", " × ")).join("; ");
    const line = attachments || text.slice(0, 10 * LONGEST_CHIP).replace(/\s+/g, " ");
    const shown = line.length > LONGEST_CHIP ? `${line.slice(0, LONGEST_CHIP)}…` : line;
    return h("button.kept", { title: "Edit it in the JSON", onclick: this.#listeners.onJson }, shown);
  }
}
