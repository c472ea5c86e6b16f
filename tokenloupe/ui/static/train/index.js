import { parts, say } from "../lib/dom.js";
import { JobView } from "../lib/job.js";
import { corpora, tokenizers } from "../lib/library.js";
import { Loader } from "../lib/status.js";
import { TrainingForm } from "./form.js";
import { TrainedList } from "./list.js";

export function start(root) {
  const ui = parts(root);
  const form = new TrainingForm(ui);
  const trained = new TrainedList(ui, form, () => job.forgetOutcome());
  const job = new JobView(ui.job, ui.start, { kind: "training", form: form.kept, onEarlyResult, onEnd });
  new Loader(ui.formStatus, {
    ask: () => corpora.get(),
    label: () => "Loading the corpora…",
    show: (listed) => {
      form.offer(listed.corpora);
      ui.start.disabled = !job.row.hidden;
    },
  }).run();

  ui.start.onclick = () => {
    trained.forgetOutcome();
    job.run((signal) => form.start(signal));
  };

  function onEarlyResult({ name, example }) {
    trained.examples.set(name, example);
    trained.chosen = trained.beingRanked = name;
    tokenizers.reload().catch(() => trained.reload());
  }

  function onEnd(outcome, isNew) {
    if (outcome) trained.examples.set(outcome.name, outcome.example);
    if (!isNew) return trained.reload();
    if (outcome) trained.chosen = outcome.name;
    else if (trained.beingRanked && !trained.isRanked(trained.beingRanked))
      say(job.note, "The tokenizer is trained, but it was not ranked.");
    trained.beingRanked = "";
    tokenizers.reload().catch(() => trained.reload());
  }
}
