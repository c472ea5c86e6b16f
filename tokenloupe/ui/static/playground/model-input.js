// The options behind the Model input fold, and the editors for a chat and for ids.

import { choice, fill, h } from "../lib/dom.js";

const ROLES = ["system", "user", "assistant"];
const DEFAULTS = {
  mode: "text",
  pair: null,
  add_special: false,
  plain_special: false,
  max_length: null,
  truncation: "longest_first",
};

export class ModelInput {
  mode = "text";
  #messages = [
    { role: "system", content: "You answer in one sentence." },
    { role: "user", content: "Why is the sky blue?" },
  ];

  /** `someIds` gives ids to start the decoder with. */
  constructor(ui, onChange, someIds) {
    Object.assign(this, { ui, onChange });
    this.press = choice(ui.mode, (mode) => {
      if (mode === "ids") ui.ids.value ||= someIds().join(", ");
      this.setMode(mode);
      onChange();
    });
    for (const field of [ui.addSpecial, ui.plainSpecial, ui.hasPair, ui.pair, ui.maxLength, ui.truncation, ui.ids]) {
      field.addEventListener("input", () => {
        ui.pair.hidden = !ui.hasPair.checked;
        onChange();
      });
    }
    ui.addMessage.onclick = () => {
      this.#setMessages([
        ...this.#messages,
        { role: this.#messages.at(-1)?.role === "user" ? "assistant" : "user", content: "" },
      ]);
      ui.messages.lastChild.querySelector("textarea").focus();
    };
    this.#drawMessages();
  }

  setMode(mode) {
    const { ui } = this;
    this.press((this.mode = mode));
    for (const name of ["text", "chat", "ids"]) ui[`${name}Mode`].hidden = name !== mode;
    ui.textOptions.hidden = mode !== "text";
    ui.lengthOptions.hidden = mode === "ids";
  }

  /** The fields of the server's ModelInput that differ from their defaults. */
  options() {
    const { ui, mode } = this;
    const all = { mode };
    if (mode !== "ids")
      Object.assign(all, {
        max_length: ui.maxLength.value ? +ui.maxLength.value : null,
        truncation: ui.truncation.value,
      });
    if (mode === "text") {
      Object.assign(all, {
        pair: ui.hasPair.checked ? ui.pair.value : null,
        add_special: ui.addSpecial.checked,
        plain_special: ui.plainSpecial.checked,
      });
    } else all.text = mode === "chat" ? JSON.stringify(this.#messages) : ui.ids.value;
    return Object.fromEntries(Object.entries(all).filter(([name, value]) => value !== DEFAULTS[name]));
  }

  /** From the JSON of `options()`, as a link holds it. */
  restore(json = "{}") {
    const { ui } = this;
    const given = { ...DEFAULTS, ...JSON.parse(json) };
    if (given.mode === "chat")
      this.#messages = JSON.parse(given.text).map(({ role, content }) => ({ role: `${role}`, content: `${content}` }));
    if (given.mode === "ids") ui.ids.value = given.text;
    ui.addSpecial.checked = given.add_special;
    ui.plainSpecial.checked = given.plain_special;
    ui.pair.hidden = !(ui.hasPair.checked = given.pair != null);
    ui.pair.value = given.pair ?? "";
    ui.maxLength.value = given.max_length ?? "";
    ui.truncation.value = given.truncation;
    ui.modelInput.open ||= json !== "{}";
    this.#drawMessages();
    this.setMode(["chat", "ids"].includes(given.mode) ? given.mode : "text");
  }

  #setMessages(messages) {
    this.#messages = messages;
    this.#drawMessages();
    this.onChange();
  }

  #drawMessages() {
    const row = (message, index) => {
      const edit =
        (field) =>
        ({ target }) => {
          message[field] = target.value;
          this.onChange();
        };
      const remove = () => this.#setMessages(this.#messages.filter((each) => each !== message));
      const content = h(
        "textarea",
        { rows: 1, dir: "auto", "aria-label": `Message ${index + 1}`, oninput: edit("content") },
        message.content,
      );
      return h(
        "div.message",
        {},
        h(
          "select",
          { "aria-label": `Role of message ${index + 1}`, oninput: edit("role") },
          [...new Set([...ROLES, message.role])].map((role) => h("option", { selected: role === message.role }, role)),
        ),
        content,
        h("button.quiet.close", { "aria-label": `Remove message ${index + 1}`, onclick: remove }, "×"),
      );
    };
    fill(this.ui.messages, this.#messages.map(row));
  }
}
