// Reads an image's size from its header. The browser's own decoders are asynchronous, and would decode every pixel.

/**
 * Gives the width and height of a PNG, JPEG, GIF or WebP image, or null for any other data.
 * @param {string} data In Base64.
 * @returns {number[] | null}
 */
export function imageSize(data) {
  try {
    const size = sizeIn(atob(data.replaceAll("-", "+").replaceAll("_", "/")));
    return size?.every((side) => side > 0 && side < 1e6) ? size : null;
  } catch {
    return null; // The data is not Base64.
  }
}

/** @param {string} bytes One character for each byte. */
function sizeIn(bytes) {
  const byte = (/** @type {number} */ at) => bytes.charCodeAt(at);
  const big = (/** @type {number} */ at) => 256 * byte(at) + byte(at + 1);
  const little = (/** @type {number} */ at) => byte(at) + 256 * byte(at + 1);
  if (bytes.startsWith("\x89PNG")) return [16, 20].map((at) => 65536 * big(at) + big(at + 2));
  if (bytes.startsWith("GIF8")) return [6, 8].map(little);
  if (bytes.startsWith("WEBPVP8 ", 8)) return [26, 28].map((at) => little(at) & 0x3fff);
  if (bytes.startsWith("WEBPVP8X", 8)) return [24, 27].map((at) => little(at) + 65536 * byte(at + 2) + 1);
  if (bytes.startsWith("WEBPVP8L", 8)) {
    const bits = little(21) | (little(23) << 16);
    return [bits, bits >> 14].map((side) => (side & 0x3fff) + 1);
  }
  if (!bytes.startsWith("\xff\xd8")) return null;
  // A JPEG is a row of segments, each with a marker and a length. A frame's marker is C0 to CF, but not C4, C8 or CC.
  for (let at = 2; byte(at) === 0xff; at += byte(at + 1) === 0xff ? 1 : 2 + big(at + 2)) {
    const marker = byte(at + 1);
    if (marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker)) return [big(at + 7), big(at + 5)];
  }
  return null;
}
