import { copy, debounced, fill, parts, say } from "../lib/dom.js";
import { noteLoaded } from "../lib/downloaded.js";
import { chooseFiles } from "../lib/drops.js";
import { integer } from "../lib/format.js";
import { tokenizers } from "../lib/library.js";
import { isCurrent, linkTo, register, remember } from "../lib/links.js";
import { ownTokenizers } from "../lib/own-tokenizers.js";
import { settings } from "../lib/server.js";
import { agreement } from "./differences.js";
import { offerDownloads } from "./downloads.js";
import { readTextFile } from "./editor.js";
import { drawExamples, showCaption } from "./examples.js";
import { isTokenizerFile, listenForFiles } from "./file-drop.js";
import { InputArea } from "./input-area.js";
import { Inspector } from "./inspector.js";
import { MOST_PANES, Panes } from "./panes.js";
import { toFragment } from "./shown-input.js";
import { Survey } from "./survey.js";

const LONGEST_LINK = 200_000;

export function start(root) {
  const ui = parts(root);
  const inspector = new Inspector(ui.inspector);
  const panes = new Panes(ui.panes, ui.paneTemplate, {
    onChange: panesChanged,
    onInspect: (...what) => inspector.open(...what),
    area: () => area,
  });
  const survey = new Survey(ui, panes, open);
  const area = new InputArea(ui, { onChange: inputChanged, encode: (input) => panes.all[0].resultFor(input) });
  const legendSoon = debounced(drawLegend, 50);
  let remembered = "";

  function open(spec) {
    panes.open(spec).element.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  function inputChanged(caret) {
    const { input } = area;
    const refusal = tooLong(input.text + (input.pair ?? ""), input.mode);
    say(ui.problem, refusal);
    panes.show(refusal || (input.mode === "chat" && !input.text.trim()) ? null : input, caret);
    survey.show(panes.input);
    showCaption(ui.caption, input);
    rememberChange();
  }

  function panesChanged(pane) {
    if (pane?.result) noteLoaded(pane.result.name);
    inspector.update();
    ui.addPane.disabled = panes.all.length === MOST_PANES;
    compare();
    legendSoon();
    survey.draw();
    rememberChange();
  }

  function drawLegend() {
    const flows = [...ui.panes.querySelectorAll(".flow.main")];
    const isDrawn = (entry) => flows.some((flow) => flow.querySelector(entry.dataset.explains));
    fill(ui.legend, [...ui.legendEntries.content.cloneNode(true).children].filter(isDrawn));
  }

  const described = () => JSON.stringify([query(), area.place]);

  function rememberChange() {
    if (remembered && remembered !== (remembered = described())) remember("playground");
  }

  function compare() {
    const results = panes.all.map((pane) => pane.result).filter(Boolean);
    const isComparable = results.length > 1 && results.every((result) => result.text === results[0].text);
    ui.panes.classList.toggle("comparing", ui.differences.checked && isComparable);
    if (ui.differences.checked && results.length > 1 && results.some((result) => result.isOpening)) {
      return fill(ui.agreement, "Comparing…");
    }
    if (!ui.differences.checked || !isComparable) {
      return fill(ui.agreement, ui.differences.checked && "Comparing takes two panes that show the same text.");
    }
    fill(ui.agreement, agreement(results, panes.comparesIds));
  }

  function switchesChanged() {
    ui.byIdsLabel.hidden = !ui.differences.checked;
    panes.showsWhiteSpace = ui.whitespace.checked;
    panes.comparesIds = ui.differences.checked && ui.byIds.checked;
  }

  function query() {
    const views = panes.all.map((pane) => pane.view);
    const others = {
      views: views.some((view) => view !== "text") && views.join(),
      whitespace: panes.showsWhiteSpace && "1",
      differences: ui.differences.checked && (panes.comparesIds ? "ids" : "1"),
    };
    return [...panes.specs.map((spec) => ["t", spec]), ...Object.entries(others).filter(([, value]) => value)];
  }

  function restore({ query: given, fragment, state }) {
    remembered = "";
    // The box and the switch can be used a moment before this script starts.
    const early = panes.all.length
      ? {}
      : { text: ui.editor.firstElementChild.value, whitespace: ui.whitespace.checked };
    ui.whitespace.checked = given.has("whitespace") || Boolean(early.whitespace);
    ui.differences.checked = given.has("differences");
    ui.byIds.checked = given.get("differences") === "ids";
    switchesChanged();
    panes.input = null;
    const specs = given.getAll("t").filter(Boolean);
    panes.arrange(specs.length ? specs : settings.firstTokenizers, given.get("views")?.split(",") ?? []);
    for (const pane of panes.all) pane.isOpenedByLink = !state && Object.keys(fragment).length > 0;
    const problem = area.restore(early.text ? { fragment: { text: early.text } } : { state, fragment });
    if (problem) say(ui.problem, problem);
    remembered = described();
  }

  async function openFiles([file, ...others], isDropped) {
    const toTokenizer = () => {
      chooseFiles(ui.ownFold, ui.own.querySelector("[type=file]"), [file, ...others]);
      ui.ownFold.scrollIntoView({ block: "nearest" });
    };
    const isTokenizer = (await Promise.all([file, ...others].map((each) => isTokenizerFile(each).catch(() => false)))).includes(true);
    if (isTokenizer && isDropped) return toTokenizer();
    try {
      if (others.length)
        throw new Error("Drop one file at a time. To count several, measure them in the Leaderboard tab.");
      const text = await readTextFile(file, settings.limits.characters);
      const { mode, chat } = area.draft;
      area.replace({ ids: { ids: text }, chat: { chat: { ...chat, text } }, text: { text } }[mode]);
    } catch (error) {
      if (isTokenizer) toTokenizer();
      else say(ui.problem, error.message);
    }
  }

  function tokenizersChanged(all) {
    // A tokenizer of the user's own may be another under the same name.
    for (const { name, own } of all) if (own && panes.input) panes.showing(name)?.refresh();
    survey.recount(all);
  }

  function tokenizerRemoved(name, successor) {
    for (const pane of panes.all.filter((each) => [each.spec, each.name].includes(name))) {
      if (successor || panes.all.length === 1) panes.replace(pane, successor ?? settings.firstTokenizers[0]);
      else panes.remove(pane);
    }
  }

  drawExamples(ui, (changes, tokenizer) => {
    area.replace(changes);
    if (tokenizer && !panes.showing(tokenizer)) panes.open(tokenizer);
  });
  ui.whitespace.onchange =
    ui.differences.onchange =
    ui.byIds.onchange =
      () => {
        switchesChanged();
        for (const pane of panes.all) pane.draw();
        panesChanged();
      };
  ui.panes.addEventListener("scroll", legendSoon, true);
  ui.addPane.onclick = async () => {
    const unused = (await tokenizers.get()).filter(({ name, at_hand }) => at_hand && !panes.showing(name));
    panes.open((unused.find(({ name }) => name === "o200k_base") ?? unused[0]).name).picker.input.focus();
  };
  ui.copyLink.onclick = () => {
    const link = linkTo("playground", query(), toFragment(area.input));
    if (link.length <= LONGEST_LINK) copy(ui.copyLink, link);
    else copy(ui.copyLink, linkTo("playground", query()), "Copied without the text: it is too long");
  };
  ui.openFile.onclick = () => ui.file.click();
  listenForFiles(root, ui.file, openFiles);

  // Nothing is tokenized until the tab is seen.
  const appearing = new ResizeObserver(() => {
    if (!ui.root.clientWidth || !isCurrent("playground")) return;
    appearing.disconnect();
    register("playground", { restore, query, state: () => area.place });
    ownTokenizers(ui.own, open);
    offerDownloads(ui.downloads);
    tokenizers.watch(tokenizersChanged);
    tokenizers.onRemoved(tokenizerRemoved);
  });
  appearing.observe(ui.root);
}

function tooLong(text, mode) {
  const limit = settings.limits.characters;
  if (text.length <= limit) return "";
  const characters = text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);
  if (characters <= limit) return "";
  if (mode === "ids")
    return `The ids take ${integer(characters)} characters, and the limit is ${integer(limit)}. Decode fewer at a time.`;
  return `The text has ${integer(characters)} characters, and the limit is ${integer(limit)}. Shorten it, or measure it as a corpus in the Leaderboard tab.`;
}
