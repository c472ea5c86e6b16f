// How a segment looks in each of a pane's views, and how segments are grouped into blocks.

import { chip, marked, withLineEnds } from "../lib/marks.js";
import { Flag } from "./result.js";
import { fitsOnALine, isCursive, isTall, joiners, meetInCursiveWord } from "./scripts.js";

const COLOURS = 4;
const MOST_TOKENS_DRAWN = 500;
const LOOKS = {
  bytes: Flag.BYTES,
  unknown: Flag.UNKNOWN,
  special: Flag.SPECIAL,
  cut: Flag.CUT,
  template: Flag.TEMPLATE,
};

/** A block breaks the line, so it ends at a line end where one is near, or else before a space. */
export function blockEdges(result, size) {
  const { cuts, text } = result;
  const edges = [0];
  for (let start = 0; start < result.size; start = edges.at(-1)) {
    const least = Math.max(start + 1, Math.min(start + size, result.segmentAt(cuts[start] + 12 * size) + 1));
    const most = Math.min(result.size, 2 * least - start);
    const firstEdge = (isGood) => {
      for (let edge = least; edge < most; edge++) if (isGood(cuts[edge])) return edge;
    };
    const edge = firstEdge((cut) => text[cut - 1] === "\n") ?? firstEdge((cut) => text[cut] === " ") ?? least;
    edges.push(edge);
  }
  return edges;
}

export function textSegment(result, segment, showsWhiteSpace) {
  const [flags, count, text] = [result.flags[segment], result.counts[segment], result.textOf(segment)];
  const element = document.createElement("span");
  let head = segment;
  while (result.flags[head] & Flag.CONTINUED) head--;
  const isDropped = !result.counts[head] && !(flags & Flag.CUT) && !result.isEstimate && result.hasIds;
  let classes = result.counts[head] ? `c${head % COLOURS}` : isDropped ? "dropped markers" : "";
  if (flags) for (const look in LOOKS) if (flags & LOOKS[look]) classes += ` ${look}`;
  if (segment && flags & Flag.SECOND && !(result.flags[segment - 1] & Flag.SECOND)) classes += " second";
  element.className = classes;
  element.tabIndex = -1;
  if (!text) element.dataset.piece = [...result.idsOf(segment)].map((id) => result.pieces[id]?.[0] ?? "∅").join("");
  if (!(flags & Flag.ADDED)) element.dataset.segment = "";
  if (count > 1) element.dataset.tokens = count;
  if (fitsOnALine(text || element.dataset.piece) && !element.classList.contains("second"))
    element.classList.add("unbroken");
  // What is dropped is always marked, or a lost control character could not be seen at all.
  if (showsWhiteSpace || (isDropped && text !== " ")) element.append(...marked(text));
  else if (text.includes("\n")) element.append(...withLineEnds(text));
  else element.textContent = text;
  if (isCursive(text)) keepJoined(element, result, segment);
  else if (isTall(text)) element.classList.add("tall");
  if (count > 1 && element.matches(".shaped, .tall")) element.style.setProperty("--tokens", count);
  return element;
}

/** Keeps a word of a script such as Arabic connected across its boxes, and on one line if it fits there. */
function keepJoined(element, result, segment) {
  const text = result.textOf(segment);
  const before = segment > 0 ? result.textOf(segment - 1) : "";
  const after = segment + 1 < result.size ? result.textOf(segment + 1) : "";
  element.classList.add("shaped");
  if (meetInCursiveWord(text, after)) element.classList.add("joins");
  // A word that is longer than the line must be able to wrap somewhere.
  if (meetInCursiveWord(before, text)) element.classList.remove("unbroken");
  const [first, last] = joiners(before, text, after);
  if (first || last) {
    element.prepend(first);
    element.append(last);
    element.normalize();
  }
}

function tokens(result, segment, draw) {
  const ids = result.idsOf(segment);
  const element = document.createElement("span");
  element.className = `c${segment % COLOURS}`;
  element.tabIndex = -1;
  draw(element, [...ids.subarray(0, MOST_TOKENS_DRAWN)]);
  if (ids.length > MOST_TOKENS_DRAWN) element.append(`and ${ids.length - MOST_TOKENS_DRAWN} more `);
  return element;
}

export const idSegment = (result, segment) =>
  tokens(
    result,
    segment,
    (element, ids) => ids.length && (element.textContent = `${(element.dataset.id = ids.join(" "))} `),
  );

export const pieceSegment = (result, segment) =>
  tokens(result, segment, (element, ids) =>
    element.append(...ids.flatMap((id) => [chip(...result.pieces[id]), "\u2009"])),
  );
