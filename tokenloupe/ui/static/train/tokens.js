// What a trained tokenizer does to text: a sentence before and after, and the tokens that it learnt.

import { fill, h } from "../lib/dom.js";
import { counted, integer } from "../lib/format.js";
import { chip } from "../lib/marks.js";

const COLOURS = 4;

/**
 * @param {Record<string, HTMLElement>} ui
 * @param {import("./trained.js").Trained} trained
 */
export function showTokens(ui, { name, extension, example, most_used = [] }) {
  ui.exampleCard.hidden = !example;
  fill(
    ui.example,
    extension && example?.before && sentence(extension.base, example.before),
    example && sentence(name, example.after),
  );
  ui.tokensCard.hidden = !most_used.length;
  fill(
    ui.newTokens,
    most_used.map(([piece, uses]) => h("li", {}, chip(piece), h("small", {}, integer(uses)))),
  );
}

/**
 * @param {string} name
 * @param {import("./trained.js").Segments} segments
 */
function sentence(name, segments) {
  const total = segments.reduce((sum, [, tokens]) => sum + tokens, 0);
  const coloured = segments.map(([text, tokens], place) => {
    const colour = place % COLOURS;
    const style = tokens > 0 && `--colour: var(--c${colour}); --edge: var(--e${colour})`;
    return h(
      text.startsWith(" ") && text.length < 30 ? "span.word" : "span",
      { style, "data-tokens": tokens > 1 && tokens, title: counted(tokens, "token") },
      text,
    );
  });
  return [
    h("p", {}, h("b", {}, counted(total, "token")), h("span.hint", {}, name)),
    h("p.sentence", { dir: "auto" }, coloured),
  ];
}
