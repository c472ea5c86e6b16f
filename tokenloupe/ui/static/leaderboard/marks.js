// The labels that go with a row's numbers, such as "unofficial" and "lossy".

import { h } from "../lib/dom.js";
import { labelLinks } from "../lib/labels.js";

/**
 * A label that the manual explains is a link to it.
 * @param {string} mark
 * @param {string} [title] What any other label means.
 */
export const badge = (mark, title) =>
  labelLinks({ [mark]: true })[0] ??
  h(mark === "lossy" ? "span.badge.lossy" : "span.badge", { title }, mark.replaceAll("_", " "));

/** @param {Record<string, string>} meanings */
export const legend = (meanings) => Object.entries(meanings).map(([mark, text]) => [badge(mark), ` ${text} `]);
