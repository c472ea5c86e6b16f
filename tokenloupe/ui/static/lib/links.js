// Views as links: ?tab=…&t=…#text=…. Text rides in the fragment, which a browser never sends to a server.

import { toFragment } from "../playground/shown-input.js";
import { h } from "./dom.js";
import { onTabChange, selectTab } from "./gradio.js";
import { amend, currentEntry, home, onReturn, record } from "./history.js";

export const TABS = ["playground", "leaderboard", "data", "vocabulary", "train"];
const pending = new Map(); // Links to tabs whose scripts have not started yet.
const views = new Map();
let current = "playground";

function parse(href) {
  const url = new URL(href, location.href);
  const fragment = {};
  for (const field of url.hash.slice(1).split(/&(?=(?:text|input)=)/)) {
    const [, name, value] = field.match(/^(text|input)=(.*)$/s) ?? [];
    const decoded = value?.replace(/(%[0-9a-f]{2})+/gi, decodeLeniently);
    if (name) fragment[name] = name === "text" ? [...(fragment.text ?? []), decoded] : decoded;
  }
  const tab = url.searchParams.get("tab");
  return { tab: TABS.includes(tab) ? tab : "playground", query: url.searchParams, fragment };
}

function decodeLeniently(escapes) {
  const bytes = Uint8Array.from(escapes.slice(1).split("%"), (hex) => parseInt(hex, 16));
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

/** `query` is a list of [name, value]. */
export function linkTo(tab, query, fragment = {}) {
  const url = new URL(home);
  url.search = new URLSearchParams([["tab", tab], ...query]);
  const fields = Object.entries(fragment).flatMap(([name, values]) =>
    [values].flat().map((value) => `${name}=${encodeURIComponent(value.toWellFormed())}`),
  );
  return url.href + (fields.length ? `#${fields.join("&")}` : "");
}

/**
 * A tab's script says how to restore its view from a link, and how to describe it as a query.
 * With `state()`, Back also gives `restore` what that returned.
 */
export function register(tab, view) {
  views.set(tab, view);
  view.restore(pending.get(tab) ?? { query: new URLSearchParams(), fragment: {} });
  pending.delete(tab);
  if (tab === current) amend(view.state?.());
}

const queryOf = (tab) => views.get(tab)?.query() ?? [...(pending.get(tab)?.query ?? [])].filter(isOwn);
const isOwn = ([name]) => name !== "tab" && !name.startsWith("__");

/** Keeps the address bar up to date. It never holds the text, which would end up in the browser's history. */
export function remember(tab = current) {
  if (tab !== current) return;
  const kept = [...new URLSearchParams(location.search)].filter(([name]) => name.startsWith("__"));
  record({ href: linkTo(tab, [...queryOf(tab), ...kept]), state: views.get(tab)?.state?.() });
}

export const isCurrent = (tab) => tab === current;

function tabChanged(tab) {
  if (tab === current) return;
  current = tab;
  remember();
}

async function show({ href, state, scroll }) {
  const link = { ...parse(href), state };
  const view = views.get((current = link.tab));
  // A tab that still shows this view is left as it is, with its page of results and whatever is open.
  const isShown = view && !view.state && `${view.query()}` === `${[...link.query].filter(isOwn)}`;
  if (!view) pending.set(link.tab, link);
  else if (!isShown) view.restore(link);
  await selectTab(link.tab);
  if (scroll) scrollTo(0, scroll);
}

/**
 * A real link, which a plain click follows without loading the page again.
 * `input` is a text, null for the present one, or {text, ids, options, query}: `options` as in the server's ModelInput.
 */
export function playgroundLink(tokenizers, input, ...children) {
  const { text, ids, options, query = [] } = typeof input === "string" ? { text: input } : (input ?? {});
  const shown = ids ? { mode: "ids", text: ids.join(", ") } : text != null && { text, ...options };
  const href = linkTo(
    "playground",
    [...tokenizers.map((name) => ["t", name]), ...query],
    shown ? toFragment(shown) : {},
  );
  return inPlaceLink({ href, title: "Open in the Playground" }, children);
}

/** Such a link to any tab. `query` is a list of [name, value]. */
export const tabLink = (tab, query, ...children) => inPlaceLink({ href: linkTo(tab, query) }, children);

function inPlaceLink({ href, title }, children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    show({ href });
    remember();
    scrollTo(0, 0);
  };
  return h("a", { href, onclick, title }, children);
}

onTabChange(tabChanged);
onReturn((entry) => {
  show(entry);
  amend(views.get(current)?.state?.());
});
show(currentEntry());
