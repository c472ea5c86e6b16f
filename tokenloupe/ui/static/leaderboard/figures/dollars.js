// The cost table as a bar chart.

import { barChart } from "./bars.js";
import { labelOf } from "./slide.js";

/**
 * A model with no price gets no bar, which would read as free. The text under the title names it instead.
 * @param {import("../cost-table.js").Costs} costs
 * @returns {import("./slide.js").Figure}
 */
export function dollars({ title, rows }) {
  const unknown = rows.filter(({ usd }) => usd == null).map(({ model }) => model);
  const priced = rows.filter(({ usd }) => usd != null);
  return {
    title,
    unit: `US dollars, the cheapest first.${unknown.length ? ` No cost is known for ${unknown.join(", ")}.` : ""}`,
    draw: barChart(
      priced.map(({ model, marks, usd, dollars, provider, fits }) => ({
        name: labelOf({ label: model, marks }),
        value: usd ?? 0,
        text: `${dollars} (${provider}${fits === false ? "; some requests do not fit" : ""})`,
        colour: fits === false ? "warning" : "accent",
      })),
    ),
  };
}
