import { copy, download, fill, h, parts, say } from "../lib/dom.js";
import { CSV_NOTE } from "../lib/csv.js";
import { showSettings } from "../lib/fold.js";
import { corpora, tokenizers } from "../lib/library.js";
import { linkSettings } from "../lib/link-settings.js";
import { linkTo, register, remember } from "../lib/links.js";
import { whenChanged } from "../lib/made-from.js";
import { call } from "../lib/server.js";
import { Loader } from "../lib/status.js";
import { Controls } from "./controls.js";
import { Cost } from "./cost.js";
import { closeEvidence, showEvidence } from "./evidence.js";
import { legend } from "./marks.js";
import { measuring } from "./measuring.js";
import { Pictures } from "./pictures.js";
import { RowButtons } from "./row-buttons.js";
import { Table } from "./table.js";

export function start(root) {
  const ui = parts(root);
  new Loader(ui.opening, {
    label: () => "Loading the leaderboard…",
    ask: () => Promise.all([corpora.get(), call("list_measures")]),
    show: ([listed, measures]) => open(ui, listed, measures),
  }).run();
}

function open(ui, listed, measures) {
  const noteLink = () => remember("leaderboard");
  const table = new Table(ui.table, {
    onCell: (tokenizer, corpus) => showEvidence(ui.evidence, tokenizer, corpus, baselineShown),
    onSort: noteLink,
  });
  const pictures = new Pictures(ui);
  const controls = new Controls(ui, listed, measures, refresh);
  const cost = new Cost(ui, (corpus) => controls.canRead(corpus), noteLink);
  const openMeasuring = measuring(ui, controls);
  const buttons = new RowButtons(ui.rowJob, (corpus) => controls.canRead(corpus));
  const settings = linkSettings({
    sort: { get: () => table.sort, set: (sort) => (table.sort = sort) },
    export: ui.exportForm,
    bars: pictures.corpus,
  });
  const query = () => [...controls.query(), ...settings.query(), ...cost.query()];
  let asked;
  let namesShown;
  let baselineShown;

  const loader = new Loader(ui.problem, {
    oneAtATime: true,
    label: () => (ui.view.hidden ? "Ranking the tokenizers…" : ""),
    dims: ui.view,
    uses: (question) => question.corpora,
    ask: (question) => call("board", { question }),
    show(board, question) {
      show(board, question);
      if (board.rows.length && (question.intervals || board.may_be_close)) counting.run(question);
    },
    fail: hide,
  });
  // Intervals and close calls need each document to be counted, so they follow the table.
  const counting = new Loader(ui.countingStatus, {
    oneAtATime: true,
    label: ({ intervals }) => (intervals ? "Counting each document for the intervals…" : ""),
    ask: (question) => call("counted_board", { question }),
    show,
  });

  function hide() {
    ui.view.hidden = ui.chart.hidden = ui.languages.hidden = ui.pictures.hidden = true;
    ui.headline.textContent = "";
  }

  function refresh() {
    const question = controls.question();
    noteLink();
    counting.cancel();
    if (question.corpora.length) return loader.run(question);
    loader.cancel();
    hide();
    ui.headline.textContent = "No corpus is selected. Add one, or choose a preset.";
  }

  function show(board, question) {
    const names = `${board.rows.map(({ name }) => name)}`;
    if (names !== namesShown) ui.table.scrollTop = 0;
    namesShown = names;
    const isSameQuestion = JSON.stringify(question) === JSON.stringify(asked);
    asked = question;
    baselineShown = question.baseline || board.baseline;
    ui.view.hidden = false;
    ui.headline.textContent = board.headline;
    say(ui.languages, board.languages);
    const meanings = board.measures.map((each) => `${each.label}: ${each.description} ${each.lower_is_better ? "Lower" : "Higher"} is better.`);
    ui.meaning.textContent = `${meanings.join(" ")} Click a value for its evidence.`;
    ui.command.textContent = board.command;
    ui.ownCommand.hidden = !question.corpora.some((name) => /^(upload:|pasted-)/.test(name));
    say(ui.advice, board.advice);
    showGaps(board);
    controls.show(board);
    fill(ui.normalizing, legend(board.labels), board.normalizing).hidden = !ui.normalizing.textContent;
    table.show(board, buttons.of(board));
    const measured = buttons.takeMeasured();
    if (measured || !isSameQuestion) table.pointOut(measured);
    cost.show(board, question);
    pictures.show(board);
    const { of, on, baseline } = ui.evidence.dataset;
    if (!board.rows.some(({ name }) => name === of) || !question.corpora.includes(on)) closeEvidence(ui.evidence);
    else if (!ui.evidence.hidden && baseline !== baselineShown) showEvidence(ui.evidence, of, on, baselineShown, false);
  }

  function showGaps(board) {
    const line = (text, label, onclick) => h("p", {}, text, label ? h("button", { onclick }, label) : null);
    const needsBaseline = board.mix || board.measures.some(({ name }) => name === "relative");
    const [baseline, label] = board.stand_in ? board.usual_baseline : [board.baseline, board.baseline_label];
    const baselineRow = board.rows.find(({ names }) => names.includes(baseline));
    const lackBaseline = board.corpora
      .filter(({ name, bytes }, at) => needsBaseline && bytes && baselineRow?.tokens[at] == null && controls.canRead(name))
      .map(({ name }) => name);
    const measureBaseline = lackBaseline.length ? [`Measure ${label}`, () => buttons.measure([baseline], lackBaseline)] : null;
    const remedy = (!board.stand_in && board.rows.length && measureBaseline) ||
      [board.corpora.some(({ bytes }) => !bytes) && "Choose tokenizers to measure", openMeasuring];
    const gone = `Left out, as this server has no such corpus: ${board.missing.join(", ")}.`;
    const lines = [
      board.missing.length > 0 && line(gone, "Clear from the selection", () => controls.drop(board.missing)),
      board.stand_in && line(board.stand_in, ...(measureBaseline ?? [])),
      board.cautions.length > 0 && line(board.cautions.join(" "), ...remedy),
      board.notices.length > 0 && line(board.notices.join(" ")),
      controls.notice && line(controls.notice),
    ].filter(Boolean);
    fill(ui.gaps, lines).hidden = !lines.length;
  }

  const exporter = new Loader(ui.exportStatus, {
    label: () => "Exporting…",
    ask: (format) => {
      const order = table.shown.flatMap(({ names }) => names);
      return call("export_board", { question: asked, order, format, is_long: ui.exportForm.value === "long" });
    },
    show: ({ content }, format) => {
      download(`leaderboard.${format}`, content);
      say(ui.csvNote, format === "csv" && CSV_NOTE);
    },
  });

  fill(
    ui.measures,
    measures.map(({ name, label, description }) => [
      h("dt", {}, label),
      h("dd", {}, description, " ", h("code.hint", {}, name)),
    ]),
  );
  ui.copyLink.onclick = () => copy(ui.copyLink, linkTo("leaderboard", query()));
  ui.copyCommand.onclick = () => copy(ui.copyCommand, ui.command.textContent);
  ui.exports.onclick = ({ target }) => target.value && exporter.run(target.value);
  ui.exports.firstChild.title = CSV_NOTE;
  for (const part of [ui.exportForm, ui.chartChoice]) part.addEventListener("input", noteLink);
  tokenizers.onChange(refresh);
  whenChanged(() => [ui.evidence.dataset.of, ui.evidence.dataset.on], () => closeEvidence(ui.evidence));
  ui.tab.hidden = false;
  register("leaderboard", {
    query,
    restore({ query: given }) {
      controls.restore(given);
      settings.restore(given);
      cost.restore(given);
      refresh();
    },
  });
}
