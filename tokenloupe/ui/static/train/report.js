// One trained tokenizer's report: its place in the catalog, and what a smaller vocabulary would have done.

import { fill, h, say } from "../lib/dom.js";
import { counted, integer, percent } from "../lib/format.js";
import { playgroundLink } from "../lib/links.js";
import { plot } from "../lib/plot.js";
import { settings } from "../lib/server.js";
import { headline, someOf } from "./wording.js";

/** @typedef {import("./wording.js").Trained} Trained */
/** @typedef {import("./wording.js").Place} Place */

const LEADERS = 5;
const NEIGHBOURS = 2;

/**
 * @param {Record<string, HTMLElement>} ui
 * @param {Trained} trained
 */
export function showReport(ui, trained) {
  const { name, held_out, curve = [], notices = [], readings = [], not_downloaded = [], failures = {} } = trained;
  const [other] = settings.firstTokenizers;
  ui.headline.textContent = headline(trained);
  fill(ui.actions, playgroundLink([name, other], null, `Open in the Playground beside ${other}`));
  say(ui.notices, notices.join(" "));
  say(ui.readings, readings.join(" "));

  ui.rankingCard.hidden = !trained.places;
  drawPlaces(ui.places, trained, false);
  fill(
    ui.leftOut,
    not_downloaded.length > 0 &&
      h("p", { title: not_downloaded.join(", ") }, `Not downloaded, and so left out: ${someOf(not_downloaded, 4)}.`),
    Object.entries(failures).map(([failed, why]) => h("p", {}, `${failed} is left out. ${why}`)),
  );

  ui.curveCard.hidden = curve.length < 2;
  if (held_out && curve.length > 1)
    plot(ui.curve, (/** @type {any} */ colours) => figure(curve, held_out.bytes, colours));
}

/**
 * At first only the leaders show, the Playground's first tokenizer, and the trained one with its neighbours.
 * @param {HTMLElement} host
 * @param {Trained} trained
 * @param {boolean} showsAll
 */
function drawPlaces(host, trained, showsAll) {
  const { places = [] } = trained;
  const own = places.findIndex((place) => place.is_trained);
  const isNear = (/** @type {number} */ index) => index < LEADERS || Math.abs(index - own) <= NEIGHBOURS;
  const isShown = places.map(({ name }, index) => showsAll || isNear(index) || name === settings.firstTokenizers[0]);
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
 * @param {{accent: string}} colours
 */
function figure(curve, bytes, colours) {
  return {
    data: [
      {
        x: curve.map(([size]) => size),
        y: curve.map(([, tokens]) => bytes / tokens),
        mode: "lines+markers",
        line: { color: colours.accent },
        hovertemplate: "%{x:,} ids: %{y:.2f} bytes a token<extra></extra>",
      },
    ],
    layout: {
      height: 300,
      xaxis: { title: { text: "vocabulary size" }, tickformat: "," },
      yaxis: { title: { text: "bytes a token" }, rangemode: "tozero" },
    },
  };
}
