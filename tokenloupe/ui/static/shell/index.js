import { go, tabChanged } from "../lib/links.js";

export function start() {
  // Gradio has no event for this in the browser alone; a tab may be chosen by mouse, keyboard or the overflow menu.
  new MutationObserver((changes) => {
    for (const { target } of changes) {
      const [, tab] = target.id.match(/^(\w+)-tab-button$/) ?? [];
      if (tab && target.ariaSelected === "true") tabChanged(tab);
    }
  }).observe(document.body, { subtree: true, attributeFilter: ["aria-selected"] });
  addEventListener("hashchange", () => go(location.href));
}
