// One tokenizer's pane: it asks for its result and draws it.

import { CSV_NOTE } from "../lib/csv.js";
import { choice, copy, debounced, download, fill, h, painted, parts, say } from "../lib/dom.js";
import { counted, integer } from "../lib/format.js";
import { labelLinks } from "../lib/labels.js";
import { Latest } from "../lib/latest.js";
import { tokenizerOptions } from "../lib/library.js";
import { diffView } from "../lib/marks.js";
import { Picker } from "../lib/picker.js";
import { call } from "../lib/server.js";
import { offering } from "../lib/fixes.js";
import { clearStatus, showFailure, showLoading } from "../lib/status.js";
import { tokenized } from "./asking.js";
import { PartsBar } from "./chat/parts-bar.js";
import { differs } from "./differences.js";
import { blockEdges, idSegment, pieceSegment, textSegment } from "./drawing.js";
import { Flow } from "./flow.js";
import { isLongAndNew, opening } from "./opening.js";
import { retokenized } from "./retokenize.js";

const DRAWN_WHOLE = 3000;
const STEPS = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: 10, ArrowUp: -10, Home: -Infinity, End: Infinity };

export class Pane {
  result = null;
  isOpenedByLink = false;
  #view = "text";
  /** The last whole result. It is newer than `result` at the moment when a waiting keystroke is asked about. */
  #newest = null;
  #request = new Latest({
    oneAtATime: true,
    showsOlder: true,
    ask: ({ input, with_pieces }) => this.#ask(input, with_pieces),
    show: (result) => this.#settle(() => this.#show(result)),
    fail: (error) => this.#settle(() => this.fail(error)),
  });
  #settleVerdict = debounced(() => this.result?.isUnchecked && !this.#request.isBusy && this.refresh(), 700);
  #lit = [];
  #parts;

  /** `group` is the Panes that it is one of. */
  constructor(template, group, spec) {
    this.group = group;
    this.element = template.content.firstElementChild.cloneNode(true);
    const ui = (this.ui = parts(this.element));
    this.picker = new Picker(ui.picker, {
      label: "Tokenizer",
      placeholder: "A tokenizer, a model or a Hub id",
      anyName: true,
      options: tokenizerOptions,
      onPick: (value) => group.replace(this, value),
    });
    this.#parts = new PartsBar(ui, (offset) => this.#showPart(offset), group.area);
    this.flows = [new Flow(ui.main, 380, () => group.scrolled(this)), new Flow(ui.strip, 66, () => {})];
    this.flows.forEach((flow) => this.#listen(flow));
    this.pressView = choice(ui.views, (view) => this.#setView(view));
    ui.remove.onclick = () => group.remove(this);
    ui.copy.onclick = () => this.#attempt(() => this.#copyIds());
    ui.json.onclick = () => this.#attempt(() => this.#export("json"));
    ui.csv.onclick = () => this.#attempt(() => this.#export("csv"));
    ui.csv.title += `. ${CSV_NOTE}`;
    ui.noIds = h("p.hint.no-ids", { hidden: true });
    ui.views.parentElement.after(ui.noIds);
    this.use(spec);
  }

  use(spec) {
    this.name = this.spec = this.picker.value = this.element.dataset.pane = spec;
    this.fail();
    say(this.ui.uses, "");
    showLoading(this.ui.status, `Loading ${spec}…`);
  }

  get isBusy() {
    return (this.element.ariaBusy === "true" && this.result) || this.#parts.details.isBusy;
  }

  get view() {
    return this.#view;
  }

  set view(view) {
    this.pressView((this.#view = ["pieces", "ids"].includes(view) ? view : "text"));
  }

  /** The result that is drawn may be a keystroke behind. */
  async resultFor(input) {
    if (JSON.stringify(this.result?.input) === JSON.stringify(input)) return this.result;
    return tokenized(this.spec, input);
  }

  /** One request is out at a time. If the input has changed when its reply comes, the next one goes at once. */
  refresh() {
    this.element.ariaBusy = "true";
    // A long text that was undone or replaced at once is not waited for.
    if (this.result?.isOpening && !isLongAndNew(this.group.input, this.#newest)) this.#request.cancel();
    this.#request.run({ input: this.group.input, with_pieces: this.#view === "pieces" });
  }

  async #ask(input, withPieces) {
    const { spec } = this;
    const isWanted = () => spec === this.spec && this.#request.isBusy;
    if (isLongAndNew(input, this.#newest) && this.place === "start") {
      const first = await opening(spec, input, withPieces);
      if (first && isWanted() && input === this.group.input && this.result?.input !== input) {
        this.#settle(() => this.#show(first));
        await painted();
      }
    }
    const result = await retokenized(spec, input, withPieces, this.#newest);
    if (isWanted()) this.#newest = result;
    return result;
  }

  #settle(show) {
    show();
    this.element.ariaBusy = this.#request.isBusy;
    this.group.changed(this);
  }

  /** Leaves no result behind that could be mistaken for the input's. */
  fail(error) {
    this.#request.cancel();
    this.result = this.#newest = null;
    this.element.ariaBusy = "false";
    this.ui.body.hidden = true;
    fill(this.ui.figures);
    this.#parts.show(this.spec, null);
    for (const flow of this.flows) flow.show([0]);
    if (!error) return clearStatus(this.ui.status);
    let spec = this.spec;
    offering(error, ({ name, value }) => name === "tokenizer" && (() => (spec = value)));
    showFailure(this.ui.status, error, () => this.group.replace(this, spec));
  }

  #show(result) {
    const { ui } = this;
    const { place } = this;
    this.result = result;
    this.name = this.element.dataset.pane = result.name;
    say(ui.uses, result.name.toLowerCase() === this.spec.toLowerCase() ? "" : `uses ${result.name}`);
    ui.uses.title = ui.uses.textContent;
    clearStatus(ui.status);
    showNotices(ui, result.notices.map((notice) => notice.replace(`${result.name}: `, "")));
    ui.body.hidden = false;
    fill(ui.figures, result.isOpening ? openingFigures() : figures(result, () => this.#showPart(result.cutOffset())));
    const isLinked = this.isOpenedByLink && result.input === this.group.input;
    if (isLinked) this.isOpenedByLink = false;
    const chosen = this.#parts.show(this.spec, result, isLinked);
    ui.views.parentElement.hidden = !result.hasIds;
    say(ui.noIds, result.hasIds ? "" : whyNoIds(result));
    ui.pairFacts.hidden = !result.typeRuns.length;
    fill(ui.pairFacts, result.typeRuns.length > 0 && pairFacts(result));
    ui.loss.hidden = !result.diff;
    ui.loss.ariaBusy = Boolean(result.isUnchecked);
    this.#settleVerdict();
    fill(ui.diff, result.diff && diffView(result.diff));
    this.draw(place);
    if (isLinked && result.isCut) {
      this.#showPart(result.cutOffset());
      if (this === this.group.all[0]) ui.main.scrollIntoView({ block: "nearest" });
    } else if (chosen !== undefined) this.#showPart(chosen);
  }

  draw(place = this.place) {
    const { result, group, ui } = this;
    if (!result) return;
    const view = !result.hasIds || (this.#view === "pieces" && !result.hasPieces) ? "text" : this.#view;
    const drawSegment = { text: textSegment, pieces: pieceSegment, ids: idSegment }[view];
    const draw = (segment) => this.#compared(drawSegment(result, segment, group.showsWhiteSpace), segment);
    ui.main.dataset.view = view;
    ui.main.classList.toggle("markers", group.showsWhiteSpace);
    ui.strip.hidden = view === "ids" || !result.hasIds;
    const isShort =
      result.size <= DRAWN_WHOLE && result.text.length < 20 * DRAWN_WHOLE && view === "text" && !result.isOpening;
    this.flows[0].show(isShort ? [0, result.size] : blockEdges(result, 200), draw, this.#positionAt(place));
    this.flows[1].show(
      ui.strip.hidden ? [0] : blockEdges(result, 100),
      (segment) => idSegment(result, segment),
      this.#positionAt(place),
    );
  }

  #compared(element, segment) {
    const isMarked = this.rivals?.some((other) => differs(this.result, segment, other, this.group.comparesIds));
    element.toggleAttribute("data-differs", Boolean(isMarked));
    const isChosen = this.#parts.isChosen(this.result.cuts[segment], this.result.cuts[segment + 1]);
    if (isChosen !== undefined) element.dataset.chosen = isChosen;
    return element;
  }

  #showPart(offset) {
    this.draw();
    if (offset !== undefined && this.flows[0].reveal(this.result.segmentAt(offset))) this.group.scrolled(this);
  }

  /** `rivals` are the other panes' results for the same text. Only tokens whose edges are known are compared. */
  compareWith(rivals) {
    this.rivals = this.result?.hasIds ? rivals.filter((rival) => rival.hasIds) : [];
    for (const element of this.flows[0].elements()) this.#compared(element, element.segment);
  }

  /** Where the pane is scrolled to, in terms of the text, so that it means the same in every pane. */
  get place() {
    const position = this.result ? this.flows[0].position : "start";
    return typeof position === "string"
      ? position
      : { offset: this.result.cuts[position.segment], distance: position.distance };
  }

  scrollTo(place, except) {
    for (const flow of this.flows) if (flow !== except) flow.position = this.#positionAt(place);
  }

  #positionAt(place) {
    return typeof place === "string"
      ? place
      : { segment: this.result.segmentAt(place.offset), distance: place.distance };
  }

  /** Lights the segments from `first` to `last`, and their ids. With no arguments, none. */
  light(first = 0, last = -1) {
    for (const element of this.#lit) element.classList.remove("lit");
    this.#lit = [];
    for (let segment = first; segment <= last; segment++) {
      this.#lit.push(...this.flows.map((flow) => flow.elementOf(segment)).filter(Boolean));
    }
    for (const element of this.#lit) element.classList.add("lit");
  }

  #listen(flow) {
    const point = ({ target }) => {
      const segment = flow.segmentOf(target);
      if (segment === undefined) return this.group.point();
      const ids = this.result.idsOf(segment);
      flow.elementOf(segment).title =
        counted(this.result.counts[segment], "token") + (ids.length ? `: ${ids.subarray(0, 20).join(", ")}` : "");
      this.group.point(this, segment, flow);
    };
    const { scroller } = flow;
    scroller.onmouseover = point;
    scroller.addEventListener("focusin", point);
    scroller.onmouseleave = () => this.group.point();
    scroller.addEventListener("focusout", () => this.group.point());
    scroller.onclick = ({ target }) =>
      flow.segmentOf(target) !== undefined && this.group.onInspect(this, flow.segmentOf(target));
    scroller.onkeydown = (event) => {
      const segment = flow.segmentOf(event.target);
      if (segment !== undefined && (event.key === "Enter" || event.key === " ")) this.group.onInspect(this, segment);
      else if (event.key in STEPS && this.result.size) {
        const from = segment ?? (flow.position.segment ?? 0) - Math.sign(STEPS[event.key]);
        const next = Math.min(Math.max(from + STEPS[event.key], 0), this.result.size - 1);
        if (flow.reveal(next) && flow === this.flows[0]) this.group.scrolled(this);
        flow.elementOf(next).focus({ preventScroll: true });
      } else return;
      event.preventDefault();
    };
  }

  #setView(view) {
    this.#view = view;
    if (view === "pieces" && !this.result.hasPieces) this.refresh();
    else this.draw();
    this.group.onChange();
  }

  async #attempt(action) {
    clearStatus(this.ui.toolStatus);
    say(this.ui.exportNote, "");
    await action().catch((error) => showFailure(this.ui.toolStatus, error, () => this.#attempt(action)));
  }

  async #copyIds() {
    const { ids } = await this.resultFor(this.group.input);
    await copy(this.ui.copy, `[${ids.join(", ")}]`);
  }

  async #export(format) {
    const { spec } = this;
    const content = await call("export_tokens", { tokenizer: spec, input: this.group.input, format });
    download(`${spec}-tokens.${format}`, content);
    if (format === "csv") say(this.ui.exportNote, CSV_NOTE);
  }
}

/** The count itself says that it is an estimate, so the reason needs no warning box. Other notices share one. */
function showNotices({ notice: box, estimate }, notices) {
  const isReason = (notice) => notice.startsWith("An estimate");
  const reason = notices.filter(isReason).join(" ");
  const [first, ...others] = notices.filter((notice) => !isReason(notice));
  fill(estimate.lastElementChild, reason);
  estimate.hidden = !reason;
  const open = box.querySelector("details")?.open;
  const summary = h("summary", {}, counted(others.length, "more note"));
  const fold = others.length > 0 && h("details", { open }, summary, others.map((notice) => h("p", {}, notice)));
  fill(box, first, fold).hidden = !first;
}

function openingFigures() {
  return [h("span.grow", {}, h("strong", {}, "…"), " tokens"), h("span.hint", {}, "This is the start. Counting the rest…")];
}

function whyNoIds({ parts }) {
  const shown = parts ? "Each text is shown with its count" : "Each colour is about a word, and a number says how many tokens it takes";
  return `${shown}. Claude's tokenizer is not published, so there are no single tokens or ids to show, copy or export.`;
}

function figures(result, showCut) {
  const { count, characters, bytes, isEstimate, uncut } = result;
  const verdict = result.isUnchecked
    ? ["unchecked", "checking…"]
    : result.lossless
      ? ["good", "✓ lossless"]
      : result.isNormalized
        ? ["unchecked", "normalized to NFC"]
        : ["warned", "✕ lossy"];
  const cutLabel = uncut ? `cut to fit, from ${integer(uncut.count)}` : "cut to fit";
  const details = [counted(characters, "character"), counted(bytes, "byte")];
  if (count && !result.isCut && !result.parts?.some(({ kind }) => kind === "image")) details.push(`${(characters / count).toFixed(2)} characters a token`);
  return [
    h(
      "span.grow",
      {},
      result.isTooLow ? "at least " : isEstimate && "about ",
      h("strong", { "data-count": count }, integer(count)),
      count === 1 ? " token" : " tokens",
    ),
    labelLinks(result.labels),
    result.isCut && h("button.verdict.warned", { title: "Show where it is cut", onclick: showCut }, cutLabel),
    !result.isCut && !result.fromIds && result.hasIds &&
      h(`span.verdict.${verdict[0]}`, { title: "Does decoding the ids give the text back exactly?" }, verdict[1]),
    h("span.hint", {}, details.join(" · ")),
  ];
}

function pairFacts({ typeRuns, ids }) {
  const fact = (name, runs) => {
    const spelled = () => runs.flatMap(([value, length]) => Array(length).fill(value));
    const shown =
      ids.length <= 200
        ? spelled().join(" ")
        : runs.map(([value, length]) => `${value} × ${integer(length)}`).join(", ");
    const onclick = ({ target }) => copy(target, `[${spelled().join(", ")}]`);
    return [h("dt", {}, name), h("dd", {}, h("code", {}, shown), h("button.quiet", { onclick }, "Copy"))];
  };
  return [fact("Type ids", typeRuns), fact("Attention mask", [[1, ids.length]])];
}
