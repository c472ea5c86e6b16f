// What a token's box must allow for in different scripts, and in different browsers.

import { h } from "../lib/dom.js";

const CURSIVE_SCRIPTS = "[\\p{scx=Arabic}\\p{sc=Syriac}\\p{sc=Nko}\\p{sc=Mongolian}\\p{sc=Adlam}]";
const CURSIVE_LETTER = `(?=\\p{L})${CURSIVE_SCRIPTS}`;
const CURSIVE = new RegExp(CURSIVE_LETTER, "u");
const STARTS_CURSIVE = new RegExp(`^${CURSIVE_LETTER}`, "u");
const ENDS_CURSIVE = new RegExp(`(${CURSIVE_LETTER})\\p{M}*$`, "u");
// These Arabic and Syriac letters never connect to the letter after them. JavaScript's regexes lack this property.
const NEVER_CONNECTS_ONWARD = new RegExp(
  "[\u0621-\u0625\u0627\u0629\u062f-\u0632\u0648\u0671-\u0677\u0688-\u0699\u06c0\u06c3-\u06cb\u06cd\u06cf\u06d2\u06d3" +
    "\u06d5\u06ee\u06ef\u0710\u0715-\u0719\u071e\u0728\u072a\u072c\u072f\u074d\u0759-\u075b\u076b\u076c\u0771\u0773" +
    "\u0774\u0778\u0779]",
);
const HAMZA = "\u0621";
const JOINER = "\u200d";
// The scripts of India, Thailand, Laos, Tibet, Myanmar, Ethiopia and Cambodia.
const TALL = /[\u0900-\u109f\u1200-\u139f\u1780-\u17ff]/;
const COLUMNS_IN_A_NARROW_PANE = 28;

/** @type {(text: string) => boolean} Whether the text's letters connect, so that nothing may stand between them. */
export const isCursive = (text) => CURSIVE.test(text);

/** @type {(text: string) => boolean} Whether the text's script is intricate, or has marks above and below the line. */
export const isTall = (text) => TALL.test(text);

/** @type {(before: string, after: string) => boolean} Whether two texts meet inside a word of a cursive script. */
export const meetInCursiveWord = (before, after) => STARTS_CURSIVE.test(after) && ENDS_CURSIVE.test(before);

/**
 * Whether a box is narrow enough, so that it can be kept from wrapping.
 * @param {string} text
 */
export function fitsOnALine(text) {
  // A tab and the name of an invisible character take about four columns, and a Chinese character takes two.
  const columns = text.replace(/(?!\n)\p{C}/gu, "....").replace(/[^\n -\u052f]/gu, "..");
  return columns.length <= COLUMNS_IN_A_NARROW_PANE;
}

/**
 * Returns what a cursive text needs to keep its shape in a box of its own. WebKit shapes each box alone, so there the
 * text gets an invisible joiner on each side where it connects to its neighbour.
 * @param {string} before
 * @param {string} text
 * @param {string} after
 * @returns {[string, string]} What goes before the text, and what goes after it.
 */
export function joiners(before, text, after) {
  if (joinsAcrossBoxes()) return ["", ""];
  return [connect(before, text) ? JOINER : "", connect(text, after) ? JOINER : ""];
}

/** @type {(before: string, after: string) => boolean} */
function connect(before, after) {
  const last = before.match(ENDS_CURSIVE)?.[1];
  return !!last && !NEVER_CONNECTS_ONWARD.test(last) && STARTS_CURSIVE.test(after) && !after.startsWith(HAMZA);
}

/** @type {boolean | undefined} */
let browserJoins;

/** Measures a word whole and letter by letter. Letters that do not connect take much wider shapes. */
function joinsAcrossBoxes() {
  if (browserJoins !== undefined) return browserJoins;
  const letters = [..."سسسس"];
  const samples = [letters.join(""), letters.map((letter) => h("span", {}, letter))].map((content) =>
    h("div", { style: "position: fixed; font: 40px sans-serif" }, content),
  );
  document.body.append(...samples);
  browserJoins = samples[1].offsetWidth < 1.1 * samples[0].offsetWidth;
  for (const sample of samples) sample.remove();
  return browserJoins;
}
