// What a visitor must know before they start: a public server's limits, and the way out of a login.

import { definitions, h } from "../lib/dom.js";
import { counted, integer } from "../lib/format.js";
import { address, settings } from "../lib/server.js";

/** @param {number} bytes */
const megabytes = (bytes) => `${integer(bytes / 2 ** 20)} MB`;
/** @param {number} seconds */
const minutes = (seconds) => counted(seconds / 60, "minute");

/** Null on a server that is not public. */
export function publicTerms() {
  const { limits } = settings;
  if (!limits.public) return null;
  const idle = minutes(settings.idleSeconds);
  const facts = {
    Deleted: `Your uploads, results and trained tokenizers, ${idle} after you last use this page, or sooner if the server restarts. Download what you want to keep.`,
    Private: "Only this browser can reach them. Text that you type is not stored on the server.",
    Playground: `${integer(limits.characters)} characters`,
    Uploads: `${megabytes(limits.corpus_bytes)} a corpus, decompressed; ${megabytes(limits.tokenizer_bytes)} a tokenizer; ${megabytes(limits.workspace_bytes)} in all`,
    Runs: `Each is stopped after ${minutes(limits.job_seconds)}. You may have ${settings.mostRuns} in the queue, and they run one at a time.`,
    Training: `Up to ${integer(limits.vocab_size)} ids`,
  };
  const brief =
    `Your work is deleted after ${idle} idle, or at a restart. ` +
    `Corpora up to ${megabytes(limits.corpus_bytes)}, runs up to ${minutes(limits.job_seconds)}.`;
  return h(
    "details.terms",
    {},
    h("summary", {}, "A public server. ", h("span.hint", {}, brief)),
    h("dl.facts", {}, definitions(Object.entries(facts))),
    h(
      "a",
      { href: address("manual/reference/hosting.md#limits"), target: "_blank" },
      "On your own machine, the limits are wider and your work is kept",
    ),
  );
}

/** Null without a login. Several people may share one user name, so it ends this browser's session alone. */
export function logoutLink() {
  return settings.hasLogin ? h("a.logout", { href: address("../logout?all_session=false") }, "Log out") : null;
}
