// The text. A textarea takes a second to lay out a megabyte, so long text moves to an editor that draws only what
// is visible. Both turn \r\n into \n, so the true text is kept here.

import { edited, Edits, normalized } from "./line-ends.js";
import { longEditor } from "./long-editor.js";

const LONG = 20_000;
const STAND_IN = "(The text is in the editor below.)";
const NATIVE = Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value");

export class Editor {
  text = "";
  #shown = "";
  #edits = new Edits();
  #standsFor = "";
  #isLong = false;
  #long = null;
  #longest = LONG;

  /** `onEdit` is given the text, and the caret's offset after a small edit. `onReplace` hears of what clears its undo. */
  constructor(host, { onEdit, onReplace }) {
    Object.assign(this, { host, onEdit, onReplace, area: host.querySelector("textarea") });
    this.#keepValueTrue();
    this.area.addEventListener("input", (event) => this.#onInput(event));
    this.area.addEventListener("paste", (event) => this.#divert(event, event.clipboardData.getData("text")));
    this.area.addEventListener("beforeinput", (event) => event.data && this.#divert(event, event.data));
  }

  set(text, caret = 0) {
    this.onReplace(text); // First, so that the server works while the editor fills.
    this.show(text, caret);
  }

  show(text, caret = 0) {
    this.text = text;
    this.#shown = normalized(text);
    this.#edits = new Edits();
    this.#fill(caret);
  }

  #fill(caret) {
    const hadFocus = this.host.contains(document.activeElement);
    this.#isLong = this.#shown.length > this.#longest;
    this.host.classList.toggle("long", this.#isLong);
    this.area.tabIndex = this.#isLong ? -1 : 0;
    if (this.#isLong || this.area.value !== this.#shown || NATIVE.get.call(this.area) === STAND_IN)
      this.area.value = this.#shown;
    if (this.#isLong) this.#fillLongEditor(caret, hadFocus);
    else if (hadFocus) this.area.focus();
  }

  /** To a script, `value` is the text even when it is long, though the textarea then holds only a stand-in. */
  #keepValueTrue() {
    Object.defineProperty(this.area, "value", {
      get: () => (NATIVE.get.call(this.area) === STAND_IN ? this.#standsFor : NATIVE.get.call(this.area)),
      set: (value) =>
        NATIVE.set.call(this.area, (this.#standsFor = `${value}`).length > this.#longest ? STAND_IN : value),
    });
  }

  #onInput(event) {
    const { value, selectionEnd } = this.area;
    const isWholeText = this.#isLong || !event.isTrusted;
    if (isWholeText) this.set(value);
    else if (value.length > this.#longest && !event.isComposing)
      this.set(edited(this.text, this.#shown, value), selectionEnd);
    else this.#edit(value, selectionEnd);
  }

  #edit(shown, caret) {
    const isSmall = Math.abs(shown.length - this.#shown.length) < 50;
    this.text = this.#edits.apply(this.text, this.#shown, shown);
    this.#shown = this.#standsFor = shown;
    this.onEdit(this.text, isSmall && !this.text.includes("\r") ? caret : undefined);
  }

  /** Keeps a long insertion out of the textarea. */
  #divert(event, inserted) {
    if (inserted.length <= this.#longest) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = this.area;
    if (this.#isLong) return this.set(normalized(inserted));
    const upToCaret = value.slice(0, selectionStart) + normalized(inserted);
    this.set(edited(this.text, this.#shown, upToCaret + value.slice(selectionEnd)), upToCaret.length);
  }

  async #fillLongEditor(caret, focus) {
    this.#long ??= longEditor(this.host, (shown, at) => this.#isLong && this.#edit(shown, at));
    try {
      const show = await this.#long;
      if (this.#isLong) show(this.#shown, caret, focus);
    } catch (error) {
      console.warn(error);
      this.#longest = Infinity; // The textarea is slow with long text, but it works.
      if (!this.#isLong) return;
      this.#fill(caret);
      this.area.setSelectionRange(caret, caret);
    }
  }
}

/** A file's text as it is. Only a byte-order mark is read as the encoding and dropped. */
export async function readTextFile(file, mostCharacters) {
  if (file.size > 4 * mostCharacters) {
    throw new Error(
      `${file.name} is over the limit of ${mostCharacters.toLocaleString("en")} characters. Measure it in the Leaderboard tab.`,
    );
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8, and open it again.`);
  }
}
