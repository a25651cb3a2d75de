/** The review queue's keys, and its form. */

import { post } from "../api.js";
import { typedById } from "../dom.js";
import { showError } from "../errors.js";

const SEEK_SECONDS = 5;
const LAST_DECIDED = "last-decided";
const USUAL_REASON = "Followed the card.";
const CHOICE_KEYS = ["1", "2", "3"];
// What follows the first digit of a number: "1 digit", "15", "1-800", "2nd name".
const REST_OF_A_NUMBER = /^(\P{L}|(st|nd|rd)\P{L})/u;

const form = typedById("decision", HTMLFormElement);
const reason = typedById("reason", HTMLInputElement);
const audio = typedById("recording", HTMLAudioElement);
const skip = typedById("skip", HTMLAnchorElement);
const radios = [...form.querySelectorAll("input")].filter((input) => input.type === "radio");
const { call = "" } = form.dataset;

// The digits that were taken for choices while the reason had the focus.
let digitsInField = "";

/** @param {number} index */
function choose(index) {
  radios[index]?.click();
  reason.focus();
  reason.select();
}

/** Whether the next key would be the first of the reason. */
function isReasonUnbegun() {
  const isAllSelected = reason.selectionStart === 0 && reason.selectionEnd === reason.value.length;
  return isAllSelected && ["", USUAL_REASON].includes(reason.value);
}

function goBack() {
  const last = sessionStorage.getItem(LAST_DECIDED);
  if (last) location.search = new URLSearchParams({ call: last }).toString();
}

/** @param {number} seconds */
function seek(seconds) {
  audio.currentTime += seconds;
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
  1: () => choose(0),
  2: () => choose(1),
  3: () => choose(2),
  p: () => (audio.paused ? audio.play().catch(showError) : audio.pause()),
  s: () => skip.click(),
  b: goBack,
  arrowleft: () => seek(-SEEK_SECONDS),
  arrowright: () => seek(SEEK_SECONDS),
};

document.addEventListener("keydown", (event) => {
  if (event.target === reason) {
    if (event.key === "Escape") reason.blur();
    // Choosing moves the focus here, and the next key may take that choice back.
    if (!(CHOICE_KEYS.includes(event.key) && isReasonUnbegun())) return;
    digitsInField += event.key;
  }
  const ownArrows = event.target instanceof HTMLInputElement || event.target === audio;
  const action = KEYS[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  if (ownArrows && event.key.startsWith("Arrow")) return;
  event.preventDefault();
  action();
});

reason.addEventListener("blur", () => {
  digitsInField = "";
});

// A digit that turns out to have begun the reason was perhaps no choice, so the form asks again.
reason.addEventListener("input", () => {
  if (!(digitsInField && REST_OF_A_NUMBER.test(reason.value))) return;
  reason.value = digitsInField + reason.value;
  digitsInField = "";
  for (const radio of radios) radio.checked = false;
});

for (const radio of radios) {
  radio.addEventListener("change", () => {
    if (["", USUAL_REASON].includes(reason.value)) {
      reason.value = radio.value === "no_deviation" ? USUAL_REASON : "";
    }
  });
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const decision = new FormData(form).get("decision");
  try {
    await post(`/api/reviews/${call}`, { decision, reason: reason.value });
  } catch (error) {
    showError(error);
    return;
  }
  sessionStorage.setItem(LAST_DECIDED, call);
  skip.click();
});
