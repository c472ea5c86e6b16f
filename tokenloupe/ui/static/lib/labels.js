// The labels of a count that is not the publisher's own. Each links to the page of the manual that explains it.

import { h } from "./dom.js";
import { address } from "./server.js";

const LABELS = {
  unofficial: {
    page: "claude.md",
    title: "Counted by ctok, Sander Land's reconstruction of the tokenizer. Click to see how accurate it is.",
  },
  assumed: {
    page: "catalog.md",
    title: "The maker has not said which tokenizer this model has, so the latest of its family is used.",
  },
};

/**
 * Returns a link for each label that applies.
 * @param {Record<string, unknown>} labels A row or a result's labels, in which those that apply are true.
 */
export function labelLinks(labels) {
  return Object.entries(LABELS)
    .filter(([label]) => labels[label])
    .map(([label, { page, title }]) =>
      h("a.badge", { href: address(`manual/${page}`), target: "_blank", title, "data-label": label }, label),
    );
}
