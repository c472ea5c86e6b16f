// The versions of the input. Typing changes the present one. Whatever replaces it starts a new one, and can be undone.

/**
 * All that the input area holds, in every mode.
 * @typedef {object} Draft
 * @property {"text" | "chat" | "ids"} mode
 * @property {string} text
 * @property {Chat} chat
 * @property {string} ids
 * @property {string} idsFrom The tokenizer that made `ids` from the text or chat, or "" if they are the user's own.
 * @property {boolean} idsAreOlder Whether the text or chat has changed since `ids` did.
 * @property {string | null} pair
 * @property {boolean} add_special
 * @property {boolean} plain_special
 * @property {number | null} max_length The text's.
 * @property {string} truncation
 * @property {number | null} [chatMaxLength] The chat has its own, so that neither is cut by what was set for the other.
 * @property {string} [chatTruncation]
 */

/** @typedef {import("./chat/editor.js").Chat} Chat */

/** @typedef {{id: string, draft: Draft, isEdited?: boolean}} Version */

/** @typedef {{at: number, versions: Version[]}} Saved */

const MOST_VERSIONS = 50;

/** @param {Draft} draft */
const sizeOf = ({ text, chat, ids, pair }) => text.length + chat.text.length + ids.length + (pair?.length ?? 0);

/** @param {Draft} draft */
const newVersion = (draft) => ({ id: Math.random().toString(36).slice(2), draft });

export class Drafts {
  #versions;
  #at;

  /** @param {Saved} saved */
  constructor({ at, versions }) {
    this.#versions = versions;
    this.#at = at;
  }

  /** @param {Draft} draft */
  static startingWith(draft) {
    return new Drafts({ at: 0, versions: [newVersion(draft)] });
  }

  get present() {
    return this.#versions[this.#at].draft;
  }

  /** Names the present version, for `returnTo`. */
  get id() {
    return this.#versions[this.#at].id;
  }

  /** @param {Partial<Draft>} changes */
  edit(changes) {
    Object.assign(this.#versions[this.#at], { draft: { ...this.present, ...changes }, isEdited: true });
  }

  /**
   * Starts a new version, unless nothing would change. The versions that were undone are kept, further back.
   * @param {Partial<Draft>} changes
   */
  replace(changes) {
    const draft = { ...this.present, ...changes };
    const isSame = (/** @type {keyof Draft} */ name) =>
      name === "chat"
        ? JSON.stringify(draft.chat) === JSON.stringify(this.present.chat)
        : draft[name] === this.present[name];
    if (/** @type {(keyof Draft)[]} */ (Object.keys(changes)).every(isSame)) return;
    const [replaced] = this.#versions.splice(this.#at, 1);
    if (this.#versions.length + 2 > MOST_VERSIONS) {
      // An example or a file can be opened again, so what was typed goes last.
      const unedited = this.#versions.findIndex((version) => !version.isEdited);
      this.#versions.splice(Math.max(unedited, 0), 1);
    }
    this.#versions.push(replaced, newVersion(draft));
    this.#at = this.#versions.length - 1;
  }

  /** @param {-1 | 1} step Undo or redo. */
  canStep(step) {
    return this.#at + step in this.#versions;
  }

  /** @param {-1 | 1} step */
  step(step) {
    if (this.canStep(step)) this.#at += step;
  }

  /**
   * Says whether that version is still here.
   * @param {string} id
   */
  returnTo(id) {
    const at = this.#versions.findIndex((version) => version.id === id);
    if (at >= 0) this.#at = at;
    return at >= 0;
  }

  /**
   * The present version, and of the others, nearest first, those that fit.
   * @param {number} characters
   * @returns {Saved}
   */
  within(characters) {
    const present = this.#versions[this.#at];
    const distance = (/** @type {Version} */ version) => Math.abs(this.#versions.indexOf(version) - this.#at);
    const kept = new Set();
    for (const version of [...this.#versions].sort((one, other) => distance(one) - distance(other))) {
      if (version !== present && sizeOf(version.draft) > characters) continue;
      characters -= sizeOf(version.draft);
      kept.add(version);
    }
    const versions = this.#versions.filter((version) => kept.has(version));
    return { at: versions.indexOf(present), versions };
  }
}
