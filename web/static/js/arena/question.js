/** The question that checks what the participant learned from a call. */

/** @import { Battle } from "../types.js" */
import { byId, create, setText, typedById } from "../dom.js";

const form = typedById("question", HTMLFormElement);
let shown = "";

/** @param {Battle} battle */
export function renderQuestion({ id, side, question }) {
  // Building it again would clear a choice that has been made.
  const key = question ? `${id} ${side}` : "";
  if (key === shown) return;
  shown = key;
  form.hidden = !question;
  setText(byId("question-text"), question?.text ?? "");
  byId("question-choices").replaceChildren(...(question?.choices ?? []).map(choice));
}

/** @param {string} text */
function choice(text) {
  const radio = document.createElement("input");
  Object.assign(radio, { type: "radio", name: "learned", value: text, required: true });
  return create("label", radio, text);
}

/** Undefined while a choice is missing, which the browser then points out. */
export function learned() {
  return form.reportValidity() ? new FormData(form).get("learned") : undefined;
}
