// The input of every mode, with a history for each, so that Undo in one mode never takes back work in another.
// Typing changes a history's present version. Whatever replaces the input starts a new version, which can be undone.

/**
 * All that the input area holds, in every mode.
 * @typedef {object} Draft
 * @property {Mode} mode
 * @property {string} text
 * @property {string[]} others The texts that are compared with `text`.
 * @property {import("./shown-input.js").Series | null} series What the compared texts are, if they have names.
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

/** @typedef {"text" | "chat" | "ids"} Mode */
/** @typedef {import("./chat/editor.js").Chat} Chat */

/** @typedef {{id: string, draft: Partial<Draft>, isEdited?: boolean}} Version Its draft has one mode's fields. */
/** @typedef {{at: number, versions: Version[]}} History */
/** @typedef {{mode: Mode, idsAreOlder: boolean, histories: Record<Mode, History>}} Saved */

/** @type {Record<Mode, (keyof Draft)[]>} */
const FIELDS = {
  text: ["text", "others", "series", "pair", "add_special", "plain_special", "max_length", "truncation"],
  chat: ["chat", "chatMaxLength", "chatTruncation"],
  ids: ["ids", "idsFrom"],
};
const MODES = /** @type {Mode[]} */ (Object.keys(FIELDS));
const MOST_VERSIONS = 50;

const newId = () => Math.random().toString(36).slice(2);

/** @type {(mode: Mode, draft: Partial<Draft>) => Partial<Draft>} */
const fieldsOf = (mode, draft) =>
  Object.fromEntries(FIELDS[mode].filter((name) => name in draft).map((name) => [name, draft[name]]));

/** @type {(make: (mode: Mode) => History) => Saved["histories"]} */
const forEachMode = (make) => ({ text: make("text"), chat: make("chat"), ids: make("ids") });

/**
 * Counts the characters of all the strings in a value.
 * @param {unknown} value
 * @returns {number}
 */
function sizeOf(value) {
  if (typeof value === "string") return value.length;
  return Object.values(value ?? {}).reduce((size, part) => size + sizeOf(part), 0);
}

/**
 * Tells whether two values of JSON are equal, without the cost of writing a long text out.
 * @param {any} one
 * @param {any} other
 * @returns {boolean}
 */
export function isSame(one, other) {
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return one === other;
  return Object.keys({ ...one, ...other }).every((key) => isSame(one[key], other[key]));
}

export class Drafts {
  #mode;
  #idsAreOlder;
  #histories;

  /** @param {Saved} saved */
  constructor({ mode, idsAreOlder, histories }) {
    this.#mode = mode;
    this.#idsAreOlder = idsAreOlder;
    this.#histories = histories;
  }

  /** @param {Draft} draft */
  static startingWith(draft) {
    return Drafts.fromWhole({ at: 0, versions: [{ id: newId(), draft }] });
  }

  /**
   * Splits a history of whole drafts into one for each mode, without the versions that change nothing in that mode.
   * @param {{at: number, versions: (Version & {draft: Draft})[]}} whole
   */
  static fromWhole({ at, versions }) {
    const histories = forEachMode((mode) => {
      const all = versions.map((version) => ({ ...version, draft: fieldsOf(mode, version.draft) }));
      const repeats = (/** @type {number} */ index) =>
        isSame(all[index].draft, all[at].draft) || isSame(all[index].draft, all[index - 1]?.draft);
      const kept = all.filter((_, index) => index === at || !repeats(index));
      return { at: kept.indexOf(all[at]), versions: kept };
    });
    return new Drafts({ ...versions[at].draft, histories });
  }

  get present() {
    const fields = MODES.map((mode) => this.#version(mode).draft);
    return /** @type {Draft} */ (Object.assign({ mode: this.#mode, idsAreOlder: this.#idsAreOlder }, ...fields));
  }

  /** Names the present version of the mode that is shown, for `returnTo`. */
  get id() {
    return this.#version(this.#mode).id;
  }

  /** @param {Partial<Draft>} changes */
  edit(changes) {
    this.#change(changes, (draft, { at, versions }) => Object.assign(versions[at], { draft, isEdited: true }));
  }

  /**
   * Takes an editor's own undo or redo. If that leads to a neighbouring version, it is a step there, so both survive.
   * @param {Partial<Draft>} changes
   */
  retrace(changes) {
    const { at, versions } = this.#histories[this.#mode];
    const draft = fieldsOf(this.#mode, { ...this.present, ...changes });
    for (const step of /** @type {const} */ ([-1, 1])) {
      if (isSame(draft, versions[at + step]?.draft)) return this.step(step);
    }
    this.edit(changes);
  }

  /**
   * Starts a new version in each mode that changes. The versions that were undone are kept, further back.
   * @param {Partial<Draft>} changes
   * @param {boolean} [isEdited] Whether the new version is the user's own work.
   */
  replace(changes, isEdited) {
    this.#change(changes, (draft, history) => {
      const { versions } = history;
      const [replaced] = versions.splice(history.at, 1);
      if (versions.length + 2 > MOST_VERSIONS) {
        // An example or a file can be opened again, so what was typed goes last.
        const unedited = versions.findIndex((version) => !version.isEdited);
        versions.splice(Math.max(unedited, 0), 1);
      }
      history.at = versions.push(replaced, { id: newId(), draft, isEdited }) - 1;
    });
  }

  /** @param {-1 | 1} step Undo or redo, in the mode that is shown. */
  canStep(step) {
    const { at, versions } = this.#histories[this.#mode];
    return at + step in versions;
  }

  /** @param {-1 | 1} step */
  step(step) {
    if (!this.canStep(step)) return;
    this.#histories[this.#mode].at += step;
    this.#idsAreOlder = this.#mode !== "ids";
  }

  /**
   * Shows that version of that mode, and says whether it is still here.
   * @param {{mode: Mode, version: string}} place
   */
  returnTo({ mode, version }) {
    const at = this.#histories[mode].versions.findIndex(({ id }) => id === version);
    if (at < 0) return false;
    this.#mode = mode;
    this.#histories[mode].at = at;
    return true;
  }

  /**
   * Gives each mode's present version, and as many of the others as fit, the nearest first.
   * @param {number} characters
   * @returns {Saved}
   */
  within(characters) {
    const nearestFirst = Object.values(this.#histories)
      .flatMap(({ at, versions }) => versions.map((version, index) => ({ version, distance: Math.abs(index - at) })))
      .sort((one, other) => one.distance - other.distance);
    const kept = new Set();
    for (const { version, distance } of nearestFirst) {
      if (distance && sizeOf(version.draft) > characters) continue;
      characters -= sizeOf(version.draft);
      kept.add(version);
    }
    const histories = forEachMode((mode) => {
      const versions = this.#histories[mode].versions.filter((version) => kept.has(version));
      return { at: versions.indexOf(this.#version(mode)), versions };
    });
    return { mode: this.#mode, idsAreOlder: this.#idsAreOlder, histories };
  }

  /** @param {Mode} mode */
  #version(mode) {
    const { at, versions } = this.#histories[mode];
    return versions[at];
  }

  /**
   * @param {Partial<Draft>} changes
   * @param {(draft: Partial<Draft>, history: History) => void} apply Is called for each mode whose fields change.
   */
  #change(changes, apply) {
    this.#mode = changes.mode ?? this.#mode;
    this.#idsAreOlder = changes.idsAreOlder ?? this.#idsAreOlder;
    for (const mode of MODES) {
      const before = this.#version(mode).draft;
      const draft = { ...before, ...fieldsOf(mode, changes) };
      if (!isSame(draft, before)) apply(draft, this.#histories[mode]);
    }
  }
}
