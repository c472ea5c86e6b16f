// Keeps the drafts over a reload. Session storage belongs to one browser tab, ends with it, and reaches no server.
//
// Each draft is an item of its own, so typing rewrites only one. The item `KEY` lists the versions and names their
// items. A name never stands for another draft, so it does no harm if another page of this tab stores its own too.

import { home } from "../lib/history.js";
import { Drafts } from "./drafts.js";

/** @typedef {import("./drafts.js").Draft} Draft */

const KEY = `tokenloupe drafts 1 ${home}`;
const MOST_CHARACTERS = 4_000_000; // Browsers allow about five million.

/** @type {WeakMap<Draft, string>} */
const itemNames = new WeakMap();

/** @param {string} name */
const read = (name) => JSON.parse(sessionStorage.getItem(name) ?? "");

export function storedDrafts() {
  try {
    const { at, versions } = read(KEY);
    for (const version of versions) {
      // Earlier releases stored the draft in the list itself.
      if (version.item) itemNames.set((version.draft = read(version.item)), version.item);
    }
    return new Drafts({ at, versions });
  } catch {
    return null; // Nothing is stored, or this frame has no storage.
  }
}

/**
 * Says whether the present draft is safe.
 * @param {Drafts} drafts
 */
export function storeDrafts(drafts) {
  for (const characters of [MOST_CHARACTERS, 0]) {
    try {
      write(drafts.within(characters));
      return true;
    } catch {
      continue;
    }
  }
  return false;
}

/** @param {import("./drafts.js").Saved} saved */
function write({ at, versions }) {
  sessionStorage.removeItem(KEY); // An older draft must not come back as if it were this one.
  const wanted = new Map(versions.map(({ draft }) => [itemName(draft), draft]));
  const present = Object.keys(sessionStorage).filter((name) => name.startsWith(`${KEY} `));
  for (const name of present) if (!wanted.has(name)) sessionStorage.removeItem(name);
  for (const [name, draft] of wanted) if (!present.includes(name)) sessionStorage.setItem(name, JSON.stringify(draft));
  const listed = versions.map(({ id, isEdited, draft }) => ({ id, isEdited, item: itemName(draft) }));
  sessionStorage.setItem(KEY, JSON.stringify({ at, versions: listed }));
}

/** @param {Draft} draft */
function itemName(draft) {
  const name = itemNames.get(draft) ?? `${KEY} ${Math.random().toString(36).slice(2)}`;
  itemNames.set(draft, name);
  return name;
}
