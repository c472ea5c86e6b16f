import assert from "node:assert/strict";
import test from "node:test";

import { tokenCount } from "../../tokenloupe/ui/static/lib/sizes.js";
import { parseRequest, sourceAt, without, withValue } from "../../tokenloupe/ui/static/playground/chat/request-text.js";

const TOOLS = String.raw`[{"2": 1.0, "1": 12345678901234567890, "a\"]": "}\\"}]`;
const around = (messages) => ` {"tools": ${TOOLS},\n "messages": [${messages}], "x": 1e3}\n`;
const [ONE, TWO] = ['{"role":"user","content":"[\\"a"}', '{"role": "tool"}'];
const REQUEST = around(`\n  ${ONE},\n  ${TWO}`);

test("an edit leaves every other character as it is", () => {
  assert.equal(withValue(REQUEST, ["messages", 0, "content"], 'b,\n "'), REQUEST.replace('[\\"a', 'b,\\n \\"'));
  assert.equal(sourceAt(REQUEST, ["tools"]), TOOLS);
});

test("a key or a message is added after the last, at its indent", () => {
  const added = withValue(REQUEST, ["messages", 2], { role: "user", content: "" });
  assert.equal(added, around(`\n  ${ONE},\n  ${TWO},\n  {"role": "user", "content": ""}`));
  assert.equal(withValue(`[${TWO}]`, [0, "content"], "4"), '[{"role": "tool","content": "4"}]');
  assert.equal(withValue("[ ]", [0], "a"), '["a" ]');
});

test("the first, the last and the only message can be removed", () => {
  assert.equal(without(REQUEST, ["messages", 0]), around(`\n  ${TWO}`));
  assert.equal(without(REQUEST, ["messages", 1]), around(`\n  ${ONE}`));
  assert.equal(without(`[${ONE}]`, [0]), "[]");
});

test("only JSON with messages that have roles is a request", () => {
  assert.deepEqual(parseRequest(REQUEST).path, ["messages"]);
  for (const text of ["", "null", "4", '"a"', "[1]", "[null]", '{"messages": {}}', '[{"from": "human"}]']) {
    assert.equal(parseRequest(text), null);
  }
});

test("a context size is read as people write it", () => {
  const sizes = { 8192: 8192, "8,192": 8192, " 131 072 ": 131072, "128K": 128_000, "1.5m": 1_500_000 };
  for (const [typed, size] of Object.entries(sizes)) assert.equal(tokenCount(typed), size);
  for (const typed of ["", "0", "-5", "8.5", "1e3", "lots", undefined]) assert.equal(tokenCount(typed), null);
});
