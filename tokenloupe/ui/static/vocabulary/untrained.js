// The tokens that a model's embeddings suggest it was never trained on. A download is named before it starts.

import { fill, h, say } from "../lib/dom.js";
import { counted, integer } from "../lib/format.js";
import { JobView } from "../lib/job.js";
import { playgroundLink } from "../lib/links.js";
import { chip } from "../lib/marks.js";
import { call } from "../lib/server.js";
import { Loader } from "../lib/status.js";
import { findingView } from "./findings.js";

/**
 * @typedef {{tokenizer: string, findings: import("./findings.js").Finding[], more: number, bytes: number,
 *   suspects: {id: number, piece: string, score: number}[]}} Ranking
 * @typedef {{refusal?: string, size: string, second: string, repository: string}} Reading
 */

/** @param {Ranking} ranking */
function rankingView({ tokenizer, findings, suspects, more, bytes }) {
  if (!findings.length) return h("p", {}, "No token looks under-trained. The model was not run.");
  const rows = suspects.map(({ id, piece, score }) =>
    h("li", {}, playgroundLink([tokenizer], { ids: [id] }, chip(piece)), h("small", {}, score.toPrecision(2))),
  );
  const left = [more > 0 && `${integer(more)} more`, bytes > 0 && counted(bytes, "single byte")].filter(Boolean);
  const order = "These are suspected of being under-trained: the lower the score, the more so.";
  return [
    rows.length > 0 && h("ol.row.suspects.scrolls", { "aria-label": "Under-trained tokens" }, rows),
    h("p.hint", {}, order, left.length > 0 && ` Not shown: ${left.join(", and ")}.`),
    findings.map(findingView),
  ];
}

/** @param {Reading} reading */
function costOf({ size, second, repository }) {
  const more = second ? `, and ${second} more if those tell nothing` : "";
  return `Reads ${size} of embeddings${repository ? ` from ${repository} on the Hub` : ""}${more}.`;
}

/**
 * @param {HTMLElement} host
 * @returns {(tokenizer: string, weights: "" | "likely" | "catalog") => void} For a catalog entry, the Hub is asked only
 *   on a click. With no weights, `host` is hidden.
 */
export function untrainedPanel(host) {
  const look = h("button", { type: "button" }, "Look for under-trained tokens");
  const rank = h("button", { type: "button" }, "Rank under-trained tokens");
  const [cost, status, progress, found] = [h("span.hint"), h("p"), h("div"), h("div.stack")];
  const offer = h("div.row", {}, look, rank, cost);
  fill(host, offer, status, progress, found);

  let tokenizer = "";
  /** @type {Ranking | null} A run may end before the page knows its tokenizer. */
  let last = null;
  function draw() {
    const own = last?.tokenizer === tokenizer ? last : null;
    fill(found, own && rankingView(own));
    offer.hidden = Boolean(own);
  }

  const reading = new Loader(status, {
    label: () => "Looking for the model's weights…",
    ask: () => call("embeddings_to_read", { tokenizer }),
    show(/** @type {Reading} */ answer) {
      [look.hidden, rank.hidden] = [true, Boolean(answer.refusal)];
      say(cost, answer.refusal ?? costOf(answer));
    },
  });
  const job = new JobView(progress, rank, {
    kind: "untrained",
    onEnd: (ended) => ((last = ended ?? last), draw()),
    onOutdated: () => ((last = null), draw()),
  });
  look.onclick = () => reading.run();
  rank.onclick = () => job.run(() => call("start_ranking_untrained", { tokenizer }));

  return (name, weights) => {
    tokenizer = name;
    job.forgetOutcome();
    [host.hidden, look.hidden, rank.hidden] = [!weights, weights !== "catalog", true];
    say(cost, "");
    draw();
    if (weights === "likely" && !offer.hidden) reading.run();
    else reading.cancel();
  };
}
