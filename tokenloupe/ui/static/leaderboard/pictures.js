// The three plots. They follow the table, and never make it wait.

import { Choice } from "../lib/choice.js";
import { fill, h } from "../lib/dom.js";
import { plot } from "../lib/plot.js";
import { Loader } from "../lib/status.js";
import { heatMap } from "./figures/heat-map.js";
import { pareto } from "./figures/pareto.js";
import { saveSlide } from "./figures/slide.js";
import { chartChoices, tokens } from "./figures/tokens.js";

export class Pictures {
  #timer;
  #isVisible = false;

  constructor(ui) {
    this.ui = ui;
    ui.chartChoice.onchange = () => this.#drawIn(ui.chart);
    this.corpus = new Choice(ui.chartChoice);
    new IntersectionObserver((entries) => {
      this.#isVisible = entries.at(-1).isIntersecting;
      if (this.#isVisible && this.#timer) this.#draw();
    }).observe(ui.pictures);
    this.figures = { pareto, tokens: (board) => tokens(board, ui.chartChoice.value), "heat-map": heatMap };
    const saving = new Loader(ui.figureStatus, {
      ask: (name, format) => saveSlide(`tokenloupe-${name}`, format, `Text: ${this.board.credits.join(" ")}`, this.figures[name](this.board)),
      show() {},
    });
    for (const host of ui.tab.querySelectorAll("[data-figure]")) {
      const button = (format) =>
        h("button.quiet", { title: "Download it for a slide", onclick: () => saving.run(host.dataset.figure, format) }, format.toUpperCase());
      fill(host, ["svg", "png"].map(button));
    }
  }

  show(board) {
    this.board = board;
    this.ui.chart.hidden = this.ui.pictures.hidden = !board.rows.some((row) => row.rank);
    this.ui.pictures.ariaBusy = "true";
    this.corpus.offer(chartChoices(board));
    this.#drawIn(this.ui.chart);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#draw(), this.#isVisible ? 250 : 1500);
  }

  async #draw() {
    const { ui, board } = this;
    this.#timer = clearTimeout(this.#timer);
    await this.#drawIn(ui.pictures);
    if (board === this.board) ui.pictures.ariaBusy = "false";
  }

  #drawIn(part) {
    const font = { family: getComputedStyle(part).fontFamily, size: 12 };
    const drawing = [...(part.hidden ? [] : part.querySelectorAll("[data-plot]"))].map((host) => {
      const { unit, draw } = this.figures[host.dataset.plot](this.board);
      host.closest("section").querySelector(".hint").textContent = unit;
      return plot(host, (colours) => draw({ colours, font, width: host.clientWidth, height: +(host.dataset.height ?? 0) }));
    });
    return Promise.all(drawing);
  }
}
