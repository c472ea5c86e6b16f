// Keeps the drafts over a reload, in the storage of this browser tab.

import { home } from "../lib/history.js";
import { keptInTab } from "../lib/storage.js";
import { Drafts } from "./drafts.js";

/** Browsers allow about five million characters. */
export const WHOLE_HISTORY = 4_000_000;
/** Writing the whole history can take long enough to delay a keystroke, so only this much is stored during typing. */
export const RECENT_HISTORY = 200_000;

const stored = keptInTab("playground");

export function storedDrafts() {
  const saved = stored.get();
  return saved ? new Drafts(saved) : takeEarlierDrafts();
}

/**
 * Stores the present input and up to `characters` of its history. Says whether the present input is safe.
 * @param {Drafts} drafts
 * @param {number} characters
 */
export function storeDrafts(drafts, characters) {
  stored.set(null); // If there is no room, an older draft must not come back as if it were this one.
  return stored.set(drafts.within(characters)) || stored.set(drafts.within(0));
}

/** Earlier releases kept one history for all modes, with each draft either in the list or in an item of its own. */
function takeEarlierDrafts() {
  const key = `tokenloupe drafts 1 ${home}`;
  const read = (/** @type {string} */ name) => JSON.parse(sessionStorage.getItem(name) ?? "");
  try {
    const { at, versions } = read(key);
    const whole = versions.map((/** @type {any} */ { item, draft = read(item), ...version }) => ({
      ...version,
      draft: { ...draft, others: [], series: null },
    }));
    const drafts = Drafts.fromWhole({ at, versions: whole });
    for (const name of Object.keys(sessionStorage)) {
      if (name === key || name.startsWith(`${key} `)) sessionStorage.removeItem(name);
    }
    storeDrafts(drafts, WHOLE_HISTORY);
    return drafts;
  } catch {
    return null; // Nothing is stored, or this frame has no storage.
  }
}
