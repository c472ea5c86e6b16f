// What the inspector shows: first why the word was cut as it was, then the steps before that, and the raw facts.

import { definitions, h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { chip, marked } from "../lib/marks.js";

/**
 * The shapes of views/inspection.py.
 * @typedef {{pieces: string[], note: string, changed: number | null}} Step
 * @typedef {object} Word
 * @property {string} text
 * @property {string[]} pieces
 * @property {boolean[]} own Which of its tokens were clicked.
 * @property {Step[]} steps
 * @property {Step[]} merges For a word that was found whole, what merging would have done.
 * @property {boolean} replayed
 * @property {string[]} kinds
 * @typedef {{input: string[], normalized: string, words: Word[]}} Replay
 * @typedef {{id: number, piece: string, kind: string, bytes: string}} Token
 * @typedef {{algorithm: string, tokens: Token[], characters: string[][], replay: Replay | null}} Inspection
 */

/** @type {Record<string, string>} */
const RULES = {
  BPE: "BPE merges neighbours, in the order that it learned them, until no pair can merge.",
  WordPiece: "WordPiece takes the longest entry that the word starts with, then does the same with the rest.",
  Unigram: "Of all the ways to cut the word, Unigram takes the one whose entries score highest together.",
};

/**
 * @param {Inspection} inspection
 * @param {string} whyNoReplay
 */
export function explanation({ algorithm, tokens, characters, replay }, whyNoReplay) {
  const words = replay?.words.filter((word) => word.steps.length) ?? [];
  const code = (/** @type {string | number} */ text) => h("code", {}, text);
  return h(
    "div.columns",
    {},
    h("div.stack", {}, words.length ? words.map((word) => story(word, algorithm)) : h("p.lead", {}, whyNoReplay)),
    h(
      "div.stack",
      {},
      replay && pipeline(replay),
      table(
        ["Id", "Token", "Kind", "Bytes"],
        tokens.map(({ id, piece, kind, bytes }) => [code(id), chip(piece, kind), kind, code(bytes)]),
      ),
      table(
        ["Character", "Code point", "Unicode name"],
        characters.map(([character, point, name]) => [chip(character), code(point), name]),
      ),
    ),
  );
}

/**
 * @param {Word} word
 * @param {string} algorithm
 */
function story({ text, pieces, kinds, own, steps, merges, replayed }, algorithm) {
  const outcome = h(
    "div.pieces.outcome",
    { dir: "auto" },
    chip(text.slice(0, 80), "faded"),
    h("span.hint", { dir: "ltr" }, `is ${counted(pieces.length, "token")}`),
    pieces.slice(0, 80).map((piece, at) => chip(piece, own[at] ? `${kinds[at]}.own` : kinds[at])),
  );
  if (steps.length === 1 || !replayed) {
    const fold = h("details", {}, h("summary", {}, "Show the merges that build it"), h("div.stack", {}, walk(merges)));
    return [h("p.lead", {}, steps[0].note), outcome, merges.length > 1 && fold];
  }
  const rule = Object.keys(RULES).find((name) => algorithm.includes(name));
  return [h("p.lead", {}, rule && RULES[rule]), outcome, walk(steps)];
}

/**
 * Every step is listed, and a slider walks through them.
 * @param {Step[]} steps
 */
function walk(steps) {
  const row = (/** @type {Step} */ { pieces, note, changed }) =>
    h(
      "li",
      {},
      h(
        "div.pieces",
        { dir: "auto" },
        pieces.map((piece, at) => chip(piece, at === changed ? "made" : "text")),
      ),
      h("p.hint", {}, note),
    );
  const list = h("ol.steps.scrolls", { tabindex: 0, "aria-label": "Steps" }, steps.map(row));
  const position = h("span.hint", {}, counted(steps.length, "step"));
  const oninput = () => {
    [...list.children].forEach((item, at) => (item.hidden = at > +slider.value));
    position.textContent = `step ${+slider.value + 1} of ${steps.length}`;
    list.scrollTop = list.scrollHeight;
  };
  const last = steps.length - 1;
  const slider = h("input.grow", { type: "range", min: 0, max: last, value: last, "aria-label": "Step", oninput });
  return [steps.length > 2 && h("div.row", {}, slider, position), list];
}

/** @param {Replay} replay */
function pipeline({ input: [before, segment, after], normalized, words }) {
  const stretch = (/** @type {unknown} */ text) => h("span.mono.markers.stretch", { dir: "auto" }, text);
  const piece = (/** @type {string} */ text, /** @type {boolean} */ isOwn) => chip(text, isOwn ? "text" : "faded");
  const wordChips = words.map(({ text, own }) => piece(text, own.includes(true)));
  const tokenChips = words.map(({ pieces, own }) => pieces.map((text, at) => piece(text, own[at])));
  const isUnchanged = normalized === before + segment + after;
  const stages = {
    Input: stretch([marked(before), h("mark", {}, marked(segment)), marked(after)]),
    Normalized: isUnchanged ? h("span.hint", {}, "unchanged") : stretch(marked(normalized)),
    Words: h("div.pieces", { dir: "auto" }, wordChips),
    Tokens: h("div.pieces", { dir: "auto" }, tokenChips),
  };
  return h("dl.facts.panel.pipeline", {}, definitions(Object.entries(stages)));
}

/**
 * @param {string[]} heads
 * @param {unknown[][]} rows
 */
function table(heads, rows) {
  const row = (/** @type {string} */ tag, /** @type {unknown[]} */ cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(tag, {}, cell)),
    );
  const body = rows.map((cells) => row("td", cells));
  return rows.length > 0 && h("div.scrolls", {}, h("table", {}, row("th", heads), body));
}
