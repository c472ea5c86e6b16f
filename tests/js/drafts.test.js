import assert from "node:assert/strict";
import { test } from "node:test";
import { Drafts } from "../../tokenloupe/ui/static/playground/drafts.js";
import { fromFragment, OPTIONS, shownInput, toFragment } from "../../tokenloupe/ui/static/playground/shown-input.js";

const draft = (changes) => ({ mode: "text", text: "", chat: { text: "[]" }, ids: "", ...OPTIONS, ...changes });
const texts = ({ histories }) => histories.text.versions.map((version) => version.draft.text);

test("a version that was undone survives the next replacement", () => {
  const drafts = Drafts.startingWith(draft({ text: "mine" }));
  drafts.replace({ text: "example" });
  drafts.edit({ text: "example, edited" });
  const edited = drafts.id;
  drafts.step(-1);
  drafts.replace({ text: "file" });
  drafts.replace({ text: "file" });
  drafts.step(-1);
  assert.equal(drafts.present.text, "mine");
  assert.ok(drafts.returnTo({ mode: "text", version: edited }));
  assert.equal(drafts.present.text, "example, edited");
  assert.ok(!drafts.canStep(-1));
});

test("clicking through examples does not push the user's text out", () => {
  const drafts = Drafts.startingWith(draft({}));
  drafts.edit({ text: "mine" });
  for (let click = 0; click < 200; click++) drafts.replace({ text: `example ${click % 10}` });
  assert.ok(texts(drafts.within(Infinity)).includes("mine"));
});

test("what is stored is the present version, and the others that fit", () => {
  const drafts = Drafts.startingWith(draft({ text: "short" }));
  for (const text of ["long".repeat(100), "present"]) drafts.replace({ text });
  assert.deepEqual(texts(drafts.within(60)), ["short", "present"]);
  assert.equal(new Drafts(drafts.within(0)).present.text, "present");
});

test("each mode has its own Undo", () => {
  const drafts = Drafts.startingWith(draft({ text: "mine" }));
  drafts.replace({ text: "example" });
  drafts.edit({ mode: "chat", chat: { text: "typed" } });
  assert.ok(!drafts.canStep(-1));
  drafts.replace({ chat: { text: "example request" } });
  drafts.edit({ mode: "text" });
  drafts.step(-1);
  assert.deepEqual(drafts.present, {
    ...draft({ text: "mine", chat: { text: "example request" } }),
    idsAreOlder: true,
  });
  drafts.edit({ mode: "chat" });
  drafts.step(-1);
  assert.deepEqual([drafts.present.mode, drafts.present.chat.text, drafts.present.text], ["chat", "typed", "mine"]);
});

test("an editor's own undo and redo of a paste lose neither text", () => {
  const drafts = Drafts.startingWith(draft({ text: "typed" }));
  drafts.replace({ text: "pasted" }, true);
  for (const text of ["typed", "pasted"]) {
    drafts.retrace({ text });
    assert.equal(drafts.present.text, text);
    assert.deepEqual(texts(drafts.within(Infinity)), ["typed", "pasted"]);
  }
});

test("a history that all modes shared is split, and keeps every input", () => {
  const steps = [{ text: "a" }, { text: "b" }, { text: "b", mode: "chat", chat: { text: "c" } }, { text: "d" }];
  const drafts = Drafts.fromWhole({ at: 2, versions: steps.map((step, id) => ({ id: `${id}`, draft: draft(step) })) });
  assert.deepEqual([drafts.id, drafts.present.mode, drafts.present.chat.text], ["2", "chat", "c"]);
  assert.deepEqual(texts(drafts.within(Infinity)), ["a", "b", "d"]);
});

test("a link holds every text, with its name and the notes", () => {
  const series = { labels: [{ name: "JSON" }, { name: "CSV", isEdited: true }], notes: ["CSV has no types."] };
  const several = draft({ text: "one", others: [""], series });
  assert.deepEqual(draft(fromFragment(toFragment(shownInput(several), several))), { ...several, idsAreOlder: true });
  assert.deepEqual(fromFragment({ text: ["only"] }).others, []);
});

for (const series of [7, {}, { labels: [] }, { labels: [{ name: 7 }] }, { labels: [{ name: "a" }], notes: "b" }]) {
  test(`a link with a damaged series is refused: ${JSON.stringify(series)}`, () =>
    assert.throws(() => fromFragment({ text: ["a"], input: JSON.stringify({ series }) })));
}

for (const mode of ["text", "chat", "ids"]) {
  test(`a link to the ${mode} mode brings back what is shown, and holds nothing else`, () => {
    const full = draft({ mode, text: "<text>", pair: "<text>", chat: { text: "<chat>" }, ids: "<ids>", max_length: 5 });
    const fragment = toFragment(shownInput(full));
    assert.deepEqual(new Set(JSON.stringify(fragment).match(/<\w+>/g)), new Set([`<${mode}>`]));
    assert.deepEqual(shownInput(draft({ add_special: true, ...fromFragment(fragment) })), shownInput(full));
  });
}

for (const input of ["{", "null", '{"mode":"other"}', '{"mode":"ids"}', '{"pair":7}', '{"truncation":"all"}']) {
  test(`a damaged link is refused: ${input}`, () => assert.throws(() => fromFragment({ input })));
}

test("a maximum length belongs to the mode that it was set in", () => {
  assert.equal(shownInput(draft({ mode: "chat", max_length: 5 })).max_length, undefined);
  const linked = draft(fromFragment({ input: '{"mode":"chat","text":"[]","max_length":5}' }));
  assert.equal(shownInput(linked).max_length, 5);
  assert.equal(shownInput({ ...linked, mode: "text" }).max_length, undefined);
});
