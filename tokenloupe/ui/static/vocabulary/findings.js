// What `check` finds in the tokenizer alone.

import { fill, h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { call } from "../lib/server.js";
import { Loader } from "../lib/status.js";

/** @typedef {{kind: string, severity: "error" | "warning", message: string}} Finding */

/** @type {Record<string, string>} */
const TITLES = {
  stop_token: "The model never stops",
  stop_token_unlisted: "Some programs never stop it",
  template_token_split: "A control token falls apart",
  end_not_trained: "Training would not teach it to stop",
  generation_prompt: "The assistant's header is misplaced",
  template_fails: "The chat template fails",
  ids_beyond_embeddings: "Some ids have no embedding",
  round_trip: "Decoding garbles text",
  space_inserted: "Encoding inserts spaces",
  pad_is_eos: "The pad token is the EOS",
  double_bos: "The BOS may come twice",
  stored_limits: "Limits are saved in the file",
  transformers_differs: "transformers gives other ids",
  untrained: "Some tokens seem untrained",
};

/** @param {Finding} finding */
export function findingView({ kind, severity, message }) {
  const summary = h("summary", {}, h("span.badge", {}, severity), TITLES[kind] ?? kind);
  const explanation = h("p", {}, message, " ", h("code.hint", {}, kind));
  return h("details.finding", { "data-severity": severity, open: severity === "error" }, summary, explanation);
}

/**
 * @param {Finding[]} findings
 * @param {string[]} unchecked
 */
function verdictOf(findings, unchecked) {
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const warnings = findings.length - errors;
  const counts = [errors ? counted(errors, "error") : "No error", warnings > 0 && counted(warnings, "warning")];
  const found = findings.length ? counts.filter(Boolean).join(", and ") : "No fault was found";
  const words = `${found}${unchecked.length && !errors ? " in what could be checked" : ""}.`;
  return h("p.notice.check-result", { role: "status", "data-ok": `${!errors}` }, words);
}

/**
 * @param {HTMLElement} host
 * @returns {(tokenizer: string) => void} Checks that tokenizer.
 */
export function findingsPanel(host) {
  const [status, found] = [h("p"), h("div.stack")];
  fill(host, status, found);
  const loader = new Loader(status, {
    label: () => "Checking…",
    ask: (/** @type {string} */ tokenizer) => call("tokenizer_findings", { tokenizer }),
    show(/** @type {{findings: Finding[], unchecked: string[]}} */ { findings, unchecked }) {
      const reasons = unchecked.map((sentence) => h("li.hint", {}, sentence));
      const title = h("summary", {}, "What could not be checked");
      const skipped = h("details.unchecked", {}, title, h("ul", {}, reasons));
      fill(found, verdictOf(findings, unchecked), findings.map(findingView), reasons.length > 0 && skipped);
    },
  });
  return (tokenizer) => {
    fill(found);
    loader.run(tokenizer);
  };
}
