// Calls about a finished check, which the server forgets when it restarts.

import { call } from "../lib/server.js";

/** @typedef {(name: string, values: object) => Promise<any>} Ask */

/**
 * Returns a function that makes calls about one check. Repeating a call cannot help once the server has forgotten the
 * check, so the failure then offers to run the check again.
 * @param {string} job
 * @param {() => void} checkAgain
 * @returns {Ask}
 */
export function aboutCheck(job, checkAgain) {
  return (name, values) =>
    call(name, { job, ...values }).catch((error) => {
      if (error.status !== 404) throw error;
      throw Object.assign(error, { retry: false, fixes: [{ label: "Retry", apply: checkAgain }] });
    });
}
