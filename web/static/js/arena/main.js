/** Entry point of the arena page: joins the server's state to the steps on screen. */

/** @import { State } from "../types.js" */
import { post } from "../api.js";
import { byId, onSingleClick, setText, typedById } from "../dom.js";
import { CallConsole } from "./call-console.js";
import { renderCard } from "./card.js";
import { MicrophoneCheck } from "./microphone-check.js";
import { learned, renderQuestion } from "./question.js";
import { renderResult } from "./result.js";
import { Session } from "./session.js";
import { showStep, stepOf } from "./steps.js";
import { renderAgents } from "./waiting.js";

/** @type {Session} */
const session = new Session(render, () => callConsole.phase === "live");
const callConsole = new CallConsole(session, render);
const microphoneCheck = new MicrophoneCheck(session);
const voteForm = typedById("vote", HTMLFormElement);

/** @type {string | undefined} */
let shownBattle;

function render() {
  const { state } = session;
  if (!state) return;
  const { battle } = state;
  if (battle && battle.id !== shownBattle) {
    shownBattle = battle.id;
    renderCard(battle.card);
    setText(byId("vote-scenario"), battle.card.title);
    voteForm.reset();
  }
  if (battle) renderQuestion(battle);
  renderAgents(state.agents);
  callConsole.render(battle);
  if (battle?.side) setText(byId("question-side"), `Call ${battle.side.toUpperCase()} has ended`);
  if (battle?.step === "voted") renderResult(battle, state.participant?.votes ?? 0);

  const step = stepOf(state, callConsole.phase);
  if (step !== "microphone") microphoneCheck.stop();
  showStep(step, battle, callConsole.phase);
}

/**
 * @param {HTMLElement} button
 * @param {() => Promise<State>} action
 */
function onClick(button, action) {
  onSingleClick(button, () => session.act(button, action));
}

function battlePath() {
  return `/api/battles/${session.state?.battle?.id}`;
}

onClick(byId("get-started"), () => post("/api/participants"));
onClick(byId("next-battle"), () => post("/api/battles"));
onClick(byId("replace-battle"), () => post("/api/battles"));
for (const button of byId("answers").querySelectorAll("button")) {
  onSingleClick(button, () => {
    const answer = { completed: button.value, learned: learned() };
    if (answer.learned === undefined) return;
    const path = `${battlePath()}/answers/${session.state?.battle?.side}`;
    session.act(button, () => post(path, answer));
  });
}
voteForm.addEventListener("submit", (event) => {
  event.preventDefault();
  const choice = new FormData(voteForm).get("choice");
  const comment = typedById("comment", HTMLTextAreaElement).value.trim();
  session.act(byId("submit-vote"), () => post(`${battlePath()}/vote`, { choice, comment }));
});

window.addEventListener("pagehide", () => callConsole.leave());
window.addEventListener("pageshow", ({ persisted }) => {
  // A page restored by the Back button holds a stale state and dead connections.
  if (persisted) location.reload();
});

session.refresh();
