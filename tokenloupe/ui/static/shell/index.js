import { h } from "../lib/dom.js";
import { addToFooter } from "../lib/gradio.js";
import "../lib/links.js";
import { address } from "../lib/server.js";
import { expandThousands } from "../lib/sizes.js";
import { logoutLink, publicTerms } from "./terms.js";

export function start(element) {
  element.querySelector("img").src = address("static/icon.svg");
  element.querySelector("header").append(...[logoutLink(), publicTerms()].filter(Boolean));
  element.closest(".gradio-container").addEventListener("beforeinput", expandThousands);
  addToFooter(h("a", { href: address("manual/tour.md"), target: "_blank" }, "Manual"));
}
