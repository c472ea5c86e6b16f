import assert from "node:assert/strict";
import { test } from "node:test";
import { differs, sharedBoundaries } from "../../tokenloupe/ui/static/playground/differences.js";
import { offsetAfterEdit } from "../../tokenloupe/ui/static/playground/text-edit.js";

/** From "the=1| =|dog=2,3": each segment's text and ids. With no ids given, it is one token. */
function result(spelled) {
  const segments = spelled.split("|").map((segment) => segment.split("="));
  const texts = segments.map(([text]) => text);
  const ids = segments.map(([, listed = "0"]) => listed.split(",").filter(Boolean));
  return {
    texts,
    text: texts.join(""),
    size: texts.length,
    cuts: [...texts, ""].map((_, at) => texts.slice(0, at).join("").length),
    counts: ids.map((each) => each.length),
    flags: texts.map(() => 0),
    idsOf: (segment) => ids[segment],
  };
}

const marked = (one, other, byIds) => one.texts.filter((_, segment) => differs(one, segment, other, byIds));

for (const [one, other, byIds, inOne, inOther] of [
  ["the| dog", "the| =|dog", false, [], []],
  ["a| | b", "a|  =|b", false, [" "], []],
  ["a|\nb", "a|\n=|b", false, [], []],
  ["a| |12", "a| 12", false, [" "], []],
  ["a| dogs", "a| =|dog|s", false, [" dogs"], ["dog", "s"]],
  ["a|.\n", "a|.|\n=", false, [".\n"], ["."]],
  ["💩=1,2,3", "💩=1,2", false, ["💩"], ["💩"]],
  ["a|\x04=|b", "a|\x04|b", false, ["\x04"], ["\x04"]],
  ["a=1| b=2", "a=1| b=3", false, [], []],
  ["a=1| b=2", "a=1| b=3", true, [" b"], [" b"]],
  ["=9|a", "a", false, [], []],
  ["=9|a", "a", true, [""], []],
  ["=9|a|=8", "=9|a|=7", true, [""], [""]],
]) {
  test(`${JSON.stringify([one, other])}${byIds ? " by ids" : ""}`, () => {
    assert.deepEqual(marked(result(one), result(other), byIds), inOne);
    assert.deepEqual(marked(result(other), result(one), byIds), inOther);
  });
}

test("dropped white space makes no boundary", () => {
  assert.deepEqual(sharedBoundaries(["the| dogs| run", "the| =|dog|s| =|run"].map(result)), { any: 3, all: 2 });
});

test("an offset follows its character through an edit", () => {
  assert.deepEqual(
    [0, 3, 6].map((offset) => offsetAfterEdit(offset, "a cat ran", "a horse ran")),
    [0, 2, 8],
  );
});
