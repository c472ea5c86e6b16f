// The controls of a sentence in several languages: which languages, which sentence, and where it comes from.

import { fill, h } from "../lib/dom.js";
import { tabLink } from "../lib/links.js";
import { MultiPicker } from "../lib/picker.js";
import { call } from "../lib/server.js";
import { MOST_TEXTS } from "../playground/shown-input.js";
import { inOtherLanguages } from "./sources.js";

/** @typedef {import("../playground/shown-input.js").Series} Series */

const TOO_MANY = `English can be compared with ${MOST_TEXTS - 1} languages at a time. Remove one, and then add another.`;

export class Languages {
  #chips = h("div.grow");
  #footer = h("p.hint");
  #another = h("button", { onclick: () => this.#ask({ sentence: this.#shown.sentence + 1 }) }, "Another sentence");
  #download = h(
    "button",
    { onclick: () => this.#fetch("Downloading FLORES…", () => inOtherLanguages({ flores: true })) },
    "Download FLORES for 200 languages (24 MB)",
  );
  element = h("div.stack.languages", {}, h("div.row", {}, this.#chips, this.#another), this.#footer);
  #shown = { sentence: 0, flores: false, credit: "" };
  /** @type {Map<boolean, Promise<Record<string, string>>>} */
  #corpora = new Map();
  #picker;
  #fetch;

  /** @param {import("./sources.js").Fetch} fetch */
  constructor(fetch) {
    this.#fetch = fetch;
    this.#picker = new MultiPicker(this.#chips, {
      label: "Add a language",
      options: async () =>
        Object.keys(await this.#listed())
          .filter((name) => name !== "English")
          .sort()
          .map((name) => ({ value: name, label: name })),
      onChange: () => this.#ask({}),
    });
  }

  /** @param {Series | null} series */
  async show(series) {
    this.element.hidden = !series?.translations;
    if (!series?.translations) return void fill(this.#footer);
    const names = series.labels.map(({ name }) => name);
    const { flores, credit } = (this.#shown = series.translations);
    this.#picker.values = names.slice(1);
    const source = h("span", { "data-credit": true }, flores ? credit : "These sample sentences are model-written.");
    fill(this.#footer, source, " ", !flores && this.#download);
    if (!flores) return;
    const corpora = await this.#listed().catch(() => null);
    if (!corpora || !source.isConnected) return;
    const query = names.filter((name) => name in corpora).map((name) => ["c", corpora[name]]);
    const link = tabLink("leaderboard", [...query, ["measure", "premium"]], "see the figures for 2,009 sentences");
    this.#footer.append("One sentence may not be typical, so ", link, ".");
  }

  /** Gives the corpus of each language that the present source has. */
  #listed() {
    const { flores } = this.#shown;
    const listed = this.#corpora.get(flores) ?? call("list_languages", { flores });
    this.#corpora.set(flores, listed);
    listed.catch(() => this.#corpora.delete(flores));
    return listed;
  }

  /** @param {{sentence?: number}} changes */
  #ask(changes) {
    const { sentence, flores } = this.#shown;
    const languages = this.#picker.values;
    this.#fetch("", async () => {
      if (languages.length >= MOST_TEXTS) throw Object.assign(new Error(TOO_MANY), { retry: false });
      return inOtherLanguages({ sentence, flores, languages, ...changes });
    });
  }
}
