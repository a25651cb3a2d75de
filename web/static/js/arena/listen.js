/** The player of a clip battle. It cannot seek, so each recording is heard in full. */

/** @import { Battle } from "../types.js" */
/** @import { Session } from "./session.js" */
import { post } from "../api.js";
import { byId, setText, typedById } from "../dom.js";
import { Problem, showError } from "../errors.js";

const player = new Audio();
const buttons = [...byId("clip-parts").querySelectorAll("button")];
const progress = typedById("clip-progress", HTMLProgressElement);
let path = "";

/** @param {Session} session */
export function setUpListening(session) {
  for (const button of buttons) {
    button.addEventListener("click", () => {
      const part = `${path}/${button.value}`;
      player.src = part;
      player.onended = () => session.act(button, () => post(part));
      for (const other of buttons) other.classList.toggle("playing", other === button);
      player.play().catch((cause) => {
        if (cause.name === "AbortError") return;
        showError(new Problem("The recording could not be played. Please try again.", { cause }));
      });
    });
  }
  player.addEventListener("timeupdate", () => {
    progress.value = player.currentTime / player.duration || 0;
  });
}

/** @param {Battle | null} battle */
export function renderListening(battle) {
  const clip = battle && ["listen", "vote"].includes(battle.step) ? battle.clip : null;
  for (const noun of document.querySelectorAll("[data-noun]")) {
    noun.toggleAttribute("hidden", noun.matches('[data-noun="answer"]') !== Boolean(battle?.clip));
  }
  if (!battle || !clip) {
    player.pause();
    progress.value = 0;
    return;
  }
  path = `/api/battles/${battle.id}/clip`;
  setText(byId("clip-text"), clip.text ?? "");
  Object.assign(byId("clip-text"), { lang: clip.language, hidden: !clip.text });
  for (const [index, button] of buttons.entries()) {
    button.disabled = index > clip.heard;
    button.classList.toggle("primary", index === clip.heard);
    if (player.paused) button.classList.remove("playing");
  }
}
