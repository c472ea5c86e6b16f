// The "Measure your own" fold.

import { CorpusInput } from "../lib/corpus-input.js";
import { h, say } from "../lib/dom.js";
import { changedFields, showSettings } from "../lib/fold.js";
import { JobView } from "../lib/job.js";
import { KeptForm } from "../lib/kept-form.js";
import { corpora, tokenizerOptions, tokenizers } from "../lib/library.js";
import { ownTokenizers } from "../lib/own-tokenizers.js";
import { MultiPicker } from "../lib/picker.js";
import { call, settings } from "../lib/server.js";

/** Gives a function that opens the fold on the selected corpora. */
export function measuring(ui, controls) {
  const input = new CorpusInput(ui.corpusInput, {
    first: "listed",
    listsResults: true,
    listedLabel: "The selected corpora",
    chosen: () => controls.corpora,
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
  const form = new KeptForm("measuring", { input, tokenizers: chosen });
  showSettings(ui.measuring, () => [
    ...(`${chosen.values}` === `${settings.firstTokenizers}` ? [] : [chosen.values.join(", ") || "No tokenizer"]),
    ...changedFields(ui.measuring),
  ]);
  const job = new JobView(ui.job, ui.start, { kind: "measuring", form, onEnd, onOutdated });
  ownTokenizers(ui.ownTokenizers, (name) => (chosen.values = [...chosen.values, name]));
  ui.allAtHand.onclick = async () =>
    (chosen.values = (await tokenizers.get()).filter((each) => each.at_hand).map((each) => each.name));

  ui.start.onclick = () =>
    job.run(async (signal) => {
      const names = [...new Set([...chosen.values, ...controls.neededTokenizers])];
      return call("start_measuring", { ...(await input.values(signal)), tokenizers: names });
    });

  // Results are stored by content, so those of a kept upload still hold. Only what was said of the run goes.
  function onOutdated() {
    controls.forgetNotice();
    say(job.note, "");
  }

  async function onEnd(done, isNew) {
    if (!isNew) return say(job.note, [...done.notices, ...done.failures].join(" "));
    await Promise.allSettled([corpora.reload(), tokenizers.reload()]); // Even a cancelled run keeps the results that it finished.
    if (!done) return;
    say(job.note, done.notices.join(" "));
    controls.reveal(done.corpora, done.failures.join(" "), chosen.values);
    ui.headline.scrollIntoView({ block: "center" });
  }

  return () => {
    ui.measuring.open = true;
    ui.corpusInput.querySelector('[value="listed"]').click();
    ui.measuring.scrollIntoView({ behavior: "smooth", block: "nearest" });
  };
}
