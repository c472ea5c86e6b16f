import assert from "node:assert/strict";
import { test } from "node:test";

import { attachmentsIn } from "../../tokenloupe/ui/static/playground/chat/request-text.js";

const DATA = "QUJD/+".repeat(8);
const URL = `data:image/png;base64,${DATA}`;

const found = (text) => attachmentsIn(text).map(({ start, end }) => text.slice(start, end));
const inMessage = (part) => JSON.stringify({ messages: [{ role: "user", content: [part] }] }, null, 1);

test("the data of an attachment is found in every shape", () => {
  const parts = [
    { type: "image_url", image_url: { url: URL } },
    { type: "input_image", image_url: URL },
    { type: "input_audio", input_audio: { data: DATA } },
    { type: "file", file: { file_data: URL } },
    { type: "tool_result", content: [{ type: "image", source: { type: "base64", data: DATA } }] },
    { inline_data: { data: DATA } },
    { image: { source: { bytes: DATA } } },
    { type: "blob", content: DATA },
    { images: [DATA] },
  ];
  for (const part of parts) assert.deepEqual(found(inMessage(part)), [DATA], JSON.stringify(part));
  assert.deepEqual(found(inMessage(parts[0]).replaceAll("/", "\\/")), [DATA.replaceAll("/", "\\/")]);
});

test("Base64 that the model is given as text stays", () => {
  const parts = [
    { type: "text", text: URL },
    { type: "tool_use", input: { images: [DATA] } },
    { functionResponse: { response: { source: { data: DATA } } } },
    { type: "document", source: { type: "text", data: DATA } },
  ];
  for (const part of parts) assert.deepEqual(found(inMessage(part)), []);
  assert.deepEqual(found(inMessage({ images: [DATA] }).slice(1)), []);
});
