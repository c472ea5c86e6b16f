// Keeps the drafts over a reload. Session storage belongs to one browser tab, ends with it, and reaches no server.

import { home } from "../lib/history.js";
import { Drafts } from "./drafts.js";

const KEY = `tokenloupe drafts 1 ${home}`;
const MOST_CHARACTERS = 4_000_000; // Browsers allow about five million.

/** @type {Map<string, import("./drafts.js").Draft>} By version. Each is an item, so typing rewrites only its own. */
const stored = new Map();

/** @param {string} key */
const read = (key) => JSON.parse(sessionStorage.getItem(key) ?? "");

export function storedDrafts() {
  try {
    const { at, ids } = read(KEY);
    const versions = ids.map((/** @type {string} */ id) => read(`${KEY} ${id}`));
    for (const { id, draft } of versions) stored.set(id, draft);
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
  for (const [id, draft] of stored) {
    if (versions.some((version) => version.id === id && version.draft === draft)) continue;
    sessionStorage.removeItem(`${KEY} ${id}`);
    stored.delete(id);
  }
  for (const version of versions.filter(({ id }) => !stored.has(id))) {
    sessionStorage.setItem(`${KEY} ${version.id}`, JSON.stringify(version));
    stored.set(version.id, version.draft);
  }
  sessionStorage.setItem(KEY, JSON.stringify({ at, ids: versions.map(({ id }) => id) }));
}
