// The three plots. They follow the table, and never make it wait.

import { drawBars } from "../lib/bars.js";
import { Choice } from "../lib/choice.js";
import { integer } from "../lib/format.js";
import { plain, plot } from "../lib/plot.js";
import { corpusChoices, shortName } from "./columns.js";
import { drawHeatMap } from "./heat-map.js";
import { placeLabels } from "./label-places.js";

export class Pictures {
  #timer;
  #isVisible = false;

  constructor(ui) {
    this.ui = ui;
    ui.costCorpus.onchange = () => this.#draw();
    this.corpus = new Choice(ui.costCorpus);
    new IntersectionObserver((entries) => {
      this.#isVisible = entries.at(-1).isIntersecting;
      if (this.#isVisible && this.#timer) this.#draw();
    }).observe(ui.pictures);
  }

  show(board) {
    this.board = board;
    this.ui.pictures.hidden = !board.rows.some((row) => row.rank);
    this.ui.pictures.ariaBusy = "true";
    this.corpus.offer(corpusChoices(board));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#draw(), this.#isVisible ? 250 : 1500);
  }

  #draw() {
    const { ui, board } = this;
    this.#timer = clearTimeout(this.#timer);
    const ranked = board.rows.filter((row) => row.rank);
    plot(ui.pareto, (colours) => pareto(board, ranked, colours, ui.pareto.clientWidth));
    drawBars(ui.costs, costs(board, ui.costCorpus.value));
    if (ranked.length) drawHeatMap(ui.heatMap, board);
    else ui.heatMap.replaceChildren();
    ui.pictures.ariaBusy = "false";
  }
}

function pareto({ measure, front }, rows, colours, width) {
  const points = (chosen) => ({
    x: chosen.map((row) => row.vocab_sizes[0]),
    y: chosen.map((row) => row.mean),
    text: chosen.map((row) => plain(shortName(row)) + (row.lossless < 1 ? " (lossy)" : "")),
    customdata: chosen.map((row) => plain(row.names.join(", "))),
    hovertemplate: "%{customdata}<br>%{x:,} ids: %{y:.4g}<extra></extra>",
    cliponaxis: false,
  });
  const best = front.map((name) => rows.find((row) => row.name === name)).filter(Boolean);
  const labels = placeLabels(points(best), points(rows), [width - 130, 360], measure.lower_is_better);
  return {
    data: [
      {
        ...points(rows.filter((row) => !best.includes(row))),
        mode: "markers",
        marker: { color: colours.faint, size: 7 },
      },
      {
        ...points(best),
        mode: "lines+markers+text",
        ...labels,
        marker: { color: colours.accent, size: 9 },
        line: { color: colours.accent, width: 1.5 },
      },
    ],
    layout: {
      height: 440,
      margin: { t: 20, r: 60, b: 10, l: 10 },
      xaxis: { type: "log", title: { text: "Vocabulary size" }, dtick: "D2", tickformat: "~s" },
      yaxis: { title: { text: `${plain(measure.label)} (${measure.lower_is_better ? "lower" : "higher"} is better)` } },
    },
  };
}

function costs({ corpora, rows }, corpus) {
  const index = corpora.findIndex(({ name }) => name === corpus);
  const sorted = rows
    .filter((row) => row.tokens[index])
    .sort((one, other) => !one.rank - !other.rank || one.tokens[index] - other.tokens[index]);
  const note = (row) =>
    row.rank
      ? `${(row.tokens[index] / sorted[0].tokens[index]).toFixed(2)}×${row.changed[index] ? " lossy" : ""}`
      : "unranked";
  return sorted.map((row) => ({
    label: shortName(row),
    title: row.names.join(", "),
    size: row.tokens[index],
    shown: integer(row.tokens[index]),
    note: note(row),
    classes: row.rank ? "" : ".lossy",
  }));
}
