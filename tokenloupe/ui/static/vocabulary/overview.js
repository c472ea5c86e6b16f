// A vocabulary's fact sheet and its pictures.

import { drawBars } from "../lib/bars.js";
import { externalLink, fill, h } from "../lib/dom.js";
import { counted, integer, percent } from "../lib/format.js";
import { chip } from "../lib/marks.js";
import { entryLink, scriptLabel } from "./entries.js";
import { headlineOf } from "./headline.js";

/** `onBrowse` is given a subset, and the values of some of the browser's filters. */
export function drawOverview(ui, found, onBrowse) {
  const linked = (entry) => entryLink(found.spec, entry);
  const more = found.special_count - found.special.length;
  const facts = {
    ...(found.spec === found.name ? {} : { Tokenizer: found.name }),
    ...(found.models.length ? { Models: found.models.join(", ") } : {}),
    Algorithm: found.algorithm,
    Size: counted(found.size, "id") + (found.entries < found.size ? `, ${integer(found.entries)} in use` : ""),
    "Special tokens": found.special_count
      ? h(
          "div.pieces",
          {},
          found.special.map(linked),
          more > 0 &&
            h("button.quiet", { onclick: () => onBrowse("special") }, `List all ${integer(found.special_count)}`),
        )
      : "none",
    Source: found.link ? externalLink(found.link, found.link.replace("https://", "")) : "your own files",
    Licence: found.licence || (found.link ? "see its source" : "unknown"),
  };
  const stages = {
    Normalizer: found.normalizer || "none",
    "Split pattern": found.pattern ? h("code.pattern.scrolls", { tabindex: 0 }, found.pattern) : "none",
    "Byte fallback": found.byte_fallback || "no",
  };
  const terms = (values) => Object.entries(values).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]);
  fill(ui.facts, terms(facts));
  fill(ui.stages, terms(stages));
  ui.headline.textContent = headlineOf(found);

  drawBars(
    ui.scripts,
    found.scripts.map(([script, count]) => ({
      label: scriptLabel(script),
      size: count,
      shown: integer(count),
      note: percent(count / found.entries),
      title: scriptLabel(script),
      onclick: () => onBrowse("all", { script }),
    })),
  );

  const tallest = Math.max(...found.lengths) || 1;
  fill(
    ui.lengths,
    found.lengths.map((count, index) => {
      const [length, isLast] = [index + 1, index === found.lengths.length - 1];
      const title = `${counted(count, "entry", "entries")} of length ${length}${isLast ? " or more" : ""}`;
      return h(
        "button",
        {
          title,
          "aria-label": title,
          onclick: () => onBrowse("ordinary", { shortest: length, longest: isLast ? "" : length }),
        },
        h("span", { style: `height: ${(85 * count) / tallest}%` }),
        h("small", {}, isLast ? `${length}+` : length % 2 && length < 19 ? length : "\u00a0"),
      );
    }),
  );

  const numbers = h("div");
  drawBars(
    numbers,
    found.numbers.slice(0, 5).map(([digits, count]) => ({
      label: `${digits}-digit numbers`,
      size: count / 10 ** digits,
      shown: integer(count),
      note: `of ${integer(10 ** digits)}`,
    })),
  );
  fill(
    ui.digits,
    h(
      "div.pieces",
      {},
      h("span.hint", {}, "1234567890 becomes\u00a0"),
      found.digit_example.map((piece) => chip(piece)),
    ),
    numbers,
  );
  fill(
    ui.longestEntries,
    found.longest.map((entry) =>
      h("div", {}, h("span.hint", {}, `${counted([...entry.piece].length, "character")} `), linked(entry)),
    ),
  );
}
