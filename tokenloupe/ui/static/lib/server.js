// Calls to the server. Every failure is an Error whose message can be shown as it is.

import { say } from "./dom.js";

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

async function post(path, body) {
  const response = await fetch(address(path), { method: "POST", body, headers: { "X-Visitor": visitor } }).catch(() => {
    throw new Error("The server does not answer. Check that it is running, then try again.");
  });
  if (!response.ok) throw new Error(`The server answered with status ${response.status}. Try again.`);
  if (response.headers.get("content-type") === "application/octet-stream") return response.arrayBuffer();
  const reply = await response.json();
  if (reply?.error) throw new Error(reply.error);
  return reply;
}

/** Runs the function of that name in ui/tabs/. */
export const call = (name, values = {}) => post(`call/${name}`, new TextEncoder().encode(JSON.stringify(values)));

/** Sends the files of a "tokenizer" or a "corpus", and gives the id of their batch. */
export async function upload(files, kind) {
  const limit = settings.limits[`${kind}_bytes`];
  if (files.reduce((size, file) => size + file.size, 0) > limit) {
    const shown = limit >= 2 ** 30 ? `${limit / 2 ** 30} GB` : `${limit / 2 ** 20} MB`;
    throw new Error(`The upload is larger than the limit of ${shown}. The command line has no limit.`);
  }
  const batch = randomId();
  for (const file of files) await post(`upload?${new URLSearchParams({ batch, kind, name: file.name })}`, file);
  return batch;
}

/** Wraps `ask` so that only the newest question's answer is shown, and a failure's message goes to `problem`. */
export function newest(problem, ask, show, onFailure = () => {}) {
  let asked = 0;
  return async (...values) => {
    const turn = ++asked;
    try {
      const answer = await ask(...values);
      if (turn !== asked) return;
      say(problem, "");
      show(answer);
    } catch (error) {
      if (turn !== asked) return;
      say(problem, error.message);
      onFailure();
    }
  };
}
