// The tokenizers and corpora that there are to choose from, shared by all tabs.

import { integer } from "./format.js";
import { call } from "./server.js";

class Listing {
  #name;
  #reply;
  #listeners = [];

  constructor(name) {
    this.#name = name;
  }

  get() {
    return (this.#reply ??= call(this.#name).catch((error) => {
      this.#reply = null;
      throw error;
    }));
  }

  /** Calls back now, and after every change. */
  watch(listener) {
    this.#listeners.push(listener);
    this.get().then(listener);
  }

  async reload() {
    this.#reply = null;
    const reply = await this.get();
    for (const listener of this.#listeners) listener(reply);
  }
}

export const tokenizers = new Listing("list_tokenizers");
export const corpora = new Listing("list_corpora");

export async function tokenizerOptions() {
  return (await tokenizers.get()).map((each) => ({
    value: each.name,
    label: each.name,
    note: [each.vocab_size && integer(each.vocab_size), !each.at_hand && "downloads"].filter(Boolean).join(" · "),
    detail: [each.organization, each.models.join(", ") || each.algorithm].join(" · "),
    aliases: each.models,
  }));
}

export async function corpusOptions() {
  return (await corpora.get()).corpora.map((each) => ({
    value: each.name,
    label: each.title,
    note: each.own ? "yours" : each.name,
    detail: each.own || each.shipped ? "" : "measured on request",
    aliases: [],
  }));
}
