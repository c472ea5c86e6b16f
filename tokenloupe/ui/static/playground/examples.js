// The example texts. Those that teach something have a caption, which stays while the text is unchanged.

import { fill, h, say } from "../lib/dom.js";
import { settings } from "../lib/server.js";
import { looksLikeRequest } from "./chat/editor.js";
import { CHAT_EXAMPLES } from "./chat/examples.js";

/** @typedef {{name: string, text: string, caption?: string}} Example */

/** @type {Example[]} */
const LESSONS = [
  {
    name: "Strawberry",
    text: "How many r's are in strawberry?\nStrawberry\ns t r a w b e r r y",
    caption: "A model is given tokens, not letters, so it never sees the three r's unless the word is spelled out.",
  },
  {
    name: "Trailing space",
    text: "The capital of France is Paris.\nThe capital of France is ",
    caption:
      "A space belongs to the next word. At the end of a prompt it stands alone, where a model has rarely seen it.",
  },
  {
    name: "Digit groups",
    text: "123\n1234\n1234567\n1,234,567",
    caption: "Some tokenizers take digits one by one, others in threes from the left, which are not the thousands.",
  },
];

/** @type {Example[]} */
const [first, ...scripts] = Object.entries(settings.examples).map(([name, text]) => ({ name, text }));

const ON_A_REQUEST =
  "This looks like a request, and is counted as plain JSON. To count the prompt that a model gets, paste it under Chat.";
/** A longer text is not searched at each keystroke. */
const LONGEST_REQUEST = 500_000;

export const FIRST_TEXT = first.text;

/**
 * @param {{examples: HTMLElement, chatExamples: HTMLElement}} hosts
 * @param {(changes: Partial<import("./drafts.js").Draft>, tokenizer?: string) => void} onChoose
 */
export function drawExamples({ examples, chatExamples }, onChoose) {
  fill(
    examples,
    h("span.hint", {}, "Try"),
    [first, ...LESSONS, ...scripts].map(({ name, text }) =>
      h("button", { onclick: () => onChoose({ mode: "text", text }) }, name),
    ),
  );
  fill(
    chatExamples,
    h("span.hint", {}, "Try"),
    CHAT_EXAMPLES.map(({ name, chat, tokenizer }) =>
      h("button", { onclick: () => onChoose({ chat, chatMaxLength: null }, tokenizer) }, name),
    ),
  );
}

/**
 * @param {HTMLElement} line
 * @param {import("./shown-input.js").Input} input
 */
export function showCaption(line, { mode, text }) {
  if (mode) return say(line, CHAT_EXAMPLES.find(({ chat }) => chat.text === text)?.caption);
  const isRequest = text.length <= LONGEST_REQUEST && looksLikeRequest(text);
  say(line, isRequest ? ON_A_REQUEST : LESSONS.find((lesson) => lesson.text === text)?.caption);
}
