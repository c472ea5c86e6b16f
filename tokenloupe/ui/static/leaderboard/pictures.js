// The three plots. They follow the table, and never make it wait.

import { Choice } from "../lib/choice.js";
import { fill, h } from "../lib/dom.js";
import { plot } from "../lib/plot.js";
import { Loader } from "../lib/status.js";
import { corpusChoices } from "./columns.js";
import { MIX, costs } from "./figures/costs.js";
import { heatMap } from "./figures/heat-map.js";
import { pareto } from "./figures/pareto.js";
import { saveSlide } from "./figures/slide.js";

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
    this.figures = { pareto, costs: (board) => costs(board, ui.costCorpus.value), "heat-map": heatMap };
    const saving = new Loader(ui.figureStatus, {
      ask: (name, format) => saveSlide(`tokenloupe-${name}`, format, this.board, this.figures[name](this.board)),
      show() {},
    });
    for (const host of ui.pictures.querySelectorAll("[data-figure]")) {
      const button = (format) =>
        h("button.quiet", { title: "Download it for a slide", onclick: () => saving.run(host.dataset.figure, format) }, format.toUpperCase());
      fill(host, ["svg", "png"].map(button));
    }
  }

  show(board) {
    this.board = board;
    this.ui.pictures.hidden = !board.rows.some((row) => row.rank);
    this.ui.pictures.ariaBusy = "true";
    this.corpus.offer([...(board.mix ? [[MIX, "The mix"]] : []), ...corpusChoices(board)]);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#draw(), this.#isVisible ? 250 : 1500);
  }

  async #draw() {
    const { ui, board } = this;
    this.#timer = clearTimeout(this.#timer);
    const font = { family: getComputedStyle(ui.pictures).fontFamily, size: 12 };
    const hosts = board.rows.some((row) => row.rank) ? [...ui.pictures.querySelectorAll("[data-plot]")] : [];
    const drawing = hosts.map((host) => {
      const { unit, draw } = this.figures[host.dataset.plot](board);
      host.closest("section").querySelector(".hint").textContent = unit;
      return plot(host, (colours) => draw({ colours, font, width: host.clientWidth, height: +(host.dataset.height ?? 0) }));
    });
    await Promise.all(drawing);
    if (board === this.board) ui.pictures.ariaBusy = "false";
  }
}
