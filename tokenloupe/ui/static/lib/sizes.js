// Numbers of tokens, as people write them.

const WHOLE = /^(\d{1,3}([\s,._']\d{3})+|\d+)$/;
const SHORT = /^(\d+(?:\.\d{1,3})?)\s*([km])$/;

/**
 * The number of tokens in "8192", "8,192", "128k" or "1.5M", or null for anything else.
 * @param {unknown} typed
 */
export function tokenCount(typed) {
  const text = `${typed}`.trim().toLowerCase();
  const [, number, unit] = SHORT.exec(text) ?? [];
  const size = WHOLE.test(text) ? +text.replace(/\D/g, "") : Math.round(+number * (unit === "k" ? 1e3 : 1e6));
  return size > 0 && Number.isSafeInteger(size) ? size : null;
}

/**
 * Turns a "4k" that is typed or pasted into a number field into 4000. The browser would drop the letter, and leave 4.
 * @param {InputEvent} event A `beforeinput` event.
 */
export function expandThousands(event) {
  const [field, typed] = [/** @type {HTMLInputElement} */ (event.target), event.data?.trim() ?? ""];
  if (field.type !== "number" || !/[km]$/i.test(typed)) return;
  event.preventDefault();
  const size = tokenCount(typed.length === 1 ? field.value + typed : typed);
  if (!size) return;
  field.valueAsNumber = size;
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
}
