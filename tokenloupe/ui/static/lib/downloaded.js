// Loading a catalog tokenizer downloads it, which changes what the pickers and the table of models should say.

import { tokenizers } from "./library.js";

/** @type {Set<string>} */
const announced = new Set();

/**
 * Tells every list and picker, if loading this tokenizer has downloaded it.
 * @param {string} name
 */
export async function noteLoaded(name) {
  if (announced.has(name)) return;
  announced.add(name);
  try {
    const isNew = (/** @type {{name: string, at_hand: boolean}} */ each) => each.name === name && !each.at_hand;
    if ((await tokenizers.get()).some(isNew)) await tokenizers.reload();
  } catch {
    announced.delete(name);
  }
}
