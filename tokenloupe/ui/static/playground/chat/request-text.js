// Edits a request inside its JSON text. Parsing and writing it again would change what the model is given:
// 1.0 would become 1, a long id would lose digits, and keys that look like numbers would move to the front.

/** @typedef {(string | number)[]} Path Keys and indices, from the top. */
/** @typedef {{key: string | number, from: number, start: number, end: number}} Member `from` includes its key. */

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[^\s",:[\]{}]+|[[\]{}]/g;
const BASE64 = /^(?:data:[^,]*;base64,)?([\w+/-]{32}[\w+/\r\n-]*={0,2}\s*)$/;
const ATTACHMENT_PLACE =
  /\.((image|audio|video)_url\.url|(source|inline_?data|input_audio)\.data|source\.bytes|file\.file_data|images\.\d+)$/i;
const GIVEN_AS_TEXT = ["arguments", "args", "response", "json", "tools", "toolConfig"];

/**
 * The request's messages and the path to them, or null if the text is not JSON with a list of messages.
 * @param {string} text
 * @returns {{messages: Record<string, any>[], path: Path, others: Record<string, any>} | null}
 */
export function parseRequest(text) {
  let value;
  try {
    value = JSON.parse(text);
  } catch {
    return null;
  }
  const { messages, ...others } = Array.isArray(value) ? { messages: value } : { ...value };
  if (!Array.isArray(messages) || !messages.every((message) => typeof message?.role === "string")) return null;
  return { messages, path: Array.isArray(value) ? [] : ["messages"], others };
}

/**
 * @param {string} text
 * @param {Path} path Of a value that is there.
 */
export function sourceAt(text, path) {
  const { start, end } = find(text, path);
  return text.slice(start, end);
}

/**
 * @param {string} text
 * @param {Path} path Of a value that is there, or of a new key or item of one that is.
 * @param {unknown} value
 */
export function withValue(text, path, value) {
  const { start } = find(text, path.slice(0, -1));
  const [key, all] = [path.at(-1), members(text, start)];
  const present = all.findLast((member) => member.key === key);
  if (present) return text.slice(0, present.start) + spelled(value) + text.slice(present.end);
  const last = all.at(-1);
  const indent = last ? text.slice(text.slice(0, last.from).trimEnd().length, last.from) : "";
  const added = `${last ? `,${indent}` : ""}${typeof key === "string" ? `${spelled(key)}: ` : ""}${spelled(value)}`;
  const at = last?.end ?? start + 1;
  return text.slice(0, at) + added + text.slice(at);
}

/**
 * @param {string} text
 * @param {Path} path
 */
export function without(text, path) {
  const all = members(text, find(text, path.slice(0, -1)).start);
  const at = all.findLastIndex((member) => member.key === path.at(-1));
  const [from, to] = at ? [all[at - 1].end, all[at].end] : [all[0].from, all[1]?.from ?? all[0].end];
  return text.slice(0, from) + text.slice(to);
}

/**
 * Finds the Base64 data of a request's attachments, in the order of the text. Base64 that the model is given as text,
 * as in a tool's arguments, is not an attachment.
 * @param {string} text
 * @returns {{start: number, end: number, data: string}[]}
 */
export function attachmentsIn(text) {
  if (!/[\w+/\\-]{32}/.test(text)) return [];
  try {
    return attachmentsOf(text, JSON.parse(text), find(text, []), "");
  } catch {
    return []; // The text is not JSON, or it is nested too deeply.
  }
}

/**
 * @param {string} text
 * @param {any} value An object or a list.
 * @param {{start: number}} place Where the value is in the text.
 * @param {string} name The key of the value, or of the list that holds it.
 * @returns {{start: number, end: number, data: string}[]}
 */
function attachmentsOf(text, value, place, name) {
  const latest = new Map(members(text, place.start).map((member) => [member.key, member]));
  return [...latest.values()]
    .sort((one, other) => one.start - other.start)
    .flatMap(({ key, start, end }) => {
      const inner = value[key];
      if (inner && typeof inner === "object") {
        if (typeof key === "number") return attachmentsOf(text, inner, { start }, name);
        const isText = GIVEN_AS_TEXT.includes(key) || (key === "input" && name !== "");
        return isText ? [] : attachmentsOf(text, inner, { start }, key);
      }
      const isData = ATTACHMENT_PLACE.test(`.${name}.${key}`) || (value.type === "blob" && key === "content");
      const [, data] =
        (typeof inner === "string" && (isData || isUrlOf(value, key, inner)) && BASE64.exec(inner)) || [];
      if (!data || (key === "data" && value.type === "text")) return [];
      const prefix = inner.length > data.length ? text.indexOf(",", start) - start : 0;
      return [{ start: start + prefix + 1, end: end - 1, data }];
    });
}

/**
 * Tells whether a member of a content part is the data URL of its attachment.
 * @param {Record<string, unknown>} part
 * @param {string | number} key
 * @param {string} value
 */
const isUrlOf = (part, key, value) =>
  typeof part.type === "string" && /^(image_url|image|url|file_data)$/.test(`${key}`) && value.startsWith("data:");

/** @param {unknown} value On one line, with a space after each colon and comma. */
export const spelled = (value) => JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => comma && ", ");

/**
 * @param {string} text
 * @param {Path} path
 */
function find(text, path) {
  let place = { start: text.length - text.trimStart().length, end: text.trimEnd().length };
  for (const key of path) place = members(text, place.start).findLast((member) => member.key === key) ?? place;
  return place;
}

/**
 * The members of the object or list that opens at `start`.
 * @param {string} text
 * @param {number} start
 */
function members(text, start) {
  /** @type {{start: number, end: number}[]} An object's keys and values by turns, or a list's items. */
  const found = [];
  let depth = 0;
  TOKEN.lastIndex = start + 1;
  for (let token; (token = TOKEN.exec(text));) {
    if (!depth && "]}".includes(token[0])) break;
    if (!depth) found.push({ start: token.index, end: 0 });
    depth += "[{".includes(token[0]) ? 1 : "]}".includes(token[0]) ? -1 : 0;
    found[found.length - 1].end = TOKEN.lastIndex;
  }
  /** @type {Member[]} */
  const all = [];
  const step = text[start] === "{" ? 2 : 1;
  for (let at = 0; at < found.length; at += step) {
    const first = found[at];
    const key = step === 2 ? JSON.parse(text.slice(first.start, first.end)) : at;
    all.push({ key, from: first.start, ...found[at + step - 1] });
  }
  return all;
}
