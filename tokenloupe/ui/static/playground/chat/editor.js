// The editor of the Chat mode: a request as messages or as JSON, and the settings that only a chat has.

import { choice, say } from "../../lib/dom.js";
import { Editor } from "../editor.js";
import { normalized } from "../line-ends.js";
import { aboutPlaceholders, folded, unfolded } from "./attachments.js";
import { tokenCount } from "../../lib/sizes.js";
import { FIRST_CHAT } from "./examples.js";
import { MessageList } from "./messages.js";

/**
 * @typedef {object} Chat
 * @property {string} text The JSON of a request, or of its messages alone.
 * @property {boolean} [finished]
 * @property {boolean} [trained] Whether the panes light what the assistant is trained on.
 * @property {string} [context] The context size, as it was typed.
 * @property {boolean} [json] Whether it is edited as JSON.
 */

const REQUEST = /^\s*[[{][^]*"(messages|contents|input|role)"\s*:/;

/**
 * Going by its keys alone, so that broken JSON counts too.
 * @param {string} text
 */
export const looksLikeRequest = (text) => REQUEST.test(text);

/** An editor for JSON in which Base64 data shows as placeholders. */
class RequestEditor extends Editor {
  /** @param {string} text */
  set(text, caret = 0) {
    const short = folded(text);
    super.set(short, Math.max(caret - text.length + short.length, 0));
  }
}

export class ChatEditor {
  #chat = FIRST_CHAT;
  #ui;
  #onEdit;
  #messages;
  #json;
  #pressView;

  /**
   * @param {Record<string, any>} ui
   * @param {object} listeners
   * @param {(chat: Chat) => void} listeners.onEdit Hears of typing.
   * @param {(chat: Chat) => void} listeners.onReplace Hears of a change that needs an Undo, and calls `show`.
   */
  constructor(ui, { onEdit, onReplace }) {
    this.#ui = ui;
    this.#onEdit = onEdit;
    const replaceText = (/** @type {string} */ text) => onReplace({ ...this.#chat, text });
    const replaceWithJson = (/** @type {string} */ text) => onReplace({ ...this.#chat, text, json: true });
    this.#json = new RequestEditor(ui.requestEditor, {
      onEdit: (/** @type {string} */ text) =>
        folded(text) === text ? this.#edit({ text, json: true }) : this.#json.set(text),
      onReplace: replaceText,
    });
    this.#messages = new MessageList(ui.messages, {
      onEdit: (text) => this.#edit({ text }),
      onReplace: replaceText,
      onJson: () => this.#showAs("json"),
    });
    this.#pressView = choice(ui.chatViews, (/** @type {string} */ view) => this.#showAs(view));
    for (const type of ["copy", "cut"]) ui.requestEditor.addEventListener(type, copyWithData);
    ui.pasteRequest.onclick = () => (replaceWithJson(""), ui.request.focus());
    ui.finished.oninput = () => this.#edit({ finished: ui.finished.checked });
    ui.trained.oninput = () => this.#edit({ trained: ui.trained.checked });
    ui.context.oninput = () => this.#edit({ context: ui.context.value });

    // What is pasted into a message is always that message's text. If it looks like a request, the way there is
    // offered for as long as the message holds it.
    ui.messages.onpaste = (/** @type {ClipboardEvent} */ { target: box, clipboardData }) => {
      const pasted = normalized(clipboardData?.getData("text") ?? "");
      ui.requestOffer.hidden = !(box instanceof HTMLTextAreaElement && looksLikeRequest(pasted));
      ui.useRequest.onclick = () => replaceWithJson(pasted);
      ui.messages.oninput = (/** @type {{target: HTMLTextAreaElement}} */ { target }) => {
        if (target === box && !target.value.includes(pasted)) ui.requestOffer.hidden = true;
      };
    };
  }

  /**
   * A chat from a link may be anything. The panes say what is wrong with it.
   * @param {Chat} chat
   */
  show(chat) {
    this.#chat = chat;
    this.#ui.finished.checked = Boolean(chat.finished);
    this.#ui.trained.checked = Boolean(chat.trained);
    this.#ui.context.value = chat.context ?? "";
    this.#check();
    this.#draw();
  }

  /** @param {Partial<Chat>} changes Settings that are off are left out, so that links stay short. */
  #edit(changes) {
    const { text, ...settings } = { ...this.#chat, ...changes };
    this.#chat = { text, ...Object.fromEntries(Object.entries(settings).filter(([, value]) => value)) };
    this.#check();
    this.#onEdit(this.#chat);
  }

  #check() {
    const isBad = Boolean(this.#ui.context.value.trim()) && !tokenCount(this.#ui.context.value);
    this.#ui.context.ariaInvalid = isBad;
    say(this.#ui.sizeProblem, isBad ? "Type a number of tokens, such as 8192 or 128k." : "");
    say(this.#ui.viewProblem, "");
    say(this.#ui.attachments, aboutPlaceholders(this.#chat.text));
  }

  /** @param {string} view */
  #showAs(view) {
    this.#edit({ json: view === "json" });
    if (this.#draw() !== view) say(this.#ui.viewProblem, this.#messages.whyNot);
  }

  #draw() {
    const view = !this.#chat.json && this.#messages.show(this.#chat.text) ? "messages" : "json";
    this.#pressView(view);
    this.#ui.requestOffer.hidden = true;
    this.#ui.messages.hidden = view !== "messages";
    this.#ui.requestEditor.hidden = view !== "json";
    if (view === "json" && this.#json.text !== this.#chat.text) this.#json.show(this.#chat.text);
    return view;
  }
}

/**
 * Puts the data of any selected placeholders on the clipboard in their place.
 * @param {ClipboardEvent} event
 */
function copyWithData(event) {
  const { target, clipboardData } = event;
  // The editor for long texts has filled the clipboard by now.
  const isBox = target instanceof HTMLTextAreaElement;
  const text = isBox ? target.value.slice(target.selectionStart, target.selectionEnd) : clipboardData?.getData("text");
  if (!text || unfolded(text) === text) return;
  event.preventDefault();
  clipboardData?.setData("text/plain", unfolded(text));
  if (isBox && event.type === "cut") document.execCommand("delete");
}
