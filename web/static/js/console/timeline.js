/** Keeps a call's timeline and its recording in step. */
import { byId, typedById } from "../dom.js";
import { Problem, showError } from "../errors.js";

// A seek can land just short of the time that was asked for.
const TOLERANCE_SECONDS = 0.05;

const recording = typedById("recording", HTMLAudioElement);
const lines = [...byId("timeline").querySelectorAll("li")]
  .filter((element) => element.dataset.seconds)
  .map((element) => ({ element, seconds: Number(element.dataset.seconds) }));

function highlight() {
  const now = recording.currentTime + TOLERANCE_SECONDS;
  const latest = Math.max(...lines.map(({ seconds }) => seconds).filter((start) => start <= now));
  for (const { element, seconds } of lines) {
    if (seconds === latest) element.setAttribute("aria-current", "true");
    else element.removeAttribute("aria-current");
  }
}

function reportFailure() {
  showError(new Problem("The recording could not be loaded."));
}

for (const { element, seconds } of lines) {
  element.addEventListener("click", ({ target }) => {
    // Opening a tool's result, or selecting text to copy, is no request to play.
    if (target instanceof Element && target.closest("details")) return;
    if (!(target instanceof HTMLButtonElement) && getSelection()?.toString()) return;
    recording.currentTime = seconds;
    highlight();
    // A failure to load is reported below; any other rejection is a pause that came first.
    recording.play().catch(() => {});
  });
}

recording.addEventListener("timeupdate", highlight);
recording.addEventListener("error", reportFailure);
if (recording.error) reportFailure();
