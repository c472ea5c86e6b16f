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
import { Converter } from "./converter.js";
import { closeEvidence, showEvidence } from "./evidence.js";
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
    onCell: (tokenizer, corpus) => showEvidence(ui.evidence, tokenizer, corpus, asked.baseline),
    onSort: noteLink,
  });
  const pictures = new Pictures(ui);
  const controls = new Controls(ui, listed, measures, refresh);
  const converter = new Converter(ui, controls.picking, () => (updateConverterFold(), noteLink()));
  const openMeasuring = measuring(ui, controls);
  const buttons = new RowButtons(ui.rowJob, (corpus) => controls.canRead(corpus));
  const settings = linkSettings({
    sort: { get: () => table.sort, set: (sort) => (table.sort = sort) },
    export: ui.exportForm,
    bars: pictures.corpus,
    ...converter.settings,
  });
  const query = () => [...controls.query(), ...settings.query()];
  const updateConverterFold = showSettings(ui.converter, () => converter.describe());
  let asked;
  let namesShown;

  const loader = new Loader(ui.problem, {
    oneAtATime: true,
    label: () => (ui.view.hidden ? "Ranking the tokenizers…" : ""),
    dims: ui.view,
    uses: (question) => question.corpora,
    ask: (question) => call("board", { question }),
    show,
    fail: hide,
  });

  function hide() {
    ui.view.hidden = ui.pictures.hidden = true;
    ui.headline.textContent = "";
  }

  function refresh() {
    const question = controls.question();
    noteLink();
    if (question.corpora.length) return loader.run(question);
    loader.cancel();
    hide();
    ui.headline.textContent = "No corpus is selected. Add one, or choose a preset.";
  }

  function show(board, question) {
    const listed = board.table ?? board;
    const names = `${listed.rows.map(({ name }) => name)}`;
    if (names !== namesShown) ui.table.scrollTop = 0;
    namesShown = names;
    asked = question;
    const { measure } = board;
    ui.view.hidden = false;
    ui.headline.textContent = board.headline;
    ui.meaning.textContent = `${measure.description} ${measure.lower_is_better ? "Lower" : "Higher"} is better. Click a value for its evidence.`;
    say(ui.advice, board.advice);
    showGaps(board);
    controls.show(board);
    say(ui.normalizing, listed.normalizing);
    table.show(listed, { ...buttons.of(listed), tick: (row) => controls.shortlist.tickBox(row) });
    table.pointOut(buttons.takeMeasured());
    converter.show(question);
    pictures.show(board);
    const { of, on, baseline } = ui.evidence.dataset;
    if (!listed.rows.some(({ name }) => name === of) || !question.corpora.includes(on)) closeEvidence(ui.evidence);
    else if (!ui.evidence.hidden && baseline !== question.baseline) showEvidence(ui.evidence, of, on, question.baseline, false);
  }

  function showGaps(board) {
    const line = (text, label, onclick) => h("p", {}, text, label ? h("button", { onclick }, label) : null);
    const needsBaseline = board.mix || board.measure.name === "relative";
    const lackBaseline = board.corpora
      .filter(({ name, bytes }, at) => needsBaseline && bytes && board.baseline_row?.tokens[at] == null && controls.canRead(name))
      .map(({ name }) => name);
    const remedy = lackBaseline.length
      ? [`Measure ${board.baseline_label}`, () => buttons.measure([board.baseline], lackBaseline)]
      : [board.corpora.some(({ bytes }) => !bytes) && "Choose tokenizers to measure", openMeasuring];
    const gone = `Left out, as this server has no such corpus: ${board.missing.join(", ")}.`;
    const lines = [
      board.missing.length > 0 && line(gone, "Clear from the selection", () => controls.drop(board.missing)),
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
  ui.exports.onclick = ({ target }) => target.value && exporter.run(target.value);
  ui.exports.firstChild.title = CSV_NOTE;
  for (const part of [ui.exportForm, ui.costCorpus, ui.converter]) part.addEventListener("input", noteLink);
  tokenizers.onChange(refresh);
  whenChanged(() => [ui.evidence.dataset.of, ui.evidence.dataset.on], () => closeEvidence(ui.evidence));
  ui.tab.hidden = false;
  register("leaderboard", {
    query,
    restore({ query: given }) {
      controls.restore(given);
      settings.restore(given);
      refresh();
    },
  });
}
