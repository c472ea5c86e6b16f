// A picker takes a moment to find what was typed. A run must wait for that, or it would use the choice before it.

import { failure } from "./fixes.js";

/** @type {Set<Promise<void>>} */
const pending = new Set();
/** @type {{field: HTMLElement, typed: string} | null} What the user's latest click or key left unchosen. */
let unchosen = null;
for (const type of ["pointerdown", "keydown"]) globalThis.addEventListener?.(type, () => (unchosen = null), true);

/**
 * Notes that Enter was pressed in a picker whose search has not answered yet.
 * @returns {() => void} Call this once the pick is made or given up.
 */
export function beginPick() {
  let end = () => {};
  /** @type {Promise<void>} */
  const pick = new Promise((resolve) => (end = resolve));
  pending.add(pick);
  pick.then(() => pending.delete(pick));
  return end;
}

/**
 * Notes that a picker has not taken what was typed into it.
 * @param {HTMLElement} field
 * @param {string} typed
 */
export function noteUnchosen(field, typed) {
  unchosen = { field, typed };
}

/**
 * Waits for every pick that is under way. Fails if a picker on the button's card has just dropped what was typed.
 * @param {HTMLElement} button
 */
export async function picksMade(button) {
  await Promise.all(pending);
  if (unchosen && button.closest(".card")?.contains(unchosen.field)) {
    const error = `“${unchosen.typed}” was typed but not chosen, so nothing was started. Choose it from the list first.`;
    throw failure({ error, retry: false });
  }
}
