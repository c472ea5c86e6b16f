// A chart of horizontal bars, each with its name on the left and its figure on the right.

import { plain } from "../../lib/plot.js";
import { fitted, widest } from "./slide.js";

/**
 * @typedef {object} Bar
 * @property {string} name
 * @property {number} value
 * @property {string} text
 * @property {"accent" | "faint" | "warning"} colour
 * @property {number[] | null} [range] The two ends of a line across the bar's tip.
 */

const [THINNEST_BAR, THICKEST_BAR] = [24, 80];

/**
 * @param {Bar[]} bars
 * @returns {import("./slide.js").Figure["draw"]}
 */
export const barChart =
  (bars) =>
  ({ colours, font, width, height }) => {
    const labels = bars.map(({ name }) => fitted(name, font, 0.42 * width));
    const spare = Math.max(0, height - THICKEST_BAR * bars.length) / 2;
    const [y, text] = [bars.map((_, at) => at), bars.map((bar) => bar.text)];
    const ends = bars.map(({ value, range }) => Math.max(value, ...(range ?? [])));
    const lines = bars.flatMap(({ range }, at) =>
      range
        ? [
            [range[0], at],
            [range[1], at],
            [null, null],
          ]
        : [],
    );
    const color = bars.map(({ colour }) => colours[colour]);
    return {
      data: [
        {
          ...{ type: "bar", orientation: "h", x: bars.map(({ value }) => value), y },
          ...{ marker: { color, opacity: lines.length ? 0.6 : 1, line: { width: 0 } } },
          ...{ hovertext: bars.map(({ name }) => plain(name)), hoverinfo: "text" },
        },
        {
          ...{ x: lines.map(([x]) => x), y: lines.map(([, at]) => at), mode: "lines+markers", hoverinfo: "skip" },
          ...{ line: { color: colours.ink, width: 1 }, cliponaxis: false },
          marker: { symbol: "line-ns-open", color: colours.ink, size: 7 },
        },
        {
          ...{ x: ends, y, text: text.map((each) => `\u00a0\u00a0${plain(each)}`), hoverinfo: "skip" },
          ...{ mode: "text", textposition: "middle right", cliponaxis: false },
        },
      ],
      layout: {
        margin: { l: widest(labels, font) + 16, r: widest(text, font) + 16, t: 6 + spare, b: spare },
        height: Math.max(height, 10 + THINNEST_BAR * bars.length),
        bargap: 0.3,
        xaxis: { visible: false, range: [0, Math.max(...ends) || 1] },
        yaxis: {
          ...{ tickvals: y, ticktext: labels.map(plain), ticklabelstandoff: 8, automargin: false },
          ...{ range: [bars.length - 0.5, -0.5], zeroline: false, showgrid: false },
        },
      },
    };
  };
