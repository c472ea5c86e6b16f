// "Save as a picture". The browser itself draws the copied panes, as HTML inside an SVG image, so that every script is
// shaped as it is on the page. Such an image can fetch nothing, so it carries its own styles and fonts.

import { download, h, painted } from "../lib/dom.js";
import { sheetOf } from "./sheet.js";

const WIDTH_IN_PIXELS = 2800;
/** Safari on a phone draws nothing on a larger canvas. */
const MOST_PIXELS = 16_000_000;
// eslint-disable-next-line no-control-regex
const NOT_IN_XML = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff\p{Surrogate}]|\r(?!\n)/gu;

/**
 * Waits for the panes' counts, and downloads a PNG of them.
 * @param {HTMLElement} playground
 * @param {HTMLElement[]} shown The parts of the page that the picture shows.
 */
export async function savePicture(playground, shown) {
  while (playground.querySelector('.pane[aria-busy="true"]')) await painted();
  if (!playground.querySelector(".pane [data-count]")) {
    throw Object.assign(new Error("No pane has a count to show yet. Give it a text first."), { retry: false });
  }
  const { sheet, width } = sheetOf(playground, shown);
  sheet.prepend(h("style", {}, await styles()));
  const markup = new XMLSerializer().serializeToString(sheet).replace(NOT_IN_XML, standIn);
  download("tokenloupe-panes.png", await png(markup, width, await heightOf(markup, width)));
}

/** @type {(character: string) => string} Gives a control character's symbol, such as ␀, and � for anything else. */
const standIn = (character) => (character < " " ? String.fromCharCode(0x2400 + character.charCodeAt(0)) : "\ufffd");

/** The app's own styles, the picture's, and the page's fonts with their files inside them. */
async function styles() {
  const own = [...document.querySelectorAll("style")].filter((style) => style.textContent?.includes("#loupe"));
  const fonts = await Promise.all(fontRules().map(withFile));
  return [...own.map((style) => style.textContent), ...fonts].join("\n");
}

function fontRules() {
  // Where the app is embedded in another site, its fonts' rules cannot be read. The picture then has the system's fonts.
  return [...document.styleSheets]
    .filter(({ href }) => href?.startsWith(`${location.origin}/`))
    .flatMap((sheet) => [...sheet.cssRules])
    .filter((rule) => rule instanceof CSSFontFaceRule && rule.cssText.includes("IBM Plex Mono"));
}

/** @param {CSSRule} rule */
async function withFile({ cssText, parentStyleSheet }) {
  const [link, address] = cssText.match(/url\("?([^")]+)"?\)/) ?? [];
  const response = link && (await fetch(new URL(`${address}`, parentStyleSheet?.href ?? undefined)).catch(() => null));
  if (!response || !response.ok) return "";
  const reader = new FileReader();
  reader.readAsDataURL(await response.blob());
  await new Promise((resume) => (reader.onloadend = resume));
  return cssText.replace(link, `url("${reader.result}")`);
}

/**
 * Lays the sheet out in a hidden frame, which like the image has none of Gradio's styles.
 * @param {string} markup
 * @param {number} width
 */
async function heightOf(markup, width) {
  const style = `position: fixed; left: -200vw; visibility: hidden; border: 0; width: ${width}px; max-width: none`;
  const frame = h("iframe", { style, srcdoc: "<!doctype html><body style='margin: 0; overflow: hidden'>" });
  await new Promise((resume) => document.body.append(Object.assign(frame, { onload: resume })));
  try {
    const { body, fonts } = frame.contentDocument;
    body.append(new DOMParser().parseFromString(markup, "application/xhtml+xml").documentElement);
    await Promise.allSettled([...fonts].map((font) => font.load()));
    return Math.ceil(body.getBoundingClientRect().height);
  } finally {
    frame.remove();
  }
}

/**
 * @param {string} markup
 * @param {number} width
 * @param {number} height
 * @returns {Promise<Blob>}
 */
async function png(markup, width, height) {
  const size = `width="${width}" height="${height}"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size}><foreignObject ${size}>${markup}</foreignObject></svg>`;
  // A canvas that has drawn such an image from a blob's address refuses to give its pixels back.
  const image = h("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const scale = Math.min(WIDTH_IN_PIXELS / width, Math.sqrt(MOST_PIXELS / (width * height)));
  const canvas = h("canvas", { width: Math.round(width * scale), height: Math.round(height * scale) });
  const draw = () => canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  // WebKit starts to load an image's fonts only when it first draws it.
  draw();
  await new Promise((resume) => setTimeout(resume, 200));
  draw();
  const blob = await new Promise((resume) => canvas.toBlob(resume));
  if (!blob) throw new Error("The browser could not draw the picture. Remove a pane or a text, and try again.");
  return blob;
}
