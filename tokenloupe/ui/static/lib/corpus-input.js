import { choice, fill, h } from "./dom.js";
import { corpora } from "./library.js";
import { call, upload } from "./server.js";

/** Where a run's text comes from: uploaded files, pasted text, or the corpora that `chosen()` names. */
export class CorpusInput {
  constructor(host, { listedLabel, listedView, chosen, first }) {
    this.chosen = chosen;
    this.files = h("input", { type: "file", multiple: true, "aria-label": "Corpus files" });
    this.text = h("textarea", {
      rows: 5,
      dir: "auto",
      "aria-label": "Corpus text",
      placeholder: "One document a line",
    });
    this.reading = {
      column: h("input", { type: "text", placeholder: "text", size: 10 }),
      split: h(
        "select",
        {},
        [
          ["", "by file type"],
          ["lines", "lines"],
          ["files", "files"],
        ].map(([value, label]) => h("option", { value }, label)),
      ),
      encoding: h("input", { type: "text", placeholder: "utf-8", size: 8 }),
    };
    const fields = Object.entries(this.reading).map(([name, field]) =>
      h("label", {}, name[0].toUpperCase() + name.slice(1), field),
    );
    this.views = {
      listed: listedView,
      upload: h(
        "div.stack",
        {},
        h("div.row", {}, this.files, fields),
        h("p.hint", {}, "Text, source code, JSON, JSON Lines, CSV, TSV or Parquet; plain, or as gz, xz, bz2 or zst."),
      ),
      paste: this.text,
    };
    const labels = { listed: listedLabel, upload: "Upload files", paste: "Paste text" };
    const order = new Set([first, ...Object.keys(labels)]);
    const buttons = h(
      "div.choice",
      { role: "group", "aria-label": "Source of the text" },
      [...order].map((value) => h("button", { type: "button", value }, labels[value])),
    );
    host.classList.add("stack");
    fill(host, buttons, Object.values(this.views));
    choice(buttons, (source) => this.#show(source))(first);
    this.#show(first);
  }

  #show(source) {
    this.source = source;
    for (const [name, view] of Object.entries(this.views)) view.hidden = name !== source;
  }

  /** The `corpora` and `text` of a call. Files are uploaded first. */
  async values() {
    if (this.source === "listed") return { corpora: this.chosen() };
    if (this.source === "paste") return { corpora: [], text: this.text.value };
    if (!this.files.files.length) throw new Error("No file is chosen. Choose one or more first.");
    const reading = Object.fromEntries(Object.entries(this.reading).map(([name, field]) => [name, field.value.trim()]));
    const { name } = await call("add_corpus", { batch: await upload([...this.files.files], "corpus"), ...reading });
    await corpora.reload();
    return { corpora: [name] };
  }
}
