/** @import { State } from "./types.js" */
import { Problem } from "./errors.js";

// Long enough for a call's offer, which may wait for an agent to connect.
const TIMEOUT_MS = 30_000;
const UNREACHABLE = "The server can’t be reached. Check your connection.";
const BUSY = "The server is busy. Try again in a moment.";
const JSON_HEADERS = { "Content-Type": "application/json" };

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function request(path, options) {
  let response;
  let text;
  try {
    response = await fetch(path, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
    text = await response.text();
  } catch (cause) {
    throw new Problem(UNREACHABLE, { cause });
  }
  if (!response.ok) throw new Problem(explain(response.status, text));
  return text ? JSON.parse(text) : null;
}

/**
 * @param {number} status
 * @param {string} body
 */
function explain(status, body) {
  try {
    const { detail } = JSON.parse(body);
    if (typeof detail === "string") return detail;
  } catch {
    // A proxy in front of the server answers in HTML.
  }
  if (status === 502 || status === 504) return UNREACHABLE;
  return status === 503 ? BUSY : `The server answered with error ${status}. Try again.`;
}

/**
 * @template [T=State]
 * @param {string} path
 * @param {object} body
 * @returns {Promise<T>}
 */
export function post(path, body = {}) {
  return request(path, { method: "POST", headers: JSON_HEADERS, body: JSON.stringify(body) });
}

/**
 * @template [T=State]
 * @param {string} path
 * @param {Blob | ArrayBuffer} body
 * @returns {Promise<T>}
 */
export function upload(path, body) {
  const headers = { "Content-Type": "application/octet-stream" };
  return request(path, { method: "POST", headers, body });
}

/** @returns {Promise<State>} */
export function getState() {
  return request("/api/state", { cache: "no-store" });
}

/** Outlives the page. If it is lost, the server notices the silence instead. */
export function postLeave() {
  const options = { method: "POST", headers: JSON_HEADERS, body: "{}", keepalive: true };
  fetch("/api/leave", options).catch(() => {});
}
