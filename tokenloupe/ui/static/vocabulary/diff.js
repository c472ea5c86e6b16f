// Whether two tokenizers are the same: asks the server, with or without a corpus.

import { fill, h } from "../lib/dom.js";
import { JobView } from "../lib/job.js";
import { KeptForm } from "../lib/kept-form.js";
import { corpora, corpusOptions } from "../lib/library.js";
import { Picker } from "../lib/picker.js";
import { call } from "../lib/server.js";
import { Loader } from "../lib/status.js";
import { detailsOf, verdictOf } from "./diff-report.js";

/** @typedef {import("./diff-report.js").Report} Report */

const FIRST_CORPUS = "cc100/en";

/**
 * @param {HTMLElement} host
 * @returns {(first: string, second: string) => void} Compares the two, or hides `host` if `second` is empty.
 */
export function diffPanel(host) {
  const [status, chooser, progress] = [h("p"), h("div.chooser"), h("div")];
  const [verdict, details] = [h("div.stack"), h("div.stack")];
  const tryCorpus = h("button", { type: "button" }, "Compare");
  const corpusRow = h("div.row", { hidden: true }, h("span.hint", {}, "Also on a corpus"), chooser, tryCorpus);
  const corpus = new Picker(chooser, { label: "Corpus to compare on", options: corpusOptions, onPick: () => {} });
  corpus.value = FIRST_CORPUS;
  corpora.onRemoved((/** @type {string} */ name) => corpus.value === name && (corpus.value = FIRST_CORPUS));
  host.classList.add("stack", "diff-panel");
  fill(host, status, verdict, corpusRow, progress, details);

  let pair = { first: "", second: "" };
  /** @type {{first: string, second: string, report: Report} | null} A run may end before the page knows its pair. */
  let withCorpus = null;
  const ownRun = () => (withCorpus?.first === pair.first && withCorpus.second === pair.second ? withCorpus : null);

  /** @param {Report} report */
  function draw(report) {
    fill(verdict, verdictOf(report));
    fill(details, detailsOf(report, [pair.first, pair.second]));
    corpusRow.hidden = false;
  }

  const loader = new Loader(status, {
    label: () => "Trying both on every entry, and on awkward texts…",
    ask: () => call("diff", pair),
    show: (report) => draw(ownRun()?.report ?? report),
  });
  const job = new JobView(progress, tryCorpus, {
    kind: "diff",
    form: new KeptForm("diff", { corpus }),
    onEnd(ended) {
      withCorpus = ended ?? withCorpus;
      if (ended && ownRun()) draw(ended.report);
    },
    onOutdated() {
      const wasShown = ownRun();
      withCorpus = null;
      if (wasShown) show(pair.first, pair.second);
    },
  });
  tryCorpus.onclick = () => job.run(() => call("start_diff", { ...pair, corpus: corpus.value }));

  /** @param {string} first @param {string} second */
  function show(first, second) {
    if (first !== pair.first || second !== pair.second) job.forgetOutcome();
    pair = { first, second };
    fill(verdict);
    fill(details);
    corpusRow.hidden = true;
    host.hidden = !second;
    if (second) loader.run();
    else loader.cancel();
  }
  return show;
}
