// Calls to the server. Every failure is an Error whose message can be shown as it is.

import { failure } from "./fixes.js";
import { tokenizerFiles } from "./tokenizer-files.js";

export const settings = JSON.parse(document.getElementById("loupe-settings").textContent);
export const address = (path) => new URL(`../../${path}`, import.meta.url);

const randomId = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

// On a public server, this is the key to the visitor's uploads.
const visitor = (() => {
  try {
    return (localStorage.tokenloupeVisitor ??= randomId());
  } catch {
    return randomId();
  }
})();

async function post(path, body, type, signal) {
  const headers = { "X-Visitor": visitor, "Content-Type": type };
  const unreachable = () => {
    signal?.throwIfAborted();
    throw new Error("The server does not answer. Check that it is running, then try again.");
  };
  const response = await fetch(address(path), { method: "POST", body, headers, signal }).catch(unreachable);
  if (!response.ok) {
    // A proxy's refusal is not our JSON.
    const { error, ...rest } = (await response.json().catch(() => null)) ?? {};
    const message = typeof error === "string" ? error : `The server answered with status ${response.status}. Try again.`;
    throw Object.assign(new Error(message), { status: response.status, ...rest });
  }
  const isPacked = response.headers.get("content-type") === "application/octet-stream";
  return (isPacked ? response.arrayBuffer() : response.json()).catch(unreachable);
}

/** Runs the function of that name in ui/calls/. A refusal's Error has its HTTP `status`. */
export const call = (name, values = {}) =>
  post(`call/${name}`, new TextEncoder().encode(JSON.stringify(values)), "application/json");

/** Sends the files of a "tokenizer" or a "corpus", and gives the id of their batch. */
export async function upload(files, kind, signal) {
  const limit = settings.limits[`${kind}_bytes`];
  if (kind === "tokenizer") files = await tokenizerFiles(files, limit);
  if (files.reduce((size, file) => size + file.size, 0) > limit) {
    const shown = limit >= 2 ** 30 ? `${limit / 2 ** 30} GB` : `${limit / 2 ** 20} MB`;
    throw failure({ error: `The upload is larger than the limit of ${shown}. Upload less.`, retry: false });
  }
  const batch = randomId();
  for (const file of files)
    await post(`upload?${new URLSearchParams({ batch, kind, name: file.name })}`, file, "application/octet-stream", signal);
  return batch;
}
