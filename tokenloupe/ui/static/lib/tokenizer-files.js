// People choose all the files of a model's folder. Its weights are never read, so they are not uploaded.

import { withoutWeights } from "./gguf-header.js";

const WEIGHTS = /\.(safetensors|bin|pt|pth|ckpt|h5|keras|onnx|onnx[._]data|msgpack|pkl|ot|tflite|npy|npz|distcp)$/i;
const VOCABULARY = /token|vocab|piece|spm/i;
const LARGEST_VOCABULARY = 2 ** 25;

/**
 * Leaves out the files of weights, and cuts a GGUF model down to its header.
 * A file that is chosen alone is always sent, since the server knows a format by its content.
 * @param {File[]} files
 * @param {number} limit The most bytes that may be uploaded.
 */
export async function tokenizerFiles(files, limit) {
  const cut = await Promise.all(files.map((file) => withoutWeights(file, limit)));
  const isWeights = (/** @type {File} */ { name, size }) =>
    WEIGHTS.test(name) && !(VOCABULARY.test(name) && size < LARGEST_VOCABULARY);
  const kept = cut.filter((file, index) => file !== files[index] || !isWeights(file));
  return kept.length ? kept : cut;
}
