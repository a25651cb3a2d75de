/** Shows one check after another. The server sets each task and scores it. */

/** @import { Session } from "../arena/session.js" */
/** @import { Screening, State } from "../types.js" */
import { post } from "../api.js";
import { byId, setText, typedById } from "../dom.js";
import { testConnection, testMicrophone } from "./equipment.js";
import { answersIn, exampleCard, itemOf } from "./items.js";
import { stopListening } from "./listening.js";

/** @type {Record<Screening["check"], [title: string, text: string]>} */
const WORDING = {
  questionnaire: ["About you", "A few questions, and then some short checks of your sound."],
  microphone: [
    "How do you sound?",
    "This takes ten seconds. Stay quiet while a voice reads numbers, then read a sentence aloud. " +
      "The recording is measured, and not kept.",
  ],
  connection: ["Your connection", "This takes a few seconds. You need not say anything."],
  digits: ["Numbers in noise", "Each sound hides three digits in noise. Type the ones you hear."],
  headphones: [
    "Find the hum",
    "Wear headphones. Each sound is three bursts of noise, and one of them hides a faint hum. Which?",
  ],
  comprehension: [
    "Reading a card",
    "For each battle you get a card like this one. You play that caller, and use its details.",
  ],
};

const form = typedById("screening", HTMLFormElement);
/** @type {Screening | null} */
let shown = null;

/** @param {Session} session */
export function setUpScreening(session) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const current = shown;
    if (current) session.act(byId("screening-go"), () => run(current));
  });
}

/** @param {Screening | null} screening */
export function renderScreening(screening) {
  if (screening?.id === shown?.id) return;
  shown = screening;
  stopListening();
  if (!screening) return;
  const { id, check, number, of, advice, items, card, tries_left: left } = screening;
  const [title, text] = WORDING[check];
  setText(byId("screening-count"), `Check ${number} of ${of}`);
  setText(byId("screening-title"), title);
  setText(byId("screening-text"), text);
  byId("screening-advice").hidden = !advice;
  setText(byId("screening-advice"), `${advice} ${left > 1 ? `${left} tries` : "One try"} left.`);
  byId("screening-card").hidden = !card;
  byId("screening-card").replaceChildren(...(card ? exampleCard(card) : []));
  const sounds = check === "digits" || check === "headphones" ? `${pathOf(id)}/sounds` : "";
  byId("screening-items").replaceChildren(...items.map((item, i) => itemOf(item, i, sounds)));
  byId("screening-meters").hidden = check !== "microphone";
  setText(byId("screening-go"), items.length ? "Continue" : "Start the test");
}

/**
 * @param {Screening} screening
 * @returns {Promise<State>}
 */
function run({ id, check, items }) {
  if (check === "microphone") return testMicrophone(pathOf(id));
  if (check === "connection") return testConnection(pathOf(id));
  return post(`${pathOf(id)}/answers`, { answers: answersIn(form, items.length) });
}

/** @param {string} id */
function pathOf(id) {
  return `/api/screening/${id}`;
}
