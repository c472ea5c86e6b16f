// A refusal that names other tokenizers gets a button for each, since trying again would change nothing.

import { h } from "../lib/dom.js";
import { tokenizers } from "../lib/library.js";

const SUGGESTED = /(?:such as|Did you mean) (.+?)[.?](?: |$)/;

/**
 * Puts the buttons in place of the Retry of the failure that `line` shows.
 * @param {HTMLElement} line
 * @param {Error & {status?: number}} error
 * @param {(name: string) => void} onUse
 */
export async function offerSuggestions(line, { message, status }, onUse) {
  if (status !== 400 && status !== 404) return;
  const retry = line.querySelector(".retry");
  /** @type {{name: string, models: string[]}[]} */
  const listed = await tokenizers.get().catch(() => []);
  const known = new Set(listed.flatMap(({ name, models }) => [name, ...models]).map((name) => name.toLowerCase()));
  const names = (message.match(SUGGESTED)?.[1].split(/,? or |, /) ?? []).filter((name) =>
    known.has(name.toLowerCase()),
  );
  const buttons = names.map((name) => h("button", { onclick: () => onUse(name) }, `Use ${name}`));
  if (buttons.length) retry?.replaceWith(h("span.row.suggestions", {}, buttons));
}
