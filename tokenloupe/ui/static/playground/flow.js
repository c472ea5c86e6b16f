// A scrolling view of a result with one element for each segment. Only the blocks of segments near the view exist.
//
// In a block, each segment's element is followed by a <wbr>, so that lines end between segments and not inside one.

import { h } from "../lib/dom.js";
import { firstWhere } from "./result.js";

const TALLEST = 8_000_000; // Browsers cap an element's height.
const segmentsIn = (block) => (block ? [...block.children].filter((_, index) => index % 2 === 0) : []);

export class Flow {
  #edges = [0];
  #heights = [];
  #blocks = new Map();
  #outdated = new Set();
  #scrolledTo = 0;

  /** `onScroll` hears of the user's scrolling alone. */
  constructor(scroller, tallest, onScroll) {
    Object.assign(this, { scroller, tallest });
    scroller.style.maxHeight = `${tallest}px`;
    this.above = h("div");
    this.below = h("div");
    scroller.append(this.above, this.below);
    scroller.addEventListener("scroll", () => {
      if (Math.abs(scroller.scrollTop - this.#scrolledTo) < 1) return;
      this.#follow();
      onScroll(this);
    });
    new ResizeObserver(() => this.#heights.length > 1 && this.#follow()).observe(scroller);
  }

  /** Block `b` holds the segments from `edges[b]` to `edges[b + 1]`, and `draw(segment)` makes one's element. */
  show(edges, draw, position = "start") {
    const guess = Math.min(this.#heights[0] ?? 400, 2000, TALLEST / edges.length);
    this.#heights = edges
      .slice(1)
      .map((_, block) => (edges[block] === this.#edges[block] && this.#heights[block]) || guess);
    this.#edges = edges;
    this.draw = draw;
    this.#outdated = new Set(this.#blocks.keys());
    if (edges.length < 3 && position === "start")
      this.#fill(0, 0); // With nothing to measure, layout can wait.
    else this.position = position;
  }

  elementOf(segment) {
    const block = this.#blockOf(segment);
    return this.#blocks.get(block)?.children[2 * (segment - this.#edges[block])];
  }

  segmentOf(node) {
    return node.closest?.(".block > span")?.segment;
  }

  elements() {
    return [...this.#blocks.values()].flatMap(segmentsIn);
  }

  /** The first segment in view and its distance from the top, or else "start" or "end". */
  get position() {
    if (!this.#scrolledTo) return "start";
    const { scrollTop } = this.scroller;
    if (this.#isAtEnd) return "end";
    const children = segmentsIn(this.#blocks.get(this.#blockAt(scrollTop)));
    if (!children.length) return "start";
    const first =
      children[firstWhere(children.length - 1, (at) => children[at].offsetTop + children[at].offsetHeight > scrollTop)];
    return { segment: first.segment, distance: first.offsetTop - scrollTop };
  }

  set position(position) {
    if (position === "start") {
      this.#fill(0, 0);
      this.#scrollTo(0);
    } else if (position === "end") {
      this.#fill(this.#heights.length - 1, 0, true);
      this.#scrollTo(this.scroller.scrollHeight);
    } else {
      this.#fill(this.#blockOf(position.segment), Infinity);
      this.#scrollTo((this.elementOf(position.segment)?.offsetTop ?? 0) - position.distance);
    }
  }

  /** Scrolls to the segment if it is out of view, and says whether it was. */
  reveal(segment) {
    const top = this.elementOf(segment)?.offsetTop - this.scroller.scrollTop;
    if (top >= 0 && top < this.scroller.clientHeight - 18) return false;
    this.position = { segment, distance: this.scroller.clientHeight / 3 };
    return true;
  }

  get #isAtEnd() {
    const { scrollTop, clientHeight, scrollHeight } = this.scroller;
    return scrollTop > 0 && scrollTop + clientHeight > scrollHeight - 2;
  }

  #blockOf(segment) {
    return firstWhere(this.#heights.length - 1, (block) => this.#edges[block + 1] > segment);
  }

  #blockAt(top) {
    let block = 0;
    while (block < this.#heights.length - 1 && (top -= this.#heights[block]) >= 0) block++;
    return block;
  }

  #height(from, to) {
    return this.#heights.slice(from, to).reduce((sum, height) => sum + height, 0);
  }

  /** Draws what has scrolled into view. Guessed heights turn into real ones, so the view is anchored to its block. */
  #follow() {
    const top = (this.#scrolledTo = this.scroller.scrollTop);
    if (this.#heights.length < 2) return;
    if (this.#isAtEnd) return void (this.position = "end");
    const block = this.#blockAt(top);
    const share = (top - this.#height(0, block)) / this.#heights[block];
    this.#fill(block, share);
    this.#scrollTo(this.#height(0, block) + share * this.#heights[block]);
  }

  #scrollTo(top) {
    if (Math.abs(this.scroller.scrollTop - top) >= 1) this.scroller.scrollTop = top;
    this.#scrolledTo = this.scroller.scrollTop;
  }

  /** Draws a block and enough around it to cover the view, which starts `share` of the way down it. */
  #fill(block, share, isEnd = false) {
    const count = this.#heights.length;
    const [view, margin] = [this.tallest, this.tallest / 4];
    let [from, to] = count ? [block, block + 1] : [0, 0];
    const offset = count && this.#mount(block) * Math.min(share, 1);
    const before = isEnd || share === Infinity ? view + margin : margin - offset;
    for (let drawn = 0; from > 0 && drawn < before;) drawn += this.#mount(--from);
    for (let drawn = this.#heights[block] - offset; to < count && drawn < view + margin;) drawn += this.#mount(to++);
    for (const each of this.#blocks.keys()) if (each < from || each >= to) this.#drop(each);
    this.above.style.height = `${this.#height(0, from)}px`;
    this.below.style.height = `${this.#height(to)}px`;
  }

  #mount(block) {
    if (!this.#blocks.has(block)) {
      const element = h("div.block", { dir: "auto" });
      const next = Math.min(...[...this.#blocks.keys()].filter((each) => each > block));
      (this.#blocks.get(next) ?? this.below).before(element);
      this.#blocks.set(block, element);
      this.#outdated.add(block);
    }
    if (this.#outdated.delete(block)) this.#redraw(block);
    // A hidden tab has no heights, and one block alone needs none.
    const height = this.#heights.length > 1 && this.#blocks.get(block).getBoundingClientRect().height;
    if (height) this.#heights[block] = height;
    return this.#heights[block];
  }

  /** Elements that would look the same stay, because styling a new one costs far more than making it. */
  #redraw(block) {
    const element = this.#blocks.get(block);
    const old = segmentsIn(element);
    const [first, end] = this.#edges.slice(block, block + 2);
    for (let segment = first; segment < end; segment++) {
      const [fresh, present] = [this.draw(segment), old[segment - first]];
      (present?.isEqualNode(fresh) ? present : fresh).segment = segment;
      if (!present) element.append(fresh, document.createElement("wbr"));
      else if (fresh.segment !== undefined) present.replaceWith(fresh);
    }
    for (const spare of [...element.children].slice(2 * (end - first))) spare.remove();
  }

  #drop(block) {
    const element = this.#blocks.get(block);
    if (element.contains(document.activeElement)) this.scroller.focus({ preventScroll: true });
    element.remove();
    this.#blocks.delete(block);
  }
}
