import assert from "node:assert/strict";
import { test } from "node:test";
import { windowsFor } from "../../tokenloupe/ui/static/playground/windows.js";

/** For a text in which each character is a segment: what is replaced, then the texts to tokenize. */
function windows(before, after, locality) {
  const cuts = Uint32Array.from({ length: before.length + 1 }, (_, at) => at);
  const old = { text: before, cuts, size: before.length, segmentAt: (at) => Math.min(at, before.length - 1) };
  return windowsFor(old, after, { holds_space: "", chunk: null, ...locality }).map(({ start, end, edges }) => [
    after.slice(start, end),
    ...edges.slice(1).map((to, index) => after.slice(edges[index], to)),
  ]);
}

test("the words beside an edit are replaced, and one more on each side is sent", () => {
  assert.deepEqual(windows("a b c dd e f g", "a b c dXd e f g"), [[" c dXd e", " b c dXd e f"]]);
});

test("a space after white space, or after a character that holds it, starts no word", () => {
  const [before, after] = ["a b c>   dd\n \x85 e f g", "a b c>   dXd\n \x85 e f g"];
  assert.deepEqual(windows(before, after), [[" c>   dXd\n \x85 e f", " b c>   dXd\n \x85 e f g"]]);
  assert.deepEqual(windows(before, after, { holds_space: ">" }), [[" b c>   dXd\n \x85 e f", after]]);
});

test("an edit opens a window at each later chunk's edge, counted in code points", () => {
  const before = "😀 a b c d e f g h i j k l m n o p q r s t";
  assert.deepEqual(windows(before, `X${before}`, { chunk: 31 }).at(-1), [" n o p q", " m n ", "o p q r"]);
});
