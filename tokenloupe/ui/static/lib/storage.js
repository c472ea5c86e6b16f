// What the browser keeps over a reload. Where its storage is blocked or full, the page works without.

import { address } from "./server.js";

/**
 * A place for one value that JSON can hold. `get` gives null if there is none, and `set` says whether it worked.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} name
 * @param {string} kind
 */
function storedValue(storage, name, kind) {
  const key = `${name} ${address("")} ${kind}`; // Several apps may share an origin.
  return {
    get() {
      try {
        return JSON.parse(window[storage].getItem(key) ?? "null");
      } catch {
        return null;
      }
    },
    set(/** @type {unknown} */ value) {
      try {
        window[storage].setItem(key, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}

/** What the user has typed into a part of the page. It ends with the browser tab, and reaches no server. */
export const keptInTab = (/** @type {string} */ kind) => storedValue("sessionStorage", "tokenloupeForm", kind);

/** The last run of a kind, as {job, hasEnded, form}, so that a reload or another tab finds it again. */
export const lastRun = (/** @type {string} */ kind) => storedValue("localStorage", "tokenloupeRun", kind);
