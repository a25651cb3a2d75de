/**
 * Sends each form that has `data-post` to that API route, after asking its `data-confirm`.
 * `data-then` names a way to show the answer; without one the page is loaded again.
 */

import { post, upload } from "../api.js";
import { byId, create, setText, typedById } from "../dom.js";
import { clearError, showError } from "../errors.js";

/** @type {Record<string, (answer: any) => void>} */
const THEN = {
  link: ({ link }) => showSecret("The link to pass on", link),
  invitations({ invitations, csv, column, skipped_rows }) {
    byId("import").hidden = !skipped_rows;
    if (skipped_rows) showImport(column, skipped_rows);
    showSecret(`New links: ${invitations.length}, also saved as invitations.csv.`, csv);
    const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
    Object.assign(create("a"), { href, download: "invitations.csv" }).click();
  },
};

/**
 * Shows which column of a list was used, and each row that got no link.
 * @param {string | null} column
 * @param {{ place: string, name: string, reason: string }[]} skipped
 */
function showImport(column, skipped) {
  const used = column ? `the column “${column}”` : "the addresses in the file";
  const summary = `People were read from ${used}. Rows skipped: ${skipped.length}.`;
  setText(byId("import-summary"), summary);
  const rows = skipped.map(({ place, name, reason }) =>
    create("li", `Skipped ${place}: ${name} ${reason}.`),
  );
  byId("import-skipped").replaceChildren(...rows);
}

/**
 * @param {string} label
 * @param {string} text
 */
function showSecret(label, text) {
  setText(byId("secret-label"), label);
  typedById("secret-text", HTMLTextAreaElement).value = text;
  byId("secret").hidden = false;
  byId("secret").focus();
}

/**
 * @param {string} path
 * @param {FormData} data
 */
function send(path, data) {
  const { file, ...fields } = Object.fromEntries(data);
  if (!(file instanceof File)) return post(path, fields);
  const query = new URLSearchParams(/** @type {Record<string, string>} */ (fields));
  return upload(`${path}?${query}`, file);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.dataset.post) return;
  event.preventDefault();
  const { post: path, confirm: question, then = "" } = form.dataset;
  if (form.ariaBusy || (question && !confirm(question))) return;
  clearError();
  form.ariaBusy = "true";
  try {
    const answer = await send(path, new FormData(form, event.submitter));
    (THEN[then] ?? (() => location.reload()))(answer);
  } catch (error) {
    showError(error);
  }
  form.ariaBusy = null;
});
