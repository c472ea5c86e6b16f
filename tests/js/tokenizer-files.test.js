import assert from "node:assert/strict";
import { File } from "node:buffer";
import { test } from "node:test";
import { tokenizerFiles } from "../../tokenloupe/ui/static/lib/tokenizer-files.js";

async function sent(...names) {
  const files = names.map((name) => new File(["content"], name));
  return (await tokenizerFiles(files, 2 ** 20)).map(({ name }) => name);
}

test("a model's weights are left out", async () => {
  const weights = ["model-00001-of-00002.safetensors", "pytorch_model.bin", "optimizer.pt", "model.onnx_data"];
  const others = ["config.json", "tokenizer.json", "tokenizer.model", "tokenizer.bin"];
  assert.deepEqual(await sent(...weights, ...others), others);
});

test("a file that is chosen alone is sent, whatever its name", async () => {
  assert.deepEqual(await sent("mine.bin"), ["mine.bin"]);
});
