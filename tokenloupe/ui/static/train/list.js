// The tokenizers that were trained here. The chosen one's report shows below them.

import { download, fill, h, say } from "../lib/dom.js";
import { integer } from "../lib/format.js";
import { JobView } from "../lib/job.js";
import { tokenizers } from "../lib/library.js";
import { attempt, removeButton } from "../lib/own-actions.js";
import { call } from "../lib/server.js";
import { Loader, showLoading } from "../lib/status.js";
import { showReport } from "./report.js";
import { someOf } from "./trained.js";

/** @typedef {import("./trained.js").Trained} Trained */

export class TrainedList {
  /** The name of the one whose report shows. By default, the newest. */
  chosen = "";
  beingRanked = "";
  /** @type {Map<string, import("./trained.js").Example>} By name. The server stores none of a visitor's own text. */
  examples = new Map();
  /** @type {Trained[]} */
  #all = [];
  #ui;
  #form;
  #loader;
  #ranking;
  #onRank;
  /** It is never shown: a failed ranking's Retry presses it, and it is disabled while one runs. */
  #rankAgain = document.createElement("button");

  /**
   * @param {Record<string, HTMLElement>} ui
   * @param {import("./form.js").TrainingForm} form
   * @param {() => void} onRank Called when a ranking starts.
   */
  constructor(ui, form, onRank) {
    this.#onRank = onRank;
    this.#ui = ui;
    this.#form = form;
    const onEnd = () => {
      this.beingRanked = "";
      this.reload();
    };
    this.#ranking = new JobView(ui.rankingJob, this.#rankAgain, { kind: "ranking", onEnd });
    this.#loader = new Loader(ui.listStatus, {
      ask: () => call("list_trained"),
      label: () => (this.#all.length ? "" : "Loading…"),
      show: (all) => {
        this.#all = all;
        this.#draw();
      },
    });
    this.reload();
    tokenizers.onChange(() => this.reload());
  }

  reload() {
    this.#loader.run();
  }

  /** Takes the last ranking's failure or "Cancelled." off the page. */
  forgetOutcome() {
    this.#ranking.forgetOutcome();
  }

  /** @param {string} name */
  isRanked(name) {
    return this.#all.some((trained) => trained.name === name && trained.places);
  }

  /**
   * @param {string} name
   * @param {{download?: boolean}} [settings]
   */
  #rank(name, settings) {
    this.#rankAgain.onclick = () => {
      this.#onRank();
      this.chosen = this.beingRanked = name;
      this.#ranking.run(() => call("start_ranking", { name, ...this.#form.forRanking, ...settings }));
      this.#draw();
    };
    this.#rankAgain.click();
  }

  #draw() {
    const shown = this.#all.find(({ name }) => name === this.chosen) ?? this.#all[0];
    this.#ui.none.hidden = Boolean(shown);
    this.#ui.outcome.hidden = !shown;
    say(this.#ui.listProblem, "");
    fill(
      this.#ui.list,
      this.#all.map((trained) => this.#row(trained, trained === shown)),
    );
    if (shown) {
      const { name, extension, corpora = [] } = shown;
      showReport(
        this.#ui,
        { ...shown, example: shown.example ?? this.examples.get(name) },
        {
          usePattern: () => extension && this.#form.suggest(extension, corpora),
          rankWithAll: () => this.#rank(name, { download: true }),
        },
      );
    }
    const isWaiting = shown?.held_out && !shown.places && shown.name === this.beingRanked;
    showLoading(this.#ui.ranking, isWaiting ? "Ranking it against the catalog…" : "");
  }

  /**
   * @param {Trained} trained
   * @param {boolean} isShown
   */
  #row(trained, isShown) {
    const { name, algorithm, vocab_size, corpora, places, held_out, extension } = trained;
    const { listProblem, list } = this.#ui;
    const choose = () => {
      this.chosen = name;
      this.#draw();
      /** @type {HTMLElement | null} */ (list.querySelector("[aria-current] button"))?.focus();
    };
    /** @param {boolean} word_level */
    const save = (word_level) =>
      attempt(listProblem, async () => {
        const { file, content } = await call("trained_file", { name, word_level });
        download(file, content);
      });
    const saveFolder = () =>
      attempt(listProblem, async () =>
        download(`${name.replace(/^trained:/, "")}.zip`, await call("trained_folder", { name })),
      );
    const canBeRanked = held_out && !places && name !== this.beingRanked;
    const lacking = places ? "Unranked" : name === this.beingRanked ? "Ranking…" : "Not ranked";
    const source = corpora ? `, from ${someOf(corpora, 2)}` : "";
    return h(
      "li",
      { "data-trained": name, "aria-current": isShown && "true" },
      h(
        "div.about",
        {},
        h("button.quiet", { onclick: choose, title: "Show its report" }, name),
        trained.rank ? h("span.badge.rank", {}, `Rank ${trained.rank}`) : h("span.badge", {}, lacking),
        h("span.hint", {}, `${algorithm}, ${integer(vocab_size)} ids${source}`),
      ),
      h(
        "div.row",
        {},
        canBeRanked
          ? h("button", { onclick: () => this.#rank(name), disabled: this.#rankAgain.disabled }, "Rank")
          : null,
        trained.is_word_dictionary &&
          h(
            "button",
            { onclick: () => save(true), title: "A tokenizer.json that transformers loads" },
            "Download as WordLevel",
          ),
        !extension && h("button", { onclick: () => save(false) }, "Download"),
        h("button", { onclick: saveFolder, title: "A zip of the files that AutoTokenizer loads" }, "Download folder"),
        removeButton(name, listProblem),
      ),
    );
  }
}
