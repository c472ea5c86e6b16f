import assert from "node:assert/strict";
import { test } from "node:test";
import { tableLines } from "../../tokenloupe/ui/static/playground/models/lines.js";

/** Each model is given as its count, and optionally its dollars and its family. */
function order(models, by) {
  const given = Object.entries(models);
  const rows = given.map(([model, { family }]) => ({ model, tokenizer: model, family }));
  const counts = given.filter(([, { count }]) => count).map(([model, { count }]) => [model, count]);
  const costs = given
    .filter(([, { usd }]) => usd)
    .map(([model, { usd, count, priced }]) => [model, { usd, provider: "a host", tokens: priced ?? count.count }]);
  return tableLines(rows, new Map(counts), new Map(costs), by).map(({ rows }) => rows.map((row) => row.model).join());
}

test("a count that is lossy, too low or still to come never leads", () => {
  const models = {
    waiting: {},
    low: { count: { count: 5, at_least: true } },
    lossy: { count: { count: 4, isLossy: true } },
    more: { count: { count: 8, estimate: true } },
    fewer: { count: { count: 7 } },
  };
  assert.deepEqual(order(models, "tokens"), ["fewer", "more", "lossy", "low", "waiting"]);
});

test("an unknown price is not ranked as zero, and neither is the price of an earlier text", () => {
  const models = {
    unknown: { count: { count: 1 } },
    earlier: { count: { count: 2 }, usd: 0.1, priced: 1 },
    dear: { count: { count: 3 }, usd: 9 },
    cheap: { count: { count: 4 }, usd: 1 },
  };
  assert.deepEqual(order(models, "dollars"), ["cheap", "dear", "unknown", "earlier"]);
});

test("a family shares a line, but for a model with another count or with a price", () => {
  const models = {
    a: { count: { count: 5 }, family: "a" },
    twin: { count: { count: 5 }, family: "a" },
    priced: { count: { count: 5 }, family: "a", usd: 1 },
    differs: { count: { count: 6 }, family: "a" },
    unrelated: { count: { count: 5 }, family: "b" },
  };
  assert.deepEqual(order(models, "tokens"), ["priced", "a,twin", "unrelated", "differs"]);
});
