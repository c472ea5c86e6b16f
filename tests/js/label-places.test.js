import assert from "node:assert/strict";
import { test } from "node:test";
import { placeLabels } from "../../tokenloupe/ui/static/leaderboard/label-places.js";

test("labels of points in one place take other sides, and those with no room are left out", () => {
  const crowd = { x: [100, 100, 100], y: [5, 5, 5], text: ["a", "b", "c"] };
  const all = { x: [10, ...crowd.x, 1000], y: [9, ...crowd.y, 1], text: [] };
  assert.deepEqual(placeLabels(crowd, all, [400, 400], true).textposition, [
    "bottom right",
    "top right",
    "bottom left",
  ]);
  assert.deepEqual(placeLabels({ ...crowd, text: ["a", "b".repeat(99), "c"] }, all, [400, 400], true).text, [
    "a",
    "",
    "c",
  ]);
});
