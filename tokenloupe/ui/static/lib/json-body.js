// The body of a call to the server.

const LONG = 250_000;

/**
 * Bytes leave soonest, but the page stands still while the browser copies them. It reads a blob in the background.
 * @param {unknown} values
 * @returns {BodyInit}
 */
export function jsonBody(values) {
  const json = JSON.stringify(values);
  return json.length > LONG ? new Blob([json]) : new TextEncoder().encode(json);
}
