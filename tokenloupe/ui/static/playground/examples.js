// The example texts. Those that teach something have a caption, which stays while the text is unchanged.

import { fill, h } from "../lib/dom.js";
import { settings } from "../lib/server.js";
import { looksLikeRequest } from "./chat/editor.js";
import { CHAT_EXAMPLES } from "./chat/examples.js";
import { withTexts } from "./shown-input.js";

/** @typedef {import("./drafts.js").Draft} Draft */

/**
 * @typedef {object} Example
 * @property {string} name
 * @property {string[]} [texts]
 * @property {string[]} [labels] The names of the texts.
 * @property {"formats" | "languages"} [compares] The texts come from the server, as for the button of that name.
 * @property {string} [caption]
 */

const ORDERS = [
  { id: 101, item: "Green tea", price: 4.5, in_stock: true },
  { id: 102, item: "Rye bread", price: 3.25, in_stock: true },
  { id: 103, item: "Olive oil", price: 12, in_stock: false },
];

export const FIRST_TEXT = settings.examples.Prose;

/** @type {Example[]} */
const EXAMPLES = [
  { name: "Prose", texts: [FIRST_TEXT] },
  {
    name: "Strawberry",
    texts: ["How many r's are in strawberry?\nStrawberry\ns t r a w b e r r y"],
    caption: "A model is given tokens, not letters, so it never sees the three r's unless the word is spelled out.",
  },
  {
    name: "Shorter prompt",
    texts: [
      "I would like you to please read the following customer review very carefully, and then tell me, in just one " +
        "single word, whether you think that it is positive or negative.",
      "Is this customer review positive or negative? Answer in one word.",
    ],
    labels: ["Wordy", "Brief"],
    caption: "Both prompts ask for the same thing, and you pay for every token of a prompt each time that you send it.",
  },
  {
    name: "JSON or YAML?",
    texts: [JSON.stringify(ORDERS, null, 2)],
    compares: "formats",
    caption: "Quotes, indentation and repeated keys all take tokens, so the same data costs less in a plainer format.",
  },
  { name: "Languages", compares: "languages" },
  {
    name: "Numbers",
    texts: ["123\n1234\n1234567\n1,234,567"],
    caption: "Some tokenizers take digits one by one, others in threes from the left, which are not the thousands.",
  },
  {
    name: "Trailing space",
    texts: ["The capital of France is Paris.\nThe capital of France is "],
    caption:
      "A space belongs to the next word. At the end of a prompt it stands alone, where a model has rarely seen it.",
  },
  {
    name: "Code",
    texts: [settings.examples.Code],
    caption: "Indentation takes tokens too. Tick “Show white space” to see how each tokenizer packs it.",
  },
  {
    name: "Emoji",
    texts: [settings.examples.Emoji],
    caption: "What looks like one character can take many tokens. The small number beside it says how many.",
  },
];

const ON_LANGUAGES =
  "Tokenizers learn mostly from English, so the same sentence often takes more tokens in another language, and costs more.";
const ON_A_REQUEST = "This looks like a request. Here it is counted as plain JSON, which is not what a model is given.";
/** A longer text is not searched at each keystroke. */
const LONGEST_REQUEST = 500_000;

/**
 * @param {{examples: HTMLElement, chatExamples: HTMLElement}} hosts
 * @param {(changes: Partial<Draft>, tokenizer?: string) => void} onChoose
 * @param {(kind: "formats" | "languages", text?: string) => void} onCompare
 */
export function drawExamples({ examples, chatExamples }, onChoose, onCompare) {
  /** @param {Example} example */
  function choose({ texts = [], labels, compares }) {
    if (compares) onCompare(compares, texts[0]);
    else onChoose(withTexts(texts, labels && { labels: labels.map((name) => ({ name })) }));
  }
  fill(
    examples,
    h("span.hint", {}, "Try"),
    EXAMPLES.map((example) => h("button", { onclick: () => choose(example) }, example.name)),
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
 * Shows an example's caption, or the offer to open a request in Chat.
 * @param {HTMLElement} line
 * @param {import("./input-area.js").InputArea} area
 */
export function showCaption(line, area) {
  const { mode, text } = area.input;
  const isRequest = !mode && !area.draft.series && text.length <= LONGEST_REQUEST && looksLikeRequest(text);
  const openInChat = () => area.replace({ mode: "chat", chat: { text, json: true }, chatMaxLength: null });
  const caption = isRequest ? ON_A_REQUEST : captionOf(area.draft);
  const offer = isRequest && h("button", { onclick: openInChat }, "Open it in Chat");
  fill(line, h("span.grow", {}, caption), offer).hidden = !caption;
}

/** @param {Draft} draft */
function captionOf({ mode, text, chat, series }) {
  if (mode === "ids") return undefined;
  if (mode === "chat") return CHAT_EXAMPLES.find((example) => example.chat.text === chat.text)?.caption;
  if (series?.labels.some(({ isEdited }) => isEdited)) return undefined;
  return series?.translations ? ON_LANGUAGES : EXAMPLES.find(({ texts }) => texts?.[0] === text)?.caption;
}
