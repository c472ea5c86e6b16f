// The "Measure your own" fold.

import { CorpusInput } from "../lib/corpus-input.js";
import { fill, h, say } from "../lib/dom.js";
import { JobView } from "../lib/job.js";
import { corpora, tokenizerOptions, tokenizers } from "../lib/library.js";
import { ownTokenizers } from "../lib/own-tokenizers.js";
import { MultiPicker } from "../lib/picker.js";
import { call, settings } from "../lib/server.js";

/** `selection` is the tab's corpus picker. Gives a function that opens the fold on that selection. */
export function measuring(ui, selection, onChange) {
  const input = new CorpusInput(ui.corpusInput, {
    first: "upload",
    listedLabel: "The selected corpora",
    chosen: () => selection.values,
    listedView: h(
      "p.hint",
      {},
      "Those chosen at the top of this tab. A built-in corpus is downloaded first if need be.",
    ),
  });
  const chosen = new MultiPicker(ui.tokenizers, {
    label: "Add a tokenizer",
    placeholder: "Add a tokenizer, a model or a Hub id",
    options: tokenizerOptions,
    anyName: true,
  });
  chosen.values = settings.firstTokenizers;
  const job = new JobView(ui.job, ui.start);
  ownTokenizers(ui.ownTokenizers, (name) => (chosen.values = [...chosen.values, name]));
  ui.allAtHand.onclick = async () =>
    (chosen.values = (await tokenizers.get()).filter((each) => each.at_hand).map((each) => each.name));

  ui.start.onclick = async () => {
    const done = await job.run(async () =>
      call("start_measuring", { ...(await input.values()), tokenizers: chosen.values }),
    );
    await Promise.all([corpora.reload(), tokenizers.reload()]);
    if (done) {
      selection.values = [...selection.values, ...done.corpora];
      say(job.note, done.notices.join(" "));
    }
    await onChange(); // Even a cancelled run keeps the results that it finished.
    if (done) ui.view.scrollIntoView({ behavior: "smooth" });
  };

  const row = ({ name }) => {
    const remove = async () => {
      await call("remove_corpus", { name }).catch((error) => say(job.problem, error.message));
      await corpora.reload();
      selection.values = selection.values.filter((each) => each !== name);
      onChange();
    };
    return h(
      "li.row",
      {},
      h("span.grow", {}, name),
      h("button", { onclick: remove, "aria-label": `Delete ${name}` }, "Delete"),
    );
  };
  corpora.watch((listed) => fill(ui.ownCorpora, listed.corpora.filter((each) => each.own).map(row)));

  return () => {
    ui.measuring.open = true;
    ui.corpusInput.querySelector('[value="listed"]').click();
    ui.measuring.scrollIntoView({ behavior: "smooth", block: "nearest" });
  };
}
