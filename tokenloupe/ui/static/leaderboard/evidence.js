// What stands behind one cell: its counts, what was lost, and whole documents that changed.

import { fill, h, say } from "../lib/dom.js";
import { counted, integer, percent } from "../lib/format.js";
import { labelLinks } from "../lib/labels.js";
import { Latest } from "../lib/latest.js";
import { playgroundLink, tabLink } from "../lib/links.js";
import { chip, diffView } from "../lib/marks.js";
import { call } from "../lib/server.js";
import { Loader, showFailure } from "../lib/status.js";

const request = new Latest({ ask: (host, name, corpus, baseline) => call("evidence", { name, corpus, baseline }), show: draw, fail: draw });

export function closeEvidence(host) {
  request.cancel();
  fill(host).hidden = true;
}

export function showEvidence(host, name, corpus, baseline, scrolls = true) {
  Object.assign(host.dataset, { of: name, on: corpus, baseline });
  request.run(host, name, corpus, baseline, scrolls);
}

function draw(found, host, name, corpus, baseline, scrolls) {
  const problem = h("p");
  if (found instanceof Error) showFailure(problem, found, () => showEvidence(host, name, corpus, baseline));
  fill(
    host,
    h(
      "div.row",
      {},
      h("h2.grow", {}, `${name} on ${corpus} `, labelLinks(found)),
      h("button.quiet.close", { "aria-label": "Close the evidence", onclick: () => closeEvidence(host) }, "×"),
    ),
    found instanceof Error
      ? problem
      : [
          h("p.read", {}, found.reading),
          columns(found),
          !found.unofficial && found.lossless_documents < found.documents && documents(found),
          !found.unofficial && h("p", {}, extendLink(found)),
          found.credit ? h("p.hint", {}, found.credit) : null,
        ],
  );
  host.hidden = false;
  if (scrolls) host.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

const section = (title, ...content) => h("div.stack", {}, h("h3", {}, title), content);
const table = (rows) => h("div.scrolls", { tabindex: 0 }, h("table", {}, rows));

function extendLink({ tokenizer, title, train_on }) {
  const query = [["mode", "extend"], ["t", tokenizer], ...(train_on ? [["c", train_on]] : [])];
  return tabLink("train", query, `Extend ${tokenizer} with new tokens for ${title} →`);
}

/** What was lost of a user's own text is not stored, so the server looks for it in that text. */
function columns(found) {
  const host = h("div.columns");
  const status = h("p.hint", { hidden: true });
  const partial = h("p.hint", { hidden: true });
  const show = (lost) => {
    if (found.unofficial) return fill(host, counts(found));
    fill(host, counts(found), outOfVocabulary({ ...found, ...lost }), changes({ ...found, ...lost }));
    say(partial, lost.searched < found.documents && `These lists cover the first ${counted(lost.searched, "document")}.`);
  };
  show({});
  if (found.lacks_lost_text)
    new Loader(status, {
      label: () => `Looking for the lost text in ${found.corpus}…`,
      ask: () => call("lost_text", { name: found.tokenizer, corpus: found.corpus }),
      show,
    }).run();
  return [host, status, partial];
}

function counts(found) {
  const facts = [
    ["Documents", integer(found.documents)],
    ["Lossless", found.unofficial ? "Not known" : `${integer(found.lossless_documents)} (${percent(found.lossless_documents / found.documents)})`],
    ["Bytes", integer(found.bytes)],
    ["Characters", integer(found.chars)],
    ["Tokens", integer(found.tokens)],
    ["Unknown tokens", integer(found.unknown_tokens)],
    ...found.measures.map(([label, value]) => [label, +value.toPrecision(4)]),
  ];
  return section(
    "Counts",
    h(
      "dl.facts",
      {},
      facts.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
    ),
  );
}

function outOfVocabulary({ oov, oov_chars }) {
  const row = ([character, point, name, count]) =>
    h(
      "tr",
      {},
      h("td", {}, chip(character)),
      h("td", {}, h("code", {}, point), " ", h("small", {}, name)),
      h("td.number", {}, integer(count)),
    );
  return section(`Out of vocabulary: ${counted(oov_chars, "character")}`, oov.length > 0 && table(oov.map(row)));
}

function changes({ changes, only_normalizes, documents, lossless_documents }) {
  const fragment = (text) =>
    text === "…" ? h("span.hint", {}, "a longer stretch") : text ? chip(text) : h("span.hint", {}, "nothing");
  const row = ([before, after, count]) =>
    h("tr", {}, h("td", {}, fragment(before), " became ", fragment(after)), h("td.number", {}, counted(count, "time")));
  return section(
    "Changes on the round trip",
    only_normalizes && changes.length > 0 &&
      h("p", {}, "It only normalizes to Unicode's NFC form. The two sides are ways to write the same characters, so nothing is lost."),
    changes.length ? table(changes.map(row)) : lossless_documents === documents && h("p", {}, "None: every document comes back exactly."),
  );
}

function documents({ tokenizer, corpus, at_hand, is_web_text }) {
  if (!at_hand)
    return h("p.hint", {}, "Whole documents are shown only for uploaded corpora and for built-in ones that are downloaded.");
  const list = h("div.stack");
  const shown = ({ text, diff }) =>
    h("div.document", {}, diffView(diff), playgroundLink([tokenizer], text, "Open in the Playground"));
  const status = h("p");
  const loader = new Loader(status, {
    label: () => `Loading ${tokenizer}…`,
    ask: () => call("lossy_documents", { tokenizer, corpus }),
    show: (found) =>
      fill(list, found.length ? found.map(shown) : h("p.hint", {}, "None of the first short documents changes.")),
  });
  const reveal = () => (warning.remove(), loader.run());
  const warning = h(
    "div.row",
    {},
    h("button", { onclick: reveal }, "Show raw web text"),
    h("span.hint", {}, "This corpus is unfiltered. Its documents may be explicit or offensive."),
  );
  if (!is_web_text) loader.run();
  return section("Documents that change", is_web_text && warning, status, list);
}
