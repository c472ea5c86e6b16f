// The sheet that "Save as a picture" draws: a copy of the panes without their controls, laid out for a slide.

import { h } from "../lib/dom.js";

/** A text is copied whole up to this height, in pixels. Of a longer one, only the part in view is copied. */
const TALLEST_TEXT = 900;
/** The sheet's width with one, two, three and four tokenizers. Less width makes the letters larger on a slide. */
const WIDTHS = [760, 1000, 1240, 1400];
const CONTROLS = ".tools, .close, .editor, .inspector, .fixes, .multi-picker, .legend > .grow, .text-card button";

/**
 * @param {HTMLElement} playground The element whose classes the panes' styles depend on.
 * @param {HTMLElement[]} shown The parts of the page to copy.
 * @returns {{sheet: HTMLElement, width: number}}
 */
export function sheetOf(playground, shown) {
  const columns = playground.querySelector(".panes")?.childElementCount || 1;
  const footer = h("p.hint.made-with", {}, "Counted with tokenloupe");
  const content = h("div.picture", { style: `--columns: ${columns}` }, shown.map(copyOf), footer);
  content.classList.add(...playground.classList);
  // The rows of ids are cut off at three lines, which on a slide would look like all of the ids.
  const strips = shown.flatMap((part) => [...part.querySelectorAll(".strip")]);
  content.classList.toggle("without-ids", strips.some(overflows));
  const { fontFamily } = getComputedStyle(playground);
  const app = h("div.loupe", { style: `--font: ${fontFamily}; font-family: var(--font)` }, content);
  return { sheet: h(playground.closest(".dark") ? "div.dark" : "div", {}, app), width: WIDTHS[columns - 1] };
}

/** @param {Element} element */
const overflows = (element) => element.scrollHeight > element.clientHeight + 2;

/**
 * Copies a node, but for its controls and what is hidden. A field becomes its text.
 * @param {Node} node
 * @returns {Node[]}
 */
function copyOf(node) {
  if (!(node instanceof HTMLElement)) return [node.cloneNode(true)];
  const isAction = node.matches("button.quiet:not(tbody *), .notice button, .languages button");
  if (node.hidden || isAction || node.matches(CONTROLS)) return [];
  if (node.matches(".picker")) return [h("h2.model", {}, node.querySelector("input")?.value)];
  // What follows the credit is a link or a button.
  if (node.matches(":has(> [data-credit])")) return [h("p.hint", {}, node.querySelector("[data-credit]")?.textContent)];
  if (node.matches(".flow")) return copyOfTokens(node);
  const copy = /** @type {HTMLElement} */ (node.cloneNode());
  copy.append(...[...node.childNodes].flatMap(copyOf));
  return [copy];
}

/**
 * Copies a pane's tokens. If only some of them are copied, a note says so.
 * @param {HTMLElement} flow
 */
function copyOfTokens(flow) {
  const copy = /** @type {HTMLElement} */ (flow.cloneNode());
  copy.removeAttribute("style");
  // A long text has empty spacers in place of the blocks that are out of view.
  const isAllDrawn = [...flow.children].every((child) => child.matches(".block") || !child.clientHeight);
  const isWhole = isAllDrawn && flow.scrollHeight <= TALLEST_TEXT;
  const view = flow.getBoundingClientRect();
  const isInView = (/** @type {Element} */ segment) => {
    const { top, bottom } = segment.getBoundingClientRect();
    return bottom > view.top && top < view.bottom;
  };
  for (const block of flow.querySelectorAll(".block")) {
    const segments = [...block.querySelectorAll(":scope > span")].filter((segment) => isWhole || isInView(segment));
    const copies = segments.map((segment) => [segment.cloneNode(true), h("wbr")]);
    if (copies.length) copy.append(h("div.block", { dir: "auto" }, copies));
  }
  for (const segment of copy.querySelectorAll(".lit, .inspected")) segment.classList.remove("lit", "inspected");
  if (isWhole || flow.matches(".strip")) return [copy];
  return [copy, h("p.hint.excerpt", {}, "This is only part of the text. The count is for all of it.")];
}
