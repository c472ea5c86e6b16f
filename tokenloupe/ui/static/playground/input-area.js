// The input area: the Text, Chat and Ids switch, an editor for each, the options, and Undo.

import { choice, debounced, say } from "../lib/dom.js";
import { showSettings } from "../lib/fold.js";
import { Loader } from "../lib/status.js";
import { folded } from "./chat/attachments.js";
import { ChatEditor } from "./chat/editor.js";
import { FIRST_CHAT } from "./chat/examples.js";
import { RECENT_HISTORY, storeDrafts, storedDrafts, WHOLE_HISTORY } from "./draft-storage.js";
import { Drafts, isSame } from "./drafts.js";
import { Editor } from "./editor.js";
import { FIRST_TEXT } from "./examples.js";
import { fromFragment, lengthOf, MOST_TEXTS, OPTIONS, shownInput, withLength, withTexts } from "./shown-input.js";

/** @typedef {import("./drafts.js").Draft} Draft */
/** @typedef {import("./shown-input.js").Input} Input */
/** @typedef {"type" | "overwrite" | "retrace"} Gesture To retrace is to use an editor's own undo or redo. */

/** @type {Draft} */
const EMPTY = {
  mode: "text",
  text: "",
  others: [],
  series: null,
  chat: FIRST_CHAT,
  chatMaxLength: null,
  chatTruncation: OPTIONS.truncation,
  ids: "",
  idsFrom: "",
  idsAreOlder: true,
  ...OPTIONS,
};
/** Typing over a selection of this many characters, or over a whole text, is a step for Undo. */
const LARGE_SELECTION = 20;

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
  /** @type {Input[]} The inputs as they were right after the last replacement, undo or redo. */
  #untouched = [];
  /** @type {Gesture} What the user did to cause the next change in an editor. */
  #gesture = "type";
  #active = 0;
  #storeSoon = debounced(() => this.#store(RECENT_HISTORY), 1000);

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
      text: this.editorFor(0, ui.editor),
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
      show: ({ name, ids }) => this.#edit({ ids: ids.join(", "), idsFrom: ids.length ? name : "", idsAreOlder: false }),
      fail: onChange,
    });
    this.#pressMode = choice(ui.mode, (/** @type {Draft["mode"]} */ mode) => this.#switchTo(mode));
    this.#showSettings = showSettings(ui.modelInput);
    for (const host of [ui.modelInput, ui.pair]) host.addEventListener("input", () => this.#typed(this.#options()));
    ui.undo.onclick = () => this.undo();
    ui.redo.onclick = () => this.#step(1);
    for (const host of [ui.inputArea, ui.textRows]) {
      host.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => this.#onKey(event), true);
      for (const type of ["keydown", "beforeinput", "paste", "cut"]) {
        host.addEventListener(type, (/** @type {Event} */ event) => (this.#gesture = gestureOf(event)), true);
      }
    }
    addEventListener("pagehide", () => this.#store(WHOLE_HISTORY));
    document.addEventListener("visibilitychange", () => this.#store(WHOLE_HISTORY));
    addEventListener("beforeunload", (event) => this.#store(WHOLE_HISTORY) || event.preventDefault());
  }

  get draft() {
    return this.#drafts?.present ?? EMPTY;
  }

  /** One input for each text that is shown. Chat and Ids have only one. */
  get inputs() {
    const { draft } = this;
    const others = draft.mode === "text" ? draft.others : [];
    return [draft.text, ...others].map((text) => shownInput({ ...draft, text }));
  }

  /** The index of the input that is being edited. */
  get active() {
    const { mode, others } = this.draft;
    return mode === "text" ? Math.min(this.#active, others.length) : 0;
  }

  set active(index) {
    if (index === this.#active) return;
    this.#active = index;
    this.#onChange();
  }

  get input() {
    return this.inputs[this.active];
  }

  /** Whether the texts are shown as a comparison. A choice of languages stays one even when only English is left. */
  get isComparing() {
    const { mode, others, series } = this.draft;
    return mode === "text" && (others.length > 0 || Boolean(series));
  }

  /** @param {number} index Of a text. */
  nameOf(index) {
    const label = this.draft.series?.labels[index];
    return label ? label.name + (label.isEdited ? " (edited)" : "") : `Text ${index + 1}`;
  }

  /**
   * Makes the editor of one of the texts.
   * @param {number} index
   * @param {HTMLElement} host
   */
  editorFor(index, host) {
    return new Editor(host, {
      onEdit: (/** @type {string} */ text, /** @type {number} */ caret) =>
        this.#typed(this.withText(text, index), caret),
      onReplace: (/** @type {string} */ text) => this.#pasted(this.withText(text, index)),
    });
  }

  /**
   * Gives the changes that rewrite one of the texts. A text that has a name is from then on marked as edited.
   * @param {string} text
   */
  withText(text, index = this.active) {
    const { draft } = this;
    const { series } = draft;
    return withTexts(
      [draft.text, ...draft.others].with(index, text),
      series && { ...series, labels: series.labels.with(index, { ...series.labels[index], isEdited: true }) },
    );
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
    if (place && this.#drafts?.returnTo(place)) return this.#moved();
    let linked, problem;
    if (fragment.text?.[MOST_TEXTS] !== undefined) {
      problem = `The link holds ${fragment.text.length} texts, and only the first ${MOST_TEXTS} can be shown.`;
    }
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
    if (changes.chat) changes = { ...changes, chat: { ...changes.chat, text: folded(changes.chat.text) } };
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
    const [drafts, gesture] = [(this.#drafts ??= Drafts.startingWith(EMPTY)), this.#gesture];
    this.#gesture = "type";
    changes = this.#withAge(changes);
    if (gesture === "overwrite") drafts.replace(changes, true);
    else if (gesture === "retrace") drafts.retrace(changes);
    else drafts.edit(changes);
    this.#changed(caret);
  }

  /** @param {Partial<Draft>} changes */
  #edit(changes) {
    this.#drafts ??= Drafts.startingWith(EMPTY);
    this.#drafts.edit(changes);
    this.#changed();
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
    this.#active = this.active; // The text that was being edited may be gone.
    this.#untouched = this.inputs;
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
    const step = undoStep(event);
    if (!step || !this.#drafts?.canStep(step) || !isSame(this.inputs, this.#untouched)) return;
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
    ui.root.dataset.mode = draft.mode;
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

  /** @param {number} characters How much of the history to keep. */
  #store(characters) {
    const isSafe = !this.#drafts || storeDrafts(this.#drafts, characters);
    say(this.#ui.unsaved, isSafe ? "" : "The browser has no room for this input, so a reload would lose it.");
    return isSafe;
  }
}

/**
 * Gives -1 for the keys of undo, 1 for those of redo, and 0 for any others.
 * @param {KeyboardEvent} event
 */
function undoStep({ key, ctrlKey, metaKey, shiftKey }) {
  const letter = (ctrlKey || metaKey) && key.toLowerCase();
  if (letter !== "z" && letter !== "y") return 0;
  return letter === "y" || shiftKey ? 1 : -1;
}

/**
 * Tells what an event in an editor is about to do. The editor for long texts acts on keys, with no `beforeinput`.
 * @param {Event} event
 * @returns {Gesture}
 */
function gestureOf(event) {
  const { target } = event;
  const action = event instanceof InputEvent ? event.inputType : event.type;
  if (!(target instanceof Element && target.closest("textarea, .editor"))) return "type";
  if (action.startsWith("history") || (event instanceof KeyboardEvent && undoStep(event))) return "retrace";
  if (/paste|cut|drop/i.test(action)) return "overwrite";
  if (!(target instanceof HTMLTextAreaElement)) {
    return `${getSelection()}`.length >= LARGE_SELECTION ? "overwrite" : "type";
  }
  const selected = target.selectionEnd - target.selectionStart;
  return selected > 0 && selected >= Math.min(LARGE_SELECTION, target.textLength) ? "overwrite" : "type";
}
