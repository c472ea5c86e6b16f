// What the figures share, and a figure as a file for a slide: on white, with its title, its unit and its source.

import { download } from "../../lib/dom.js";
import { image, plain } from "../../lib/plot.js";

/** @typedef {{ink: string, faint: string, line: string, accent: string, warning: string}} Colours */
/** @typedef {{colours: Colours, width: number, height: number, font: {family: string, size: number}}} Canvas */
/**
 * The page and the download both show what `draw` gives.
 * @typedef {object} Figure
 * @property {string} title
 * @property {string} unit
 * @property {(canvas: Canvas) => {data: object[], layout: Record<string, any>}} draw Its layout has a whole `margin`
 *   and a `height`, which may be more than the canvas has.
 */

const [WIDTH, HEIGHT, EDGE] = [1280, 720, 40];
const FONT = { family: "Arial, Helvetica, sans-serif", size: 16 };
const COLOURS = { ink: "#1e293b", faint: "#5b687c", line: "#dde3ec", accent: "#4f46e5", warning: "#b45309" };
const [SHORTEST_LABEL, LONGEST_LABEL] = [12, 40];
const LINE_SPACING = 1.3;
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @type {(text: string, font: Canvas["font"]) => number} */
export function widthOf(text, { family, size }) {
  ruler.font = `${size}px ${family}`;
  return ruler.measureText(text).width;
}

/** @type {(texts: string[], font: Canvas["font"]) => number} */
export const widest = (texts, font) => texts.reduce((most, text) => Math.max(most, widthOf(text, font)), 0);

/**
 * Shorten a text to about this width. Labels in brackets at its end, such as "(unofficial)", stay whole.
 * @type {(text: string, font: Canvas["font"], width: number) => string}
 */
export function fitted(text, font, width) {
  const [, name, marks = ""] = text.match(/^(.*?)( \([a-z, ]+\))?$/s) ?? [];
  const length = Math.floor((text.length * width) / widthOf(text, font)) - marks.length;
  return shortened(name, Math.max(length, SHORTEST_LABEL)) + marks;
}

/** @param {string} text */
export const shortened = (text, longest = LONGEST_LABEL) =>
  text.length > longest ? `${text.slice(0, longest / 2)}…${text.slice(Math.min(-1, 1 - longest / 2))}` : text;

/**
 * What a plot calls a row. One that loses text, or whose count is unofficial, never goes unmarked.
 * @param {{label: string, marks: string[]}} row
 */
export const labelOf = ({ label, marks }) =>
  shortened(label) + (marks.length ? ` (${marks.join(", ").replaceAll("_", " ")})` : "");

/**
 * @param {string} name The file's, without its ending.
 * @param {"svg" | "png"} format
 * @param {string} credits Where the figure's data comes from.
 * @param {Figure} figure
 */
export async function saveSlide(name, format, credits, { title, unit, draw }) {
  const heading = paragraph(title, 28, COLOURS.ink);
  const subheading = paragraph(unit, 17, COLOURS.faint);
  const source = paragraph(`Source: tokenloupe. ${credits}`, 12, COLOURS.faint);
  const [top, bottom] = [EDGE + heading.depth + subheading.depth, source.depth + EDGE / 2 + 8];
  const canvas = { colours: COLOURS, font: FONT, width: WIDTH - 2 * EDGE, height: HEIGHT - top - bottom };
  const { data, layout } = draw(canvas);
  const { l, r, t, b } = layout.margin;
  const margin = { l: l + EDGE, r: r + EDGE, t: t + top, b: b + bottom };
  const height = Math.round(top + layout.height + bottom);
  /** @type {(paragraph: typeof heading, down: number) => object} */
  const placed = ({ text, font }, down) => ({
    ...{ text, font, showarrow: false, align: "left", xanchor: "left", yanchor: "top" },
    ...{ xref: "paper", yref: "paper", x: 0, y: 1, xshift: -l, yshift: margin.t - down },
  });
  const annotations = [
    ...(layout.annotations ?? []),
    placed(heading, EDGE - 12),
    placed(subheading, EDGE - 10 + heading.depth),
    placed(source, height - source.depth - EDGE / 2),
  ];
  const looks = { font: { ...FONT, color: COLOURS.ink }, paper_bgcolor: "white", plot_bgcolor: "white" };
  const whole = { ...layout, ...looks, showlegend: false, margin, annotations, width: WIDTH, height };
  download(`${name}.${format}`, await image({ data, layout: whole }, format));
}

/**
 * A text broken into lines as wide as the slide.
 * @param {string} text
 * @param {number} size
 * @param {string} color
 */
function paragraph(text, size, color) {
  const font = { ...FONT, size, color };
  const lines = [];
  for (const word of text.split(" ")) {
    if (lines.length && widthOf(`${lines.at(-1)} ${word}`, font) < WIDTH - 3 * EDGE)
      lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return { text: lines.map(plain).join("<br>"), font, depth: lines.length * size * LINE_SPACING };
}
