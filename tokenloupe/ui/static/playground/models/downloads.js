// The table shows only the models whose tokenizers are downloaded. This says so, and fetches the rest.

import { definitions, fill, h, say } from "../../lib/dom.js";
import { counted, integer } from "../../lib/format.js";
import { JobView } from "../../lib/job.js";
import { tokenizers } from "../../lib/library.js";
import { call } from "../../lib/server.js";

/**
 * @typedef {object} Listed
 * @property {string} best_known The name by which most people know it.
 * @property {boolean} at_hand
 * @property {boolean} [in_short_table]
 * @property {boolean} [is_offered] Whether it can be downloaded.
 * @property {boolean} [is_coming] Whether the server is fetching it by itself.
 * @property {number} [download_bytes]
 */

const NAMED = 3;
const CHECK_MILLISECONDS = 5000;

/** @param {HTMLElement} host */
export function offerDownloads(host) {
  const [sentence, progress] = [h("span.grow"), h("div")];
  const start = h("button", { type: "button", onclick: () => job.run(() => call("start_downloading")) });
  const offer = h("p.notice.row.downloads", { hidden: true }, sentence, start);
  const failures = h("details.left-out", { hidden: true });
  fill(host, offer, progress, failures);

  const job = new JobView(progress, start, {
    kind: "downloading",
    async onEnd(done, isNew) {
      if (!isNew) return;
      const reasons = definitions(Object.entries(done?.failures ?? {}));
      const summary = h("summary", {}, `${counted(reasons.length, "tokenizer")} could not be downloaded`);
      fill(failures, summary, h("dl.facts", {}, reasons)).hidden = !reasons.length;
      await tokenizers.reload().catch(() => {}); // A cancelled run keeps what it has fetched.
    },
  });

  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  tokenizers.watch((/** @type {Listed[]} */ listed) => {
    const missing = listed.filter((tokenizer) => tokenizer.is_offered && !tokenizer.at_hand);
    const megabytes = missing.reduce((sum, tokenizer) => sum + (tokenizer.download_bytes ?? 0), 0) / 2 ** 20;
    const named = missing.slice(0, NAMED).map((tokenizer) => tokenizer.best_known);
    const more = missing.length > NAMED ? [`${missing.length - NAMED} more`] : [];
    const models = new Intl.ListFormat("en-GB").format([...named, ...more]);
    // A Space fetches them by itself when it starts.
    const areComing = missing.some((tokenizer) => tokenizer.is_coming);
    offer.hidden = !missing.length;
    offer.classList.toggle("minor", !missing.some((tokenizer) => tokenizer.in_short_table));
    start.hidden = areComing;
    say(sentence, areComing ? `The server is fetching ${models}.` : `Not downloaded yet, and so not shown: ${models}.`);
    fill(start, `Download ${missing.length > 1 ? "them" : "it"} (${integer(Math.ceil(megabytes))} MB)`);
    clearTimeout(timer);
    if (areComing) timer = setTimeout(() => tokenizers.reload().catch(() => {}), CHECK_MILLISECONDS);
  });
}
