// Calls of the server, which are sent again while it is down or busy.

import { field, showStatus } from "./dom.js";
import { explainError } from "./wording.js";

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 4000;

/** @type {Record<number, string>} The statuses after which a request is sent again. 0 is no answer at all. */
const PASSING_FAULTS = {
  0: "The server does not answer.",
  408: "The connection is slow.",
  429: "The server is busy.",
  502: "The server does not answer.",
  503: "The server is restarting.",
};

/**
 * @typedef {object} Options
 * @property {AbortSignal} [signal]
 * @property {(text: string) => void} [onRetry] Says that the call waits to be sent again.
 * @property {"json" | "blob"} [reads]
 */

export const sleep = (/** @type {number} */ ms) => new Promise((resume) => window.setTimeout(resume, ms));

/**
 * Returns the body of a request, with the API key. It is a form if one of the fields is a file.
 * @param {Record<string, unknown>} fields
 */
export function bodyOf(fields) {
  /** @type {Record<string, unknown>} */
  const all = { ...fields, api_key: field("key").value };
  if (!fields.file) {
    return new Blob([JSON.stringify(all)], { type: "application/json" });
  }
  const form = new FormData();
  for (const [name, value] of Object.entries(all)) {
    form.append(name, value instanceof File || typeof value === "string" ? value : JSON.stringify(value));
  }
  return form;
}

/**
 * Calls a route, with POST if there are fields.
 * @param {string} route
 * @param {Record<string, unknown>} [fields]
 * @param {Options} options
 * @returns {Promise<any>}
 */
export async function call(route, fields, { signal, onRetry = showStatus, reads = "json" } = {}) {
  for (let pause = FIRST_RETRY_MS; ; pause = Math.min(2 * pause, LONGEST_RETRY_MS)) {
    const request = fields && { method: "POST", body: bodyOf(fields), signal };
    const response = await fetch(route, request).catch(() => undefined);
    const reply = await response?.[response.ok ? reads : "json"]().catch(() => undefined);
    signal?.throwIfAborted();
    if (response?.ok && reply) {
      return reply;
    }
    const status = response && !response.ok ? response.status : 0;
    if (!PASSING_FAULTS[status]) {
      throw new Error(explainError(status, reply?.error ?? reply?.message));
    }
    onRetry(`${PASSING_FAULTS[status]} Trying again…`);
    await sleep(pause);
  }
}
