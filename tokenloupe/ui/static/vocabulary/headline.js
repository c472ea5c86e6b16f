// The sentence that says what a vocabulary holds.

import { counted, percent } from "../lib/format.js";

const NOT_A_SCRIPT = ["Common", "Mixed", "None"];
const SCRIPTS_NAMED = 3;

/**
 * @param {{spec: string, entries: number, scripts: [string, number][]}} vocabulary Its largest script comes first.
 */
export function headlineOf({ spec, entries, scripts }) {
  const size = `${spec} has ${counted(entries, "entry", "entries")}.`;
  const shares = scripts
    .filter(([script]) => !NOT_A_SCRIPT.includes(script))
    .slice(0, SCRIPTS_NAMED)
    .map(
      ([script, count], place) =>
        `${percent(count / entries)} ${place ? "in" : "are in the"} ${script}${place ? "" : " script"}`,
    );
  return shares.length ? `${size} Of those, ${new Intl.ListFormat("en-GB").format(shares)}.` : size;
}
