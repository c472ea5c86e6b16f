// The three plots. They follow the table, and never make it wait.

import { setOptions } from "../lib/dom.js";
import { integer } from "../lib/format.js";
import { plain, plot } from "../lib/plot.js";
import { formatted } from "./table.js";

export class Pictures {
  #timer;
  #isVisible = false;

  constructor(ui) {
    this.ui = ui;
    ui.costCorpus.onchange = () => this.#draw();
    new IntersectionObserver((entries) => {
      this.#isVisible = entries.at(-1).isIntersecting;
      if (this.#isVisible && this.#timer) this.#draw();
    }).observe(ui.pictures);
  }

  show(board, rows) {
    Object.assign(this, { board, rows });
    this.ui.pictures.hidden = !rows.some((row) => row.rank);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#draw(), this.#isVisible ? 250 : 1500);
  }

  #draw() {
    const { ui, board, rows } = this;
    this.#timer = clearTimeout(this.#timer);
    const ranked = rows.filter((row) => row.rank).sort((one, other) => one.rank - other.rank);
    if (!ranked.length) return;
    const measured = board.corpora.filter((corpus) => corpus.bytes);
    setOptions(
      ui.costCorpus,
      measured.map(({ name, title }) => [name, name === title ? name : `${title} (${name})`]),
    );
    plot(ui.pareto, (colours) => pareto(board, ranked, colours));
    plot(ui.costs, (colours) => costs(board, rows, ui.costCorpus.value, colours));
    plot(ui.heatMap, (colours) => heatMap(board, ranked, colours));
  }
}

function pareto({ measure, front }, rows, colours) {
  const points = (chosen) => ({
    x: chosen.map((row) => row.vocab_size),
    y: chosen.map((row) => row.score),
    text: chosen.map((row) => plain(row.name)),
    hovertemplate: "%{text}<br>%{x:,} ids: %{y:.4g}<extra></extra>",
    cliponaxis: false,
  });
  const best = front.map((name) => rows.find((row) => row.name === name)).filter(Boolean);
  const sides = measure.lower_is_better ? ["top right", "bottom left"] : ["bottom right", "top left"];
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
        textposition: best.map((_, at) => sides[at % 2]),
        marker: { color: colours.accent, size: 9 },
        line: { color: colours.accent, width: 1.5 },
      },
    ],
    layout: {
      height: 440,
      margin: { t: 20, r: 60, b: 10, l: 10 },
      xaxis: { type: "log", title: { text: "vocabulary size" }, dtick: "D2", tickformat: "~s" },
      yaxis: { title: { text: `${measure.name} (${measure.lower_is_better ? "lower" : "higher"} is better)` } },
    },
  };
}

function costs({ corpora }, rows, corpus, colours) {
  const index = corpora.findIndex(({ name }) => name === corpus);
  const sorted = rows
    .filter((row) => row.tokens[index])
    .sort((one, other) => !one.rank - !other.rank || one.tokens[index] - other.tokens[index]);
  const fewest = sorted[0]?.tokens[index];
  const label = (row) =>
    `${integer(row.tokens[index])} · ${row.rank ? `${(row.tokens[index] / fewest).toFixed(2)}×` : "unranked"}`;
  return {
    data: [
      {
        type: "bar",
        orientation: "h",
        y: sorted.map((row) => plain(row.name)),
        x: sorted.map((row) => row.tokens[index]),
        text: sorted.map(label),
        textposition: "outside",
        cliponaxis: false,
        hoverinfo: "skip",
        constraintext: "none",
        marker: {
          color: sorted.map((row) => (row.rank ? colours.accent : colours.warning)),
          pattern: { shape: sorted.map((row) => (row.rank ? "" : "/")) },
        },
      },
    ],
    layout: {
      height: 20 * sorted.length + 20,
      margin: { t: 4, r: 110, b: 4, l: 10 },
      xaxis: { visible: false },
      yaxis: { type: "category", autorange: "reversed", dtick: 1, showgrid: false, ticksuffix: " " },
    },
  };
}

function heatMap({ measure, corpora }, rows, colours) {
  const isShort = corpora.length <= 14;
  const labels = corpora.map(({ name, title }) =>
    plain(corpora.filter((each) => each.title === title).length > 1 ? name : title),
  );
  const values = rows.flatMap((row) => row.values).filter((value) => value != null);
  const scale = measure.is_share ? (value) => value : Math.log; // A few costly languages would wash out the rest.
  const [low, high] = [Math.min, Math.max].map((pick) => values.reduce((one, other) => pick(one, other)));
  return {
    data: [
      {
        type: "heatmap",
        x: labels,
        y: rows.map((row) => plain(row.name)),
        xgap: +isShort,
        ygap: 1,
        z: rows.map((row) => row.values.map((value) => (value == null ? null : scale(value)))),
        text: rows.map((row) => row.values.map((value) => plain(formatted(measure, value)))),
        texttemplate: isShort ? "%{text}" : "",
        hovertemplate: "%{y} on %{x}: %{text}<extra></extra>",
        hoverongaps: false,
        colorscale: [
          [0, colours.surface],
          [1, colours.shade],
        ],
        textfont: { color: colours.ink },
        reversescale: measure.lower_is_better,
        colorbar: {
          thickness: 10,
          outlinewidth: 0,
          tickvals: [low, high].map(scale),
          ticktext: [low, high].map((value) => plain(formatted(measure, value))),
        },
      },
    ],
    layout: {
      height: 22 * rows.length + (isShort ? 60 : 170),
      xaxis: { type: "category", side: "top", showgrid: false },
      yaxis: { type: "category", autorange: "reversed", dtick: 1, showgrid: false },
    },
  };
}
