// One trained tokenizer's report: what it does to text, its place in the catalog, and what a smaller one would do.

import { fill, h, say } from "../lib/dom.js";
import { counted, integer, percent } from "../lib/format.js";
import { playgroundLink } from "../lib/links.js";
import { chip } from "../lib/marks.js";
import { plot } from "../lib/plot.js";
import { settings } from "../lib/server.js";
import { someOf } from "./trained.js";

/** @typedef {import("./trained.js").Trained} Trained */
/** @typedef {import("./trained.js").Place} Place */

const COLOURS = 4;
const LEADERS = 5;
const NEIGHBOURS = 2;

/**
 * @param {Record<string, HTMLElement>} ui
 * @param {Trained} trained
 * @param {{usePattern: () => void, rankWithAll: () => void}} actions
 */
export function showReport(ui, trained, { usePattern, rankWithAll }) {
  const { name, held_out, curve = [], notices = [], readings = [], not_downloaded = [], failures = {} } = trained;
  const { extension, example, most_used = [] } = trained;
  const base = trained.is_base_gone ? undefined : extension?.base;
  const other = base ?? settings.firstTokenizers[0];
  const sentence = example?.after.map(([text]) => text).join("") || null;
  ui.headline.textContent = trained.headline;
  fill(ui.actions, playgroundLink([name, other], sentence, `Open in the Playground beside ${other}`));
  say(ui.otherText, trained.side_effects);
  const better = base && extension?.better_pattern;
  fill(
    ui.notices,
    notices.map((notice) => h("p", {}, notice)),
    better ? h("p", {}, h("button", { onclick: usePattern }, `Set it up with ${better}`)) : null,
  ).hidden = !notices.length;
  say(ui.readings, readings.join(" "));

  ui.exampleCard.hidden = !example;
  fill(
    ui.example,
    extension && example?.before && segmented(extension.base, example.before),
    example && segmented(name, example.after),
  );
  ui.tokensCard.hidden = !most_used.length;
  fill(
    ui.newTokens,
    most_used.map(([piece, uses]) => h("li", {}, chip(piece), h("small", {}, integer(uses)))),
  );

  ui.rankingCard.hidden = !trained.places;
  drawPlaces(ui.places, trained, false);
  fill(
    ui.leftOut,
    not_downloaded.length > 0 &&
      h(
        "p",
        { title: not_downloaded.join(", ") },
        `Not downloaded, and so left out: ${someOf(not_downloaded, 4)}. `,
        h("button.quiet", { onclick: rankWithAll }, "Download them and rank again"),
      ),
    Object.entries(failures).map(([failed, why]) => h("p", {}, `${failed} is left out. ${why}`)),
  );

  ui.curveCard.hidden = curve.length < 2;
  if (held_out && curve.length > 1)
    plot(ui.curve, (/** @type {any} */ colours) => figure(curve, held_out.bytes, extension?.before, colours));
}

/**
 * @param {string} name
 * @param {import("./trained.js").Segments} segments
 */
function segmented(name, segments) {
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

/**
 * At first only the leaders show, the base or the Playground's first tokenizer, and the trained one with its neighbours.
 * @param {HTMLElement} host
 * @param {Trained} trained
 * @param {boolean} showsAll
 */
function drawPlaces(host, trained, showsAll) {
  const { places = [] } = trained;
  const own = places.findIndex((place) => place.is_trained);
  const isNear = (/** @type {number} */ index) => index < LEADERS || Math.abs(index - own) <= NEIGHBOURS;
  const other = trained.extension?.base ?? settings.firstTokenizers[0];
  const isShown = places.map(({ name }, index) => showsAll || isNear(index) || name === other);
  const best = places[0]?.bytes_per_token ?? 1;

  /** @param {Place} place */
  const value = ({ rank, bytes_per_token, reason }) =>
    rank && bytes_per_token
      ? h("td.value", {}, h("span", { style: `--share: ${bytes_per_token / best}` }), bytes_per_token.toFixed(2))
      : h("td.hint", {}, `Unranked: it ${reason}`);
  const rows = places.map(
    (place, index) =>
      isShown[index] &&
      h(
        "tr",
        { "aria-current": place.is_trained && "true", "data-after-gap": isShown[index - 1] === false },
        h("td.number", {}, place.rank),
        h("td", {}, place.is_trained ? trained.name : place.name, lossyBadge(place)),
        h("td.number", {}, integer(place.vocab_size)),
        value(place),
      ),
  );
  const headings = [h("th.number", {}, "#"), h("th", {}, "Tokenizer"), h("th.number", {}, "Ids"), h("th", {}, "Bytes")];
  const showAll = () => drawPlaces(host, trained, true);
  fill(
    host,
    h("table.places", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, rows)),
    isShown.includes(false) &&
      h("button.quiet", { onclick: showAll }, `Show all ${counted(places.length, "tokenizer")}`),
  );
}

/** @param {Place} place */
function lossyBadge({ rank, changed }) {
  if (!rank || !changed) return null;
  return [" ", h("span.badge.lossy", { title: `Changes ${percent(changed)} of the documents` }, "lossy")];
}

/**
 * @param {[number, number][]} curve Sizes, each with its tokens.
 * @param {number} bytes
 * @param {number | null | undefined} before The base's tokens, if the sizes are those of an extension.
 * @param {{accent: string}} colours
 */
function figure(curve, bytes, before, colours) {
  return {
    data: [
      {
        x: curve.map(([size]) => size),
        y: curve.map(([, tokens]) => (before ? 1 - tokens / before : bytes / tokens)),
        mode: "lines+markers",
        line: { color: colours.accent },
        hovertemplate: `%{x:,} ${before ? "new tokens save %{y:.1%}" : "ids: %{y:.2f} bytes a token"}<extra></extra>`,
      },
    ],
    layout: {
      height: 300,
      xaxis: { title: { text: before ? "new tokens" : "vocabulary size" }, tickformat: "," },
      yaxis: {
        title: { text: before ? "tokens saved" : "bytes a token" },
        tickformat: before ? ".0%" : "",
        rangemode: "tozero",
      },
    },
  };
}
