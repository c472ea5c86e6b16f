// Keeps a request's Base64 data out of the editor, the links and the calls to the server. Each attachment is replaced by
// a short placeholder that gives an image's size, which is all that a count needs. `chat/media.py` reads placeholders.

import { keptInTab } from "../../lib/storage.js";
import { imageSize } from "./image-size.js";
import { attachmentsIn } from "./request-text.js";

export const PLACEHOLDER = /<((?:image \d+x\d+|data), [\d.,]+ \w+), #[0-9a-f]{8}>/g;
/** The drafts take most of the tab's storage, so only this many characters of data outlast a reload. */
const MOST_STORED = 900_000;
const DATA_IS_FOLDED = "Base64 data is shown as a placeholder, and stays out of links. Copying the JSON puts it back.";
const DATA_IS_MISSING =
  "This tab has only placeholders for some attachments. Images are still counted by their size. " +
  "To copy the request with its data, paste it again.";

const stored = keptInTab("attachments");
/** @type {Map<string, string>} The data of each placeholder. */
const dataOf = new Map(stored.get() ?? []);
/** The placeholders whose data would outlast a reload. */
let safe = new Set(dataOf.keys());

/**
 * Replaces the Base64 data of a request's attachments by placeholders.
 * @param {string} text
 */
export function folded(text) {
  const found = attachmentsIn(text);
  if (!found.length) return text;
  let [result, done] = ["", 0];
  for (const { start, end, data } of found) {
    const placeholder = placeholderFor(data);
    dataOf.delete(placeholder); // The newest come last, and are the first to be stored.
    dataOf.set(placeholder, text.slice(start, end));
    result += text.slice(done, start) + placeholder;
    done = end;
  }
  let room = MOST_STORED;
  const fitting = [...dataOf].reverse().filter(([, data]) => data.length <= room && (room -= data.length) >= 0);
  safe = new Set(stored.set(fitting.reverse()) ? fitting.map(([placeholder]) => placeholder) : []);
  return result + text.slice(done);
}

/**
 * Puts the data back. A placeholder stays if its data is not in this tab.
 * @param {string} text
 */
export const unfolded = (text) => text.replace(PLACEHOLDER, (placeholder) => dataOf.get(placeholder) ?? placeholder);

/**
 * Counts the placeholders whose data is not in this tab, as after opening a link.
 * @param {string} text
 */
export const missingIn = (text) => (text.match(PLACEHOLDER) ?? []).filter((found) => !dataOf.has(found)).length;

/**
 * Gives a sentence that explains a text's placeholders, or "" if it has none.
 * @param {string} text
 */
export function aboutPlaceholders(text) {
  const found = text.match(PLACEHOLDER);
  if (!found) return "";
  if (missingIn(text)) return DATA_IS_MISSING;
  return (
    DATA_IS_FOLDED +
    (found.every((placeholder) => safe.has(placeholder)) ? "" : " It is too large to outlast a reload.")
  );
}

/** @param {string} data In Base64. */
function placeholderFor(data) {
  let hash = 0x811c9dc5; // FNV-1a
  for (let at = 0; at < data.length; at++) hash = Math.imul(hash ^ data.charCodeAt(at), 0x01000193);
  const size = imageSize(data);
  const kilobytes = Math.ceil((0.75 * data.length) / 1000);
  return `<${size ? `image ${size.join("x")}` : "data"}, ${kilobytes} kB, #${(hash >>> 0).toString(16).padStart(8, "0")}>`;
}
