import assert from "node:assert/strict";
import { test } from "node:test";
import { changeOf } from "../../tokenloupe/ui/static/texts/change.js";

const CHANGES = [
  [75, 100, "−25%"],
  [250, 100, "+150%"],
  [100, 100, "same"],
  [99_999, 100_000, "−0.001%"],
  [1, 100_000, "−99.999%"],
  [0, 4, "−100%"],
];

for (const [count, first, label] of CHANGES) {
  test(`${count} tokens after ${first} is ${label}`, () => assert.equal(changeOf(count, first, false).label, label));
}

test("languages are compared as multiples", () => {
  assert.deepEqual(changeOf(222, 16, true), { label: "13.9×", direction: "more" });
});

test("nothing is relative to an empty text", () => assert.equal(changeOf(3, 0, false), null));
