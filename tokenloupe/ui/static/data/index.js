// The Data tab: a file, a model and a limit go in, and a verdict and the clean file come out.

import { parts } from "../lib/dom.js";
import { JobView } from "../lib/job.js";
import { register, remember } from "../lib/links.js";
import { call } from "../lib/server.js";
import { showFailure } from "../lib/status.js";
import { CheckForm } from "./form.js";
import { ReportView } from "./report.js";

/** @param {HTMLElement} root */
export function start(root) {
  /** @type {Record<string, any>} */
  const ui = parts(root);
  ui.start.disabled = ui.example.disabled = false; // Until now a click would have been lost.
  const form = new CheckForm(root, ui, follow);
  const view = new ReportView(ui, (asked, kind, isAllowed) => {
    form.allow(asked, kind, isAllowed);
    ui.start.click();
  });
  const job = new JobView(ui.job, ui.start, {
    kind: "checking",
    form: form.kept,
    onOutdated: () => show(null),
    onEnd(report, isNew) {
      show(report);
      if (report && isNew) ui.top.scrollIntoView({ block: "nearest", behavior: "smooth" });
    },
  });

  /** @param {import("./report.js").Report | null} report */
  function show(report) {
    view.show(report);
    follow();
  }

  /** A verdict is on screen only beside the settings that it was reached with. */
  function follow() {
    const isOutdated = view.report !== null && !form.asks(view.report.asked);
    view.follow(form.limit, isOutdated);
    ui.outdated.hidden = !isOutdated;
    remember("data");
  }

  ui.start.onclick = ui.again.onclick = () =>
    job.run(async (/** @type {AbortSignal} */ signal) => {
      show(null);
      return call("start_check", await form.values(signal));
    });
  ui.limit.onkeydown = (/** @type {KeyboardEvent} */ { key }) => {
    if (key === "Enter") ui.start.click();
  };
  ui.example.onclick = () =>
    ui.start.disabled ||
    form.useExample().then(
      () => ui.start.click(),
      (error) => showFailure(job.problem, error, () => ui.example.click()),
    );
  register("data", {
    query: form.link.query,
    restore(/** @type {{query: URLSearchParams}} */ { query }) {
      if (query.has("t")) form.link.restore(query);
      follow();
    },
  });
}
