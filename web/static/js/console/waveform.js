/** Moves the playhead over the waveform, and seeks where it is clicked. */

import { byId, typedById } from "../dom.js";

const recording = typedById("recording", HTMLAudioElement);
const waveform = byId("waveform");
const seconds = Number(waveform.dataset.seconds);

function draw() {
  waveform.style.setProperty("--played", `${(100 * recording.currentTime) / seconds}%`);
  if (!recording.paused) requestAnimationFrame(draw);
}

for (const name of ["play", "seeked"]) recording.addEventListener(name, draw);
waveform.addEventListener("click", ({ clientX }) => {
  const { left, width } = waveform.getBoundingClientRect();
  recording.currentTime = (seconds * (clientX - left)) / width;
});
