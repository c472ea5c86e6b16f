// A check's result: the verdict with its two files, the histograms, and the findings.

import { download, fill, h } from "../lib/dom.js";
import { counted, integer } from "../lib/format.js";
import { Loader } from "../lib/status.js";
import { aboutCheck } from "./about-check.js";
import { scaleFor } from "./length-bins.js";
import { lengthChart } from "./length-chart.js";
import { kindName, recordList } from "./record-list.js";

/** @typedef {import("./about-check.js").Ask} Ask */
/** @typedef {{kind: string, severity: string, count: number, message: string, has_records: boolean}} Finding */
/**
 * As `views/checks.py` makes it.
 * @typedef {object} Report
 * @property {string} job
 * @property {import("./form.js").Asked} asked
 * @property {boolean} ok
 * @property {string} verdict
 * @property {number} records
 * @property {number} kept
 * @property {string[][]} read Each corpus's name, and how it was read.
 * @property {Finding[]} findings
 * @property {string[]} unchecked What was not looked at in the tokenizer. For the records, that is a notice.
 * @property {string[]} notices
 * @property {import("./length-chart.js").Result[]} lengths
 * @property {string} clean_name
 * @property {string} not_writable Why there is no clean file, if there is none.
 */

/** A file of no more records is quick to read for every list at once. */
const FEW_RECORDS = 1000;

export class ReportView {
  /** @type {Report | null} */
  report = null;
  /** @type {number | null | undefined} */
  #drawnLimit;
  #ui;
  #onAllow;

  /**
   * @param {Record<string, any>} ui
   * @param {(asked: Report["asked"], kind: string, isAllowed: boolean) => void} onAllow
   */
  constructor(ui, onAllow) {
    this.#ui = ui;
    this.#onAllow = onAllow;
  }

  /** @param {Report | null} report */
  show(report) {
    this.report = report;
    this.#drawnLimit = undefined;
    this.#ui.report.hidden = !report;
    fill(this.#ui.charts);
    fill(this.#ui.top);
    fill(this.#ui.findings);
    if (!report) return;
    const ask = aboutCheck(report.job, () => this.#ui.start.click());
    const findings = report.findings.map((finding) => this.#finding(report, ask, finding));
    fill(this.#ui.top, summary(report, ask));
    fill(this.#ui.findings, [findings, longest(report, ask), unchecked(report)]);
  }

  /**
   * The histograms have every length, so they follow a new limit at once. All else needs another check.
   * @param {number | null} limit
   * @param {boolean} isOutdated
   */
  follow(limit, isOutdated) {
    const { top, charts, findings } = this.#ui;
    top.hidden = findings.hidden = isOutdated;
    if (!this.report || limit === this.#drawnLimit) return;
    this.#drawnLimit = limit;
    const { lengths, asked } = this.report;
    const scale = scaleFor(Math.max(...lengths.map(({ max }) => max)), Math.max(...lengths.map(({ p50 }) => p50)));
    fill(
      charts,
      lengths.map((each) => lengthChart(each, { scale, limit: limit ?? Infinity, corpora: asked.corpora })),
    );
  }

  /**
   * @param {Report} report
   * @param {Ask} ask
   * @param {Finding} finding
   */
  #finding(report, ask, { kind, severity, count, message, has_records }) {
    const isAllowed = report.asked.allow.includes(kind);
    const allow = h("input", {
      type: "checkbox",
      checked: isAllowed,
      onchange: () => this.#onAllow(report.asked, kind, !isAllowed),
    });
    const isFirst = report.findings.find((each) => each.has_records)?.kind === kind;
    return h(
      `section.card.stack.finding.${severity}`,
      { "data-finding": kind },
      h(
        "div.row",
        {},
        h("span.badge", {}, severity),
        h("h2.grow", { title: kind }, kindName(kind), has_records ? "" : h("span.hint", {}, " in the tokenizer")),
        has_records && (isAllowed || severity === "error") && h("label.hint", {}, allow, "Keep these anyway"),
      ),
      h("p", {}, message),
      has_records && recordList(report, ask, kind, counted(count, "record"), isFirst || report.records <= FEW_RECORDS),
    );
  }
}

/**
 * @param {Report} report
 * @param {Ask} ask
 */
function summary(report, ask) {
  const { ok, verdict, read, notices } = report;
  const mood = !ok ? "bad" : report.asked.limit === null || !report.asked.whole ? "partial" : "good";
  return [
    h(`p.headline.check-verdict.${mood}`, { role: "status" }, verdict),
    downloads(report, ask),
    read.map(([name, how]) => h("p.hint", {}, h("b", {}, name), " · ", how)),
    notices.map((text) => h("p.notice", {}, text)),
  ];
}

/**
 * @param {Report} report
 * @param {Ask} ask
 */
function downloads({ records, kept, clean_name, not_writable }, ask) {
  const names = { clean: clean_name, rejects: clean_name.replace(/\.clean(\.\w+)?$/, ".rejects.jsonl") };
  const status = h("p", { hidden: true });
  const button = (
    /** @type {"clean" | "rejects"} */ which,
    /** @type {string} */ label,
    /** @type {number} */ count,
  ) => {
    const writing = new Loader(status, {
      label: () => `Writing ${names[which]}…`,
      ask: () => ask("checked_file", { which }),
      show: (content) => download(names[which], content),
    });
    const disabled = !count || (which === "clean" && Boolean(not_writable));
    const attributes = {
      type: "button",
      disabled,
      title: names[which],
      onclick: () => writing.isBusy || writing.run(),
    };
    return h(which === "clean" ? "button.primary" : "button", attributes, `${label} (${integer(count)})`);
  };
  return [
    h(
      "div.row",
      {},
      button("clean", "Download the clean set", kept),
      button("rejects", "Download the rejects", records - kept),
    ),
    status,
    not_writable ? h("p.notice", {}, not_writable) : null,
  ];
}

/**
 * @param {Report} report
 * @param {Ask} ask
 */
const longest = (report, ask) =>
  report.lengths[0].documents > 0 &&
  h(
    "div.card",
    { "data-finding": "longest" },
    recordList(report, ask, "longest", "All records, the longest first", false),
  );

/** @param {Report} report */
const unchecked = ({ unchecked }) =>
  unchecked.length > 0 &&
  h(
    "details.card",
    {},
    h("summary", {}, "Not checked", h("span.hint", {}, "some faults that a tokenizer's own files can have")),
    unchecked.map((text) => h("p.hint", {}, text)),
  );
