// The panes as a group: what ties them together is hovering, scrolling and comparing.

import { Pane } from "./pane.js";

const MOST_PANES = 4;
const MOST_BESIDE_A_TEXT = 2;

export class Panes {
  all = [];
  input = null;
  showsWhiteSpace = false;
  comparesIds = false;

  constructor(host, template, { onChange, onInspect, area }) {
    Object.assign(this, { host, template, onChange, onInspect, area });
    host.replaceChildren();
  }

  get specs() {
    return this.all.map((pane) => pane.spec);
  }

  get isFull() {
    return this.all.length >= (this.area().isComparing ? MOST_BESIDE_A_TEXT : MOST_PANES);
  }

  /** Panes that show the right tokenizer already stay, so that Back does not flicker. */
  arrange(specs, views) {
    for (const pane of this.all.slice(Math.min(specs.length, MOST_PANES))) this.remove(pane);
    for (const [index, spec] of specs.slice(0, MOST_PANES).entries()) {
      const pane = this.all[index] ?? this.#add(spec);
      pane.view = views[index];
      if (pane.spec !== spec) this.replace(pane, spec);
    }
    this.changed();
  }

  /** The pane that shows this tokenizer, under whichever name. */
  showing(name) {
    return this.all.find((pane) => pane.spec === name || pane.name === name);
  }

  /** Adds a pane, or takes the last one's place when there is no room. */
  open(spec) {
    const pane = this.showing(spec);
    return this.replace(
      pane ?? (this.isFull ? this.all.at(-1) : this.#add(spec)),
      pane?.spec ?? spec,
    );
  }

  #add(spec) {
    const pane = new Pane(this.template, this, spec);
    this.all.push(pane);
    this.host.append(pane.element);
    return pane;
  }

  replace(pane, spec) {
    pane.use(spec);
    if (this.input) pane.refresh();
    else if (this.isRefused) pane.fail();
    this.changed(pane);
    return pane;
  }

  remove(pane) {
    this.all = this.all.filter((each) => each !== pane);
    pane.element.remove();
    pane.use(pane.spec); // Drops a reply that is on its way.
    this.changed(pane);
  }

  /** A null input is one that was refused. `caret` is where it was just edited. */
  show(input, caret) {
    Object.assign(this, { input, caret, isRefused: !input });
    for (const pane of this.all) {
      if (input) pane.refresh();
      else pane.fail();
    }
    if (!input) this.changed();
  }

  /** The other panes that show the same text as this one. In a chat, each has a prompt of its own. */
  #peers(pane) {
    return this.all.filter((each) => each !== pane && each.result && each.result.text === pane.result?.text);
  }

  changed(pane) {
    this.host.dataset.size = this.all.length;
    for (const each of this.all) each.compareWith(this.#peers(each).map((peer) => peer.result));
    if (this.caret != null && pane?.result?.input === this.input && pane.result.size) {
      if (pane.flows[0].reveal(pane.result.segmentAt(this.caret - 1))) pane.scrollTo(pane.place, pane.flows[0]);
    }
    this.onChange(pane);
  }

  scrolled(pane) {
    const { place } = pane;
    for (const each of [pane, ...this.#peers(pane)]) if (each.result) each.scrollTo(place, pane.flows[0]);
  }

  /** Lights a segment, and the same stretch of the input in the other panes. With no arguments, nothing. */
  point(pane, segment, flow) {
    for (const each of this.all) each.light();
    if (!pane) return;
    const [start, end] = pane.result.cuts.subarray(segment, segment + 2);
    for (const other of pane.flows) if (other !== flow && !other.scroller.hidden) other.reveal(segment);
    pane.light(segment, segment);
    for (const peer of start < end ? this.#peers(pane) : []) {
      const first = peer.result.segmentAt(start);
      for (const other of peer.flows) if (!other.scroller.hidden) other.reveal(first);
      peer.light(first, peer.result.segmentAt(end - 1));
    }
  }
}
