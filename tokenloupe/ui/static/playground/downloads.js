// The bar chart ranks only the tokenizers that are downloaded. This says so, and fetches the rest.

import { definitions, fill, h, say } from "../lib/dom.js";
import { counted, integer } from "../lib/format.js";
import { JobView } from "../lib/job.js";
import { tokenizers } from "../lib/library.js";
import { call } from "../lib/server.js";

/** @typedef {{name: string, own: boolean, at_hand: boolean, is_tried?: boolean, download_bytes?: number}} Listed */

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

  tokenizers.watch((/** @type {Listed[]} */ listed) => {
    const catalog = listed.filter((each) => !each.own && (each.at_hand || each.is_tried));
    const missing = catalog.filter((each) => !each.at_hand);
    const megabytes = missing.reduce((sum, each) => sum + (each.download_bytes ?? 0), 0) / 2 ** 20;
    offer.hidden = !missing.length;
    say(
      sentence,
      `Only ${catalog.length - missing.length} of the catalog's ${catalog.length} tokenizers are downloaded, ` +
        "so the cheapest may be missing.",
    );
    const others = missing.length > 1 ? `the other ${missing.length}` : missing[0]?.name;
    fill(start, `Download ${others} (${integer(Math.ceil(megabytes))} MB)`);
  });
}
