import { copy, fill, h, parts, say } from "../lib/dom.js";
import { integer, percent } from "../lib/format.js";
import { tokenizers } from "../lib/library.js";
import { isCurrent, linkTo, register, remember } from "../lib/links.js";
import { ownTokenizers } from "../lib/own-tokenizers.js";
import { settings } from "../lib/server.js";
import { Editor, readTextFile } from "./editor.js";
import { Inspector } from "./inspector.js";
import { ModelInput } from "./model-input.js";
import { MOST_PANES, Panes } from "./panes.js";
import { sharedBoundaries } from "./result.js";
import { Survey } from "./survey.js";

const LONGEST_LINK = 200_000;

export function start(root) {
  const ui = parts(root);
  const inspector = new Inspector(ui.inspector);
  const panes = new Panes(ui.panes, ui.paneTemplate, {
    onChange: panesChanged,
    onInspect: (...what) => inspector.open(...what),
  });
  const survey = new Survey(ui, panes, open);
  const modelInput = new ModelInput(ui, inputChanged, () => panes.all[0].result?.ids.subarray(0, 200) ?? []);
  const editor = new Editor(ui.editor, (caret) => {
    if (modelInput.mode !== "text") modelInput.setMode("text");
    inputChanged(caret);
  });
  let remembered = "";

  function open(spec) {
    panes.open(spec).element.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  function inputChanged(caret) {
    const input = { text: editor.text, ...modelInput.options() };
    const refusal = tooLong(input.text + (input.pair ?? ""));
    say(ui.problem, refusal);
    panes.show(refusal ? null : input, caret);
    survey.show(panes.input);
    if (location.hash && remembered) remember("playground"); // The link no longer describes the view.
  }

  function panesChanged(pane) {
    if (!pane || pane === inspector.pane) inspector.close();
    ui.addPane.disabled = panes.all.length === MOST_PANES;
    compare();
    survey.draw();
    if (remembered && remembered !== (remembered = `${query()}`)) remember("playground");
  }

  function compare() {
    const results = panes.all.map((pane) => pane.result).filter(Boolean);
    const isComparable = results.length > 1 && results.every((result) => result.text === results[0].text);
    ui.panes.classList.toggle("comparing", ui.differences.checked && isComparable);
    if (!ui.differences.checked || !isComparable) {
      return fill(ui.agreement, ui.differences.checked && "Comparing takes two panes that show the same text.");
    }
    const { any, all } = sharedBoundaries(results);
    fill(ui.agreement, `${percent(any ? all / any : 1)} of the boundaries agree (${integer(all)} of ${integer(any)})`);
  }

  function query() {
    const switches = ["whitespace", "differences"].filter((name) => ui[name].checked);
    return [...panes.specs.map((spec) => ["t", spec]), ...switches.map((name) => [name, "1"])];
  }

  function restore({ query: given, fragment }) {
    remembered = "";
    // The box and the switch can be used a moment before this script starts.
    const early = panes.all.length ? {} : { text: editor.area.value || undefined, whitespace: ui.whitespace.checked };
    panes.showsWhiteSpace = ui.whitespace.checked = given.has("whitespace") || Boolean(early.whitespace);
    ui.differences.checked = given.has("differences");
    panes.input = null;
    panes.specs = given.getAll("t").some(Boolean) ? given.getAll("t").filter(Boolean) : settings.firstTokenizers;
    editor.set(early.text ?? fragment.text ?? (editor.text || Object.values(settings.examples)[0]));
    try {
      const before = JSON.stringify(modelInput.options());
      modelInput.restore(fragment.input);
      if (before !== JSON.stringify(modelInput.options())) inputChanged();
    } catch {
      say(ui.problem, "The link's model input is damaged, so it was left out. Copy the whole link again.");
    }
    remembered = `${query()}`;
  }

  async function openFile(file) {
    try {
      if (file) editor.set(await readTextFile(file, settings.limits.characters));
    } catch (error) {
      say(ui.problem, error.message);
    }
    ui.file.value = "";
  }

  fill(
    ui.examples,
    Object.entries(settings.examples).map(([name, text]) => h("button", { onclick: () => editor.set(text) }, name)),
  );
  ui.whitespace.onchange = () => {
    panes.showsWhiteSpace = ui.whitespace.checked;
    for (const pane of panes.all) pane.draw();
    panesChanged();
  };
  ui.differences.onchange = () => panesChanged();
  ui.addPane.onclick = async () => {
    const unused = (await tokenizers.get()).filter(({ name, at_hand }) => at_hand && !panes.specs.includes(name));
    panes.open((unused.find(({ name }) => name === "o200k_base") ?? unused[0]).name).picker.input.focus();
  };
  ui.copyLink.onclick = () => {
    const options = JSON.stringify(modelInput.options());
    const link = linkTo("playground", query(), { text: editor.text, ...(options === "{}" ? {} : { input: options }) });
    if (link.length <= LONGEST_LINK) copy(ui.copyLink, link);
    else copy(ui.copyLink, linkTo("playground", query()), "Copied without the text: it is too long");
  };
  ui.openFile.onclick = () => ui.file.click();
  ui.file.onchange = () => openFile(ui.file.files[0]);
  // In the capture phase, or the long editor would insert the file at the pointer.
  for (const type of ["dragover", "drop"]) {
    root.addEventListener(
      type,
      (event) => {
        if (!event.dataTransfer.types.includes("Files") || event.target.type === "file") return;
        event.preventDefault();
        event.stopPropagation();
        if (type === "drop") openFile(event.dataTransfer.files[0]);
      },
      true,
    );
  }

  // Nothing is tokenized until the tab is seen.
  const appearing = new ResizeObserver(() => {
    if (!ui.root.clientWidth || !isCurrent("playground")) return;
    appearing.disconnect();
    register("playground", { restore, query });
    ownTokenizers(ui.own, open);
    tokenizers.watch(() => survey.recount());
  });
  appearing.observe(ui.root);
}

function tooLong(text) {
  const limit = settings.limits.characters;
  if (text.length <= limit) return "";
  const characters = text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);
  if (characters <= limit) return "";
  return `The text has ${integer(characters)} characters, and the limit is ${integer(limit)}. Shorten it, or measure it as a corpus in the Leaderboard tab.`;
}
