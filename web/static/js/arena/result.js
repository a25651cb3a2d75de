/** @import { Answer, Battle, Reveal, Side, Verdict } from "../types.js" */
import { announce, byId, create, setText } from "../dom.js";

const CHOICES = {
  a_much: "A much better",
  a_slightly: "A slightly better",
  both_good: "both good",
  both_bad: "both bad",
  b_slightly: "B slightly better",
  b_much: "B much better",
};

const BELIEFS = { yes: "Completed", no: "Not completed", unsure: "Not sure" };

const VERDICTS = {
  pending: { label: "Checking…", explanation: "Checking what the agent actually did." },
  success: { label: "Success", explanation: "The agent’s actions completed the task." },
  failure: { label: "Failure", explanation: "The agent’s actions did not complete the task." },
  deviation: {
    label: "Deviation",
    explanation: "The call strayed from the card, so it is left out of the Task Success Rate.",
  },
  unverifiable: {
    label: "Unverifiable",
    explanation: "The record does not show whether the task was completed.",
  },
  none: { label: "Not graded", explanation: "This scenario has no task to grade." },
};

/**
 * @param {Battle} battle
 * @param {number} votes How many this participant has cast.
 */
export function renderResult({ reveal, answers, clip }, votes) {
  const count = votes > 1 ? `That makes ${votes} votes from you.` : "That was your first vote.";
  const summary = reveal
    ? `You rated ${CHOICES[reveal.choice]}. Here is who you ${clip ? "heard" : "talked to"}.`
    : count;
  setText(byId("result-summary"), summary);
  byId("reveal").hidden = !reveal;
  if (!reveal) return;
  for (const part of ["a-comparison", "b-comparison", "a-explanation", "b-explanation"]) {
    byId(`reveal-${part}`).hidden = Boolean(clip);
  }
  const settled = [renderSide("a", reveal, answers.a), renderSide("b", reveal, answers.b)];
  if (settled.some(Boolean)) announce(settled.join(" "));
}

/**
 * @param {Side} side
 * @param {Reveal} reveal
 * @param {Answer | null} belief
 * @returns {string} What to announce, if the verdict has just arrived.
 */
function renderSide(side, reveal, belief) {
  const { agent, description, verdict, reasons } = reveal[side];
  const part = (/** @type {string} */ name) => byId(`reveal-${side}-${name}`);
  const { label, explanation } = VERDICTS[verdict ?? "none"];
  const settled = part("verdict").dataset.value === "pending" && verdict !== "pending";
  const picked = reveal.choice.startsWith(`${side}_`);

  byId(`reveal-${side}`).classList.toggle("picked", picked);
  part("pick").hidden = !picked;
  setText(part("agent"), agent);
  setText(part("description"), description);
  setText(part("belief"), belief ? BELIEFS[belief] : "No answer");
  part("belief").dataset.value = belief ?? "";
  setText(part("verdict"), label);
  part("verdict").dataset.value = verdict ?? "";
  setText(part("explanation"), disagreement(belief, verdict) ?? explanation);
  part("reasons").replaceChildren(...reasons.map((reason) => create("li", reason)));
  return settled ? `Verdict for call ${side.toUpperCase()}: ${label}.` : "";
}

/**
 * @param {Answer | null} belief
 * @param {Verdict | null} verdict
 */
function disagreement(belief, verdict) {
  if (belief === "yes" && verdict === "failure") {
    return "It sounded done, but the agent’s actions did not complete the task.";
  }
  if (belief === "no" && verdict === "success") {
    return "It did not sound done, but the agent’s actions completed the task.";
  }
  return null;
}
