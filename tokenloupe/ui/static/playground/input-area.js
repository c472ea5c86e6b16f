// The input area: the Text, Chat and Ids switch, an editor for each, the options, and Undo.

import { choice, debounced, say } from "../lib/dom.js";
import { showSettings } from "../lib/fold.js";
import { Loader } from "../lib/status.js";
import { ChatEditor } from "./chat/editor.js";
import { FIRST_CHAT } from "./chat/examples.js";
import { storeDrafts, storedDrafts } from "./draft-storage.js";
import { Drafts } from "./drafts.js";
import { Editor } from "./editor.js";
import { FIRST_TEXT } from "./examples.js";
import { fromFragment, lengthOf, OPTIONS, shownInput, withLength } from "./shown-input.js";

/** @typedef {import("./drafts.js").Draft} Draft */
/** @typedef {import("./shown-input.js").Input} Input */

/** @type {Draft} */
const EMPTY = { mode: "text", text: "", chat: FIRST_CHAT, ids: "", idsFrom: "", idsAreOlder: true, ...OPTIONS };

export class InputArea {
  #ui;
  #onChange;
  #drafts = storedDrafts();
  #editors;
  #pressMode;
  #showSettings;
  #idsLoader;
  /** @type {Partial<Draft>} What the editors hold. */
  #drawn = {};
  /** @type {Input | null} As it was right after the last replacement, undo or redo. */
  #untouched = null;
  #storeSoon = debounced(() => this.#store(), 1000);

  /**
   * @param {Record<string, any>} ui
   * @param {object} listeners
   * @param {(caret?: number) => void} listeners.onChange Is given the caret's offset after a small edit of the text.
   * @param {(input: Input) => Promise<{name: string, ids: Uint32Array}>} listeners.encode Makes ids for the Ids mode.
   */
  constructor(ui, { onChange, encode }) {
    this.#ui = ui;
    this.#onChange = onChange;
    this.#editors = {
      text: new Editor(ui.editor, {
        onEdit: (/** @type {string} */ text, /** @type {number} */ caret) => this.#typed({ text }, caret),
        onReplace: (/** @type {string} */ text) => this.#pasted({ mode: "text", text }),
      }),
      ids: new Editor(ui.idsEditor, {
        onEdit: (/** @type {string} */ ids) => this.#typed({ ids }),
        onReplace: (/** @type {string} */ ids) => this.#pasted({ ids }),
      }),
      chat: new ChatEditor(ui, {
        onEdit: (chat) => this.#typed({ chat }),
        onReplace: (chat) => this.replace({ chat }),
      }),
    };
    this.#idsLoader = new Loader(ui.idsStatus, {
      ask: encode,
      label: () => "Encoding…",
      show: ({ name, ids }) => this.#edit({ ids: ids.join(", "), idsFrom: name, idsAreOlder: false }),
      fail: onChange,
    });
    this.#pressMode = choice(ui.mode, (/** @type {Draft["mode"]} */ mode) => this.#switchTo(mode));
    this.#showSettings = showSettings(ui.modelInput);
    for (const host of [ui.modelInput, ui.pair]) host.addEventListener("input", () => this.#typed(this.#options()));
    ui.undo.onclick = () => this.undo();
    ui.redo.onclick = () => this.#step(1);
    ui.inputArea.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => this.#onKey(event), true);
    addEventListener("pagehide", () => this.#store());
    addEventListener("beforeunload", (event) => this.#store() || event.preventDefault());
  }

  get draft() {
    return this.#drafts?.present ?? EMPTY;
  }

  get input() {
    return shownInput(this.draft);
  }

  /** Names what is on screen, for `restore`. */
  get place() {
    return { version: this.#drafts?.id ?? "", mode: this.draft.mode };
  }

  /**
   * Shows the input that a link, a reload or the Back button leads to. The draft that a history entry names comes
   * first, then a link's input, then what the browser tab holds already.
   * @param {{state?: InputArea["place"], fragment: import("./shown-input.js").Fragment}} link
   * @returns {string | void} What is wrong with the link, if anything.
   */
  restore({ state, fragment }) {
    const place = state ?? (Object.keys(fragment).length ? null : this.place);
    if (place && this.#drafts?.returnTo(place.version)) {
      if (place.mode !== this.draft.mode) this.#drafts.edit({ mode: place.mode });
      return this.#moved();
    }
    let linked, problem;
    try {
      linked = fromFragment(fragment);
    } catch {
      linked = fromFragment({ text: fragment.text });
      problem = "The link's model input is damaged, so it was left out. Copy the whole link again.";
    }
    this.replace(this.#drafts ? linked : { text: FIRST_TEXT, ...linked });
    return problem;
  }

  /**
   * Changes the input in a way that Undo takes back.
   * @param {Partial<Draft>} changes
   */
  replace(changes) {
    changes = this.#withAge(changes);
    if (this.#drafts) this.#drafts.replace(changes);
    else this.#drafts = Drafts.startingWith({ ...EMPTY, ...changes });
    this.#moved();
  }

  undo() {
    this.#step(-1);
  }

  /** @param {Partial<Draft>} changes That an editor is about to hold. */
  #pasted(changes) {
    Object.assign(this.#drawn, changes);
    this.replace(changes);
  }

  /**
   * @param {Partial<Draft>} changes That an editor holds already.
   * @param {number} [caret]
   */
  #typed(changes, caret) {
    Object.assign(this.#drawn, changes);
    this.#edit(this.#withAge(changes), caret);
  }

  /**
   * @param {Partial<Draft>} changes
   * @param {number} [caret]
   */
  #edit(changes, caret) {
    this.#drafts ??= Drafts.startingWith(EMPTY);
    this.#drafts.edit(changes);
    this.#changed(caret);
  }

  /**
   * Notes whether the ids or the text is the newer.
   * @param {Partial<Draft>} changes
   * @returns {Partial<Draft>}
   */
  #withAge(changes) {
    return { ...("ids" in changes ? { idsFrom: "", idsAreOlder: false } : { idsAreOlder: true }), ...changes };
  }

  /** @param {-1 | 1} step */
  #step(step) {
    this.#drafts?.step(step);
    this.#moved();
  }

  #moved() {
    this.#untouched = this.input;
    this.#changed();
  }

  /** @param {number} [caret] */
  #changed(caret) {
    this.#idsLoader.cancel();
    this.#onChange(caret); // First, so that the server works while the editors fill.
    this.#draw();
    this.#storeSoon();
  }

  /**
   * The ids follow the text. Ids of the user's own stay until the text changes, and then Undo brings them back.
   * @param {Draft["mode"]} mode
   */
  #switchTo(mode) {
    const { draft, input } = this;
    if (mode === draft.mode) return;
    const areOwn = draft.ids !== "" && !draft.idsFrom;
    if (mode !== "ids" || (areOwn && !draft.idsAreOlder)) return this.#edit({ mode });
    this.#drafts?.edit({ mode, idsAreOlder: false });
    this.#drafts?.[areOwn ? "replace" : "edit"]({ ids: "", idsFrom: "" });
    this.#draw();
    this.#idsLoader.run(input);
  }

  /**
   * An editor undoes its own typing. Where that ends, the same keys undo and redo replacements.
   * @param {KeyboardEvent} event
   */
  #onKey(event) {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    const step = key === "y" || event.shiftKey ? 1 : -1;
    if (key !== "z" && key !== "y") return;
    if (!this.#drafts?.canStep(step) || JSON.stringify(this.input) !== JSON.stringify(this.#untouched)) return;
    event.preventDefault();
    event.stopPropagation();
    this.#step(step);
  }

  /** @returns {Partial<Draft>} */
  #options() {
    const ui = this.#ui;
    return {
      pair: ui.hasPair.checked ? ui.pair.value : null,
      add_special: ui.addSpecial.checked,
      plain_special: ui.plainSpecial.checked,
      ...withLength(this.draft.mode, ui.maxLength.value ? +ui.maxLength.value : null, ui.truncation.value),
    };
  }

  #draw() {
    const { draft } = this;
    const [ui, drawn] = [this.#ui, this.#drawn];
    this.#drawn = { ...draft };
    this.#pressMode(draft.mode);
    for (const mode of ["text", "chat", "ids"]) ui[`${mode}Mode`].hidden = mode !== draft.mode;
    if (draft.text !== drawn.text) this.#editors.text.show(draft.text);
    if (draft.ids !== drawn.ids) this.#editors.ids.show(draft.ids);
    if (draft.chat !== drawn.chat) this.#editors.chat.show(draft.chat);
    if (draft.pair !== drawn.pair) ui.pair.value = draft.pair ?? "";
    const { max_length, truncation } = lengthOf(draft);
    if (max_length !== (ui.maxLength.value ? +ui.maxLength.value : null)) ui.maxLength.value = max_length ?? "";
    say(
      ui.idsFrom,
      draft.idsFrom && `These ids are from ${draft.idsFrom}. Each pane decodes them with its own vocabulary.`,
    );

    ui.hasPair.checked = draft.pair !== null;
    ui.pair.hidden = draft.pair === null;
    ui.addSpecial.checked = draft.add_special;
    ui.plainSpecial.checked = draft.plain_special;
    ui.truncation.value = truncation;
    ui.truncation.disabled = max_length === null;
    ui.onlyFirst.hidden = ui.onlySecond.hidden = draft.mode === "chat";
    ui.examples.hidden = draft.mode === "chat";
    ui.chatExamples.hidden = draft.mode !== "chat";
    ui.textOptions.hidden = draft.mode !== "text";
    ui.modelInput.hidden = draft.mode === "ids";
    this.#showSettings();

    ui.undo.disabled = !this.#drafts?.canStep(-1);
    ui.redo.disabled = !this.#drafts?.canStep(1);
  }

  #store() {
    const isSafe = !this.#drafts || storeDrafts(this.#drafts);
    say(this.#ui.unsaved, isSafe ? "" : "The browser has no room for this input, so a reload would lose it.");
    return isSafe;
  }
}
