// Why a segment was cut as it was: its tokens, the pipeline around it, and the replay of its word.

import { debounced, fill, h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { chip } from "../lib/marks.js";
import { call } from "../lib/server.js";
import { Loader } from "../lib/status.js";
import { explanation } from "./explanation.js";
import { Flag } from "./result.js";
import { offsetAfterEdit } from "./text-edit.js";

const CONTEXT = 30;
const MOST_CONTEXT = 400;
const LEAST_SHOWN = 200;
const NO_IDS =
  "Claude's tokenizer is not published. The tokens of this stretch can be counted, but it is not known where they are cut, or what their ids are.";

/** The text on one side of a segment: a few words, up to white space, and within its own sequence. */
function context(result, segment, step) {
  const isSameSequence = (other) => !((result.flags[other] ^ result.flags[segment]) & (Flag.SECOND | Flag.ADDED));
  let text = "";
  for (let at = segment + step; at >= 0 && at < result.size && isSameSequence(at); at += step) {
    const next = result.textOf(at);
    const isAtWordEdge = /^\s/.test(step > 0 ? next : text) && /\S$/.test(step > 0 ? text : next);
    if ((text.length >= CONTEXT && isAtWordEdge) || text.length + next.length > MOST_CONTEXT) break;
    text = step > 0 ? text + next : next + text;
  }
  return text;
}

export class Inspector {
  pane = null;
  #title = h("div.row.grow");
  #status = h("p", { hidden: true });
  #body = h("div");
  #request = new Loader(this.#status, {
    dims: this.#body,
    label: () => (this.#body.firstChild ? "" : "Replaying…"),
    ask: (asked) => call("inspect", asked),
    show: (reply) => {
      fill(this.#body, explanation(reply, whyNoReplay(this.result, this.segment)));
      this.#reveal();
    },
    fail: () => fill(this.#body),
  });
  #followSoon = debounced(() => this.#follow(), 200);

  constructor(host) {
    this.host = host;
    const close = h("button.quiet.close", { "aria-label": "Close the inspector", onclick: () => this.close() }, "×");
    fill(host, h("div.row.head", {}, this.#title, close), this.#status, this.#body);
    host.parentElement.addEventListener("keydown", ({ key }) => key === "Escape" && this.close());
  }

  close() {
    this.pane = null;
    this.#request.cancel();
    fill(this.#body);
    this.host.hidden = true;
    this.marked?.classList.remove("inspected");
  }

  open(pane, segment) {
    this.pane = pane;
    this.isJustOpened = true;
    this.#inspect(segment);
  }

  /** It stays on the same place in the text through edits and other tokenizers, for as long as there is one. */
  update() {
    const { pane } = this;
    if (!pane) return;
    const isComing = !pane.result && pane.element.ariaBusy === "true";
    if (!pane.element.isConnected || !(isComing || pane.result?.size)) return this.close();
    if (pane.result === this.result) return this.#mark();
    this.#request.cancel();
    this.#body.ariaBusy = "true";
    this.#followSoon();
  }

  #follow() {
    const result = this.pane?.result;
    if (!result || result === this.result) return;
    this.#inspect(result.segmentAt(offsetAfterEdit(this.result.cuts[this.segment], this.result.text, result.text)));
  }

  #inspect(segment) {
    const { result } = this.pane;
    Object.assign(this, { result, segment });
    const asked = {
      tokenizer: this.pane.spec,
      ids: [...result.idsOf(segment).subarray(0, 5000)],
      plain: Boolean(result.input.plain_special),
      before: context(result, segment, -1),
      segment: result.textOf(segment).slice(0, 4000),
      after: context(result, segment, 1),
    };
    fill(
      this.#title,
      asked.segment ? chip(asked.segment.slice(0, 80)) : null,
      h("h2", {}, `${counted(result.counts[segment], "token")} in ${result.name}`),
    );
    this.host.hidden = false;
    this.#mark();
    if (result.hasIds) return this.#request.run(asked);
    this.#request.cancel();
    fill(this.#body, h("p.hint", {}, NO_IDS)).ariaBusy = "false";
    this.#reveal();
  }

  #mark() {
    this.marked?.classList.remove("inspected");
    (this.marked = this.pane.flows[0].elementOf(this.segment))?.classList.add("inspected");
  }

  /** On a phone the inspector covers the foot of the screen, so it is the token that may need bringing into view. */
  #reveal() {
    if (!this.isJustOpened) return;
    this.isJustOpened = false;
    this.host.scrollTop = 0;
    if (getComputedStyle(this.host).position !== "sticky") {
      // As much of the inspector as fits while the token stays in sight, and its first lines in any case.
      const { top, bottom } = this.host.getBoundingClientRect();
      const room = (this.marked?.getBoundingClientRect().top ?? top) - 24;
      const distance = Math.min(bottom - innerHeight, Math.max(room, top + LEAST_SHOWN - innerHeight));
      if (distance > 0) scrollBy({ top: distance, behavior: "smooth" });
      return;
    }
    const covered = this.marked?.getBoundingClientRect().bottom + 24 - (innerHeight - this.host.offsetHeight);
    if (covered > 0) scrollBy({ top: covered, behavior: "smooth" });
  }
}

function whyNoReplay(result, segment) {
  const flags = result.flags[segment];
  if (flags & Flag.ADDED) return "The tokenizer adds this token to a model's input. It stands for no text.";
  if (flags & Flag.CUT) return "The maximum length cut this off.";
  if (flags & Flag.CONTINUED) return "This is the rest of a very long stretch. Click its start.";
  if (!result.counts[segment] && result.isEstimate) return "This is only here for reading. The real layout is not published.";
  if (!result.counts[segment]) return "The tokenizer drops this text: it yields no token.";
  if (result.fromIds) return "No replay: these ids were given as they are, and this text alone encodes to others.";
  return "No replay: the tokens here depend on more of the text than the inspector looks at.";
}
