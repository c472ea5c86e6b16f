// Where the labels of a scatter plot go, so that none covers another. Plotly does not see to that.

/** @typedef {{x: number[], y: number[], text: string[]}} Points The x axis is logarithmic. */
/** @typedef {{left: number, bottom: number, width: number, height: number}} Box In pixels. */

const LETTER_WIDTH = 6.5;
const LINE_HEIGHT = 15;
const GAP = 4;
const MARGIN = 55;

/**
 * Each label takes the first side that is free. One that has none is left to the tooltip.
 * @param {Points} labelled Those that come last choose first.
 * @param {Points} all
 * @param {[number, number]} size Roughly that of the plot's area.
 * @param {boolean} isFreeBelow Whether no point lies below the labelled ones. If not, none lies above.
 * @returns {{text: string[], textposition: string[]}}
 */
export function placeLabels(labelled, all, [width, height], isFreeBelow) {
  const [toX, toY] = [scale(all.x.map(Math.log), width), scale(all.y, height)];
  /** @type {(points: Points, at: number) => [number, number]} */
  const pixels = ({ x, y }, at) => [toX(Math.log(x[at])), toY(y[at])];
  const [free, other] = isFreeBelow ? ["bottom", "top"] : ["top", "bottom"];
  const sides = [`${free} left`, "middle left", `${other} right`, "middle right", `${free} right`];
  const taken = all.x.map((_, at) => boxAt(pixels(all, at), "middle center", GAP, GAP));
  const text = [...labelled.text];
  const textposition = text.map(() => sides[0]);
  for (let at = text.length - 1; at >= 0; at--) {
    const boxes = sides.map((side) => boxAt(pixels(labelled, at), side, text[at].length * LETTER_WIDTH, LINE_HEIGHT));
    const found = boxes.findIndex(
      (box) => box.left >= -GAP && box.left + box.width <= width + MARGIN && !taken.some((each) => overlap(box, each)),
    );
    if (found < 0) text[at] = "";
    else {
      taken.push(boxes[found]);
      textposition[at] = sides[found];
    }
  }
  return { text, textposition };
}

/** @type {(values: number[], length: number) => (value: number) => number} */
function scale(values, length) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return (value) => (most > least ? 0.06 + (0.88 * (value - least)) / (most - least) : 0.5) * length;
}

/** @type {(point: [number, number], side: string, width: number, height: number) => Box} */
function boxAt([x, y], side, width, height) {
  const left = side.endsWith("left") ? x - GAP - width : side.endsWith("right") ? x + GAP : x - width / 2;
  const bottom = side.startsWith("bottom") ? y - GAP - height : side.startsWith("top") ? y + GAP : y - height / 2;
  return { left, bottom, width, height };
}

/** @type {(one: Box, other: Box) => boolean} */
const overlap = (one, other) =>
  one.left < other.left + other.width &&
  other.left < one.left + one.width &&
  one.bottom < other.bottom + other.height &&
  other.bottom < one.bottom + one.height;
