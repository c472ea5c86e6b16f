// How a segment looks in each of a pane's views, and how segments are grouped into blocks.

import { chip, marked, withLineEnds } from "../lib/marks.js";
import { Flag } from "./result.js";

const COLOURS = 4;
const MOST_TOKENS_DRAWN = 500;
const LOOKS = {
  bytes: Flag.BYTES,
  unknown: Flag.UNKNOWN,
  special: Flag.SPECIAL,
  cut: Flag.CUT,
  template: Flag.TEMPLATE,
};
// A badge between these letters would break their joining.
const JOINING = /[\p{sc=Arabic}\p{sc=Syriac}\p{sc=Nko}\p{sc=Mongolian}\p{sc=Adlam}]/u;
// So would space, here and in the conjuncts of South and Southeast Asia's scripts.
const SHAPED = new RegExp(`${JOINING.source}|[\\p{scx=Arabic}\u0900-\u0dff\u0f00-\u109f\u1780-\u17ff]`, "u");
const isShortWord = (text, flags) => (flags & Flag.SPECIAL ? /^\S{0,30}$/ : /^ \S{1,30}$/).test(text);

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
  if (count > 1 && JOINING.test(text)) element.classList.add("joins");
  if (SHAPED.test(text)) element.classList.add("shaped");
  else if (result.isLeftToRight && isShortWord(text, flags) && !(flags & Flag.SECOND))
    element.classList.add("unbroken");
  // What is dropped is always marked, or a lost control character could not be seen at all.
  if (showsWhiteSpace || (isDropped && text !== " ")) element.append(...marked(text));
  else if (text.includes("\n")) element.append(...withLineEnds(text));
  else element.textContent = text;
  return element;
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
