import { copy, debounced, fill, parts, say } from "../lib/dom.js";
import { noteLoaded } from "../lib/downloaded.js";
import { chooseFiles } from "../lib/drops.js";
import { integer } from "../lib/format.js";
import { tokenizers } from "../lib/library.js";
import { isCurrent, linkTo, register, remember } from "../lib/links.js";
import { ownTokenizers } from "../lib/own-tokenizers.js";
import { settings } from "../lib/server.js";
import { Loader } from "../lib/status.js";
import { askAhead } from "./asking.js";
import { offerOwnModel } from "./chat/own-model.js";
import { agreement } from "./differences.js";
import { isSame } from "./drafts.js";
import { readTextFile } from "./editor.js";
import { drawExamples, FIRST_TEXT, showCaption } from "./examples.js";
import { isTokenizerFile, listenForFiles } from "./file-drop.js";
import { InputArea } from "./input-area.js";
import { Inspector } from "./inspector.js";
import { offerDownloads } from "./models/downloads.js";
import { ModelTable } from "./models/table.js";
import { Panes } from "./panes.js";
import { MOST_TEXTS, toFragment, withTexts } from "./shown-input.js";

const LONGEST_LINK = 200_000;
const LONGEST_PARSED = 20_000;

// A new visitor's first tokens are fetched while Gradio is still starting.
if (!location.hash && !/[?&](tab|t)=/.test(location.search))
  for (const model of settings.firstModels) askAhead(model, { text: FIRST_TEXT });

export function start(root) {
  const ui = parts(root);
  const inspector = new Inspector(ui.inspector);
  const panes = makePanes(ui.panes);
  const survey = new ModelTable(ui, panes, open);
  const area = new InputArea(ui, { onChange: inputChanged, encode: (input) => (panes.all.find((pane) => pane.result?.hasIds) ?? panes.all[0]).resultFor(input) });
  const legendSoon = debounced(drawLegend, 50);
  const textsLoader = new Loader(ui.compareStatus, {
    label: (label) => label,
    ask: async (label, get) => (await Promise.all([get(), loadTextRows()]))[0],
    show: (changes) => area.replace(changes),
    fail: () => textRows?.arrange(),
  });
  let remembered = "";
  let surveyed;
  let textRows = null;
  /** The panes of each text. `panes` are the first text's. */
  const rows = () => textRows?.panes ?? [panes];
  const activeRow = () => rows()[area.active] ?? panes;

  function makePanes(host) {
    const made = new Panes(host, ui.paneTemplate, {
      onChange: (pane) => panesChanged(pane, made),
      onInspect(...what) {
        (area.isComparing ? host.parentElement : ui.legend).after(ui.inspector);
        inspector.open(...what);
      },
      area: () => area,
    });
    return made;
  }

  async function loadTextRows() {
    const { TextRows } = await import("../texts/rows.js");
    return (textRows ??= new TextRows(ui, { area, panes, makePanes, fetch: (...what) => textsLoader.run(...what) }));
  }

  function textRowsLoaded() {
    const linkProblem = ui.problem.textContent;
    inputChanged();
    if (linkProblem) say(ui.problem, linkProblem);
  }

  function showLoadFailure() {
    say(ui.problem, "The view of several texts could not be loaded. Check that the server is running, then reload.");
  }

  function compareWith(kind, text) {
    textsLoader.run(`Fetching other ${kind}…`, async () => {
      const { inOtherFormats, inOtherLanguages } = await import("../texts/sources.js");
      return kind === "formats" ? inOtherFormats(text) : inOtherLanguages();
    });
  }

  function open(spec) {
    panes.open(spec).element.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  function inputChanged(caret) {
    const { inputs, active, isComparing } = area;
    if (isComparing && !textRows) loadTextRows().then(textRowsLoaded, showLoadFailure);
    textRows?.arrange();
    switchesChanged();
    const refusals = inputs.map((input) => tooLong(input.text + (input.pair ?? ""), input.mode));
    say(ui.problem, refusals.find(Boolean));
    for (const [index, row] of rows().entries()) {
      const input = inputs[index];
      if (isSame(row.input, input)) continue;
      textsLoader.cancel();
      const isRefused = refusals[index] || (input.mode === "chat" && !input.text.trim());
      row.show(isRefused ? null : input, index === active ? caret : undefined);
    }
    textRows?.follow();
    if (surveyed !== activeRow().input) survey.show((surveyed = activeRow().input));
    say(ui.surveyOf, isComparing && area.nameOf(active));
    showCaption(ui.caption, area);
    offerOwnModel(ui.modelOffer, panes, open);
    drawButtons();
    if (isComparing) compare();
    rememberChange();
  }

  function drawButtons() {
    const { mode, series, others } = area.draft;
    ui.addPane.disabled = panes.isFull;
    ui.compareButtons.hidden = mode !== "text";
    ui.addVersion.disabled = others.length + 1 >= MOST_TEXTS || Boolean(series?.translations);
    ui.otherFormats.hidden = mode !== "text" || !isJson(area.input.text);
  }

  function panesChanged(pane, row) {
    if (pane?.result) noteLoaded(pane.result.name);
    textRows?.follow(row);
    inspector.update();
    ui.addPane.disabled = panes.isFull;
    compare();
    offerOwnModel(ui.modelOffer, panes, open);
    legendSoon();
    survey.followPanes();
    rememberChange();
  }

  function drawLegend() {
    const flows = [...ui.textRows.querySelectorAll(".flow.main")];
    const isDrawn = (entry) => flows.some((flow) => flow.querySelector(entry.dataset.explains));
    fill(ui.legend, [...ui.legendEntries.content.cloneNode(true).children].filter(isDrawn));
  }

  const described = () => JSON.stringify([query(), area.place]);

  function rememberChange() {
    if (remembered && remembered !== (remembered = described())) remember("playground");
  }

  function compare() {
    const counted = activeRow().all.map((pane) => pane.result).filter(Boolean);
    const results = counted.filter((result) => result.hasIds);
    const isComparable = results.length > 1 && results.every((result) => result.text === results[0].text);
    ui.textRows.classList.toggle("comparing", ui.differences.checked && isComparable);
    if (ui.differences.checked && results.length > 1 && results.some((result) => result.isOpening)) {
      return fill(ui.agreement, "Comparing…");
    }
    if (!ui.differences.checked || !isComparable) {
      const why =
        results.length < counted.length
          ? "Claude's tokens are not known, so comparing takes two other panes."
          : "Comparing takes two panes that show the same text.";
      return fill(ui.agreement, ui.differences.checked && why);
    }
    fill(ui.agreement, area.isComparing && `${area.nameOf(area.active)}: `, agreement(results, panes.comparesIds));
  }

  function switchesChanged() {
    ui.byIdsLabel.hidden = !ui.differences.checked;
    for (const row of rows()) {
      row.showsWhiteSpace = ui.whitespace.checked;
      row.comparesIds = ui.differences.checked && ui.byIds.checked;
    }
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
    for (const row of rows()) row.input = null;
    const specs = given.getAll("t").filter(Boolean);
    panes.arrange(specs.length ? specs : settings.firstModels, given.get("views")?.split(",") ?? []);
    for (const pane of panes.all) pane.isOpenedByLink = !state && Object.keys(fragment).length > 0;
    const problem = area.restore(early.text ? { fragment: { text: [early.text] } } : { state, fragment });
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
      if (others.length >= (area.draft.mode === "text" ? MOST_TEXTS : 1))
        throw new Error(
          `Text compares up to ${MOST_TEXTS} files, and Chat and Ids take one. To count more, measure them in the Leaderboard tab.`,
        );
      // Most of a large request is Base64 data, which stays in the browser.
      const longest = Math.max(settings.limits.characters, area.draft.mode === "chat" ? 10_000_000 : 0);
      const texts = await Promise.all([file, ...others].map((each) => readTextFile(each, longest)));
      const [[text], { mode, chat }] = [texts, area.draft];
      if (others.length) area.replace(withTexts(texts, { labels: [file, ...others].map(({ name }) => ({ name })) }));
      else area.replace({ ids: { ids: text }, chat: { chat: { ...chat, text } }, text: area.withText(text) }[mode]);
    } catch (error) {
      if (isTokenizer) toTokenizer();
      else say(ui.problem, error.message);
    }
  }

  function tokenizersChanged(all) {
    // A tokenizer of the user's own may be another under the same name.
    for (const { name, own } of all) for (const row of rows()) if (own && row.input) row.showing(name)?.refresh();
    survey.recount(all);
  }

  function tokenizerRemoved(name, successor) {
    for (const pane of panes.all.filter((each) => [each.spec, each.name].includes(name))) {
      if (successor || panes.all.length === 1) panes.replace(pane, successor ?? settings.firstModels[0]);
      else panes.remove(pane);
    }
  }

  function showExample(changes, tokenizer) {
    textsLoader.cancel();
    area.replace(changes);
    if (tokenizer && !panes.showing(tokenizer)) panes.open(tokenizer);
  }

  drawExamples(ui, showExample, compareWith);
  ui.addVersion.onclick = () => loadTextRows().then((loaded) => loaded.addVersion(), showLoadFailure);
  ui.otherFormats.onclick = () => compareWith("formats", area.input.text);
  ui.otherLanguages.onclick = () =>
    area.draft.series?.translations ? textRows?.focusLanguages() : compareWith("languages");
  ui.whitespace.onchange =
    ui.differences.onchange =
    ui.byIds.onchange =
      () => {
        switchesChanged();
        for (const pane of rows().flatMap((row) => row.all)) pane.draw();
        panesChanged();
      };
  ui.textRows.addEventListener("scroll", legendSoon, true);
  ui.addPane.onclick = async () => {
    const unused = (await tokenizers.get()).find(({ name, at_hand }) => at_hand && !panes.showing(name));
    panes.open(unused.best_known ?? unused.name).picker.input.focus();
  };
  ui.copyLink.onclick = () => {
    const link = linkTo("playground", query(), toFragment(area.inputs[0], area.draft));
    if (link.length <= LONGEST_LINK) copy(ui.copyLink, link);
    else copy(ui.copyLink, linkTo("playground", query()), "Copied without the text: it is too long");
  };
  const picture = new Loader(ui.pictureStatus, {
    label: () => "Drawing the picture…",
    ask: async () => (await import("../picture/save.js")).savePicture(ui.root, [ui.comparison, ui.textRows, ui.legend]),
    show() {},
  });
  ui.savePicture.onclick = () => picture.isBusy || picture.run();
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

/** A long text is judged by its ends alone, so that typing stays quick. The server says what is wrong with it. */
function isJson(text) {
  const trimmed = text.trim();
  if (!["[]", "{}"].includes(trimmed[0] + trimmed.at(-1))) return false;
  try {
    return text.length > LONGEST_PARSED || Boolean(JSON.parse(trimmed));
  } catch {
    return false;
  }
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
