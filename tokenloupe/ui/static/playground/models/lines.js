// The lines of the table of models, in their order.

/**
 * @typedef {object} Row A model that the server offers.
 * @property {string} model
 * @property {string} tokenizer
 * @property {string} [in_pane] If a pane shows the model, the name that it has there.
 * @property {string} [family] Rows of one family share a line if their counts agree. The short table's have none.
 *
 * @typedef {object} Count
 * @property {number} count
 * @property {boolean} [isLossy]
 * @property {boolean} [isNormalized]
 * @property {boolean} [unofficial]
 * @property {boolean} [assumed]
 * @property {boolean} [estimate]
 * @property {boolean} [at_least]
 *
 * @typedef {object} Cost
 * @property {number} tokens The count that was priced.
 * @property {number | null} usd
 * @property {string} shown
 * @property {string | null} provider
 * @property {number | null} context
 * @property {boolean | null} fits
 * @property {boolean} is_peak
 *
 * @typedef {{rows: Row[], count?: Count, cost?: Cost}} Line
 */

/**
 * Makes a line of each row, or of several that agree, and sorts the lines.
 *
 * By tokens, a count that loses text or is known to be too low goes below the others, because it would win unfairly.
 * By dollars, so does an unknown price. Rows that are still to be counted come last.
 * @param {Row[]} rows
 * @param {Map<string, Count>} counts
 * @param {Map<string, Cost>} costs
 * @param {string} order Either "tokens" or "dollars".
 * @returns {Line[]}
 */
export function tableLines(rows, counts, costs, order) {
  /** @type {Map<string, Line>} */
  const lines = new Map();
  for (const row of rows) {
    const [count, found] = [counts.get(row.model), costs.get(row.model)];
    const cost = found?.tokens === count?.count ? found : undefined;
    // Models that share a line have no one price, so a model with a price keeps a line of its own.
    const key = JSON.stringify(row.family && !cost?.provider ? [row.family, count] : row.model);
    const line = lines.get(key);
    if (line) line.rows.push(row);
    else lines.set(key, { rows: [row], count, cost });
  }
  const place = (/** @type {Line} */ { count, cost }) => [
    Number(!count),
    Number(order === "dollars" && cost?.usd == null),
    order === "dollars" ? (cost?.usd ?? 0) : 0,
    Number(Boolean(count?.isLossy || count?.at_least)),
    count?.count ?? 0,
    cost?.usd ?? Number.MAX_VALUE,
  ];
  return [...lines.values()].sort((one, other) => {
    const others = place(other);
    return (
      place(one)
        .map((value, index) => value - others[index])
        .find(Boolean) ?? 0
    );
  });
}
