/** Records a clip item in the browser. */

import { upload } from "../api.js";
import { openMicrophone } from "../call/microphone.js";
import { asPcm, asWav } from "../call/pcm.js";
import { byId, setText, typedById } from "../dom.js";
import { clearError, showError } from "../errors.js";

const RATE = 24_000;
// Gain control and noise suppression would flatten a whisper or a shout.
const UNPROCESSED = { echoCancellation: false, autoGainControl: false, noiseSuppression: false };

const player = typedById("take", HTMLAudioElement);
/** @type {MediaRecorder | undefined} */
let recorder;
/** @type {Blob | undefined} */
let take;

async function toggle() {
  if (recorder?.state === "recording") return recorder.stop();
  clearError();
  const microphone = await openMicrophone(UNPROCESSED);
  recorder = new MediaRecorder(microphone, { audioBitsPerSecond: 128_000 });
  recorder.ondataavailable = ({ data }) => {
    for (const track of microphone.getTracks()) track.stop();
    setText(byId("record"), "Record again");
    offer(data).catch(showError);
  };
  recorder.start();
  setText(byId("record"), "Stop");
}

/** @param {Blob} recording In whichever format this browser records. */
async function offer(recording) {
  const decoder = new OfflineAudioContext(1, 1, RATE);
  const sound = await decoder.decodeAudioData(await recording.arrayBuffer());
  take = asWav(await asPcm(sound, RATE), RATE);
  player.src = URL.createObjectURL(take);
  player.hidden = false;
  byId("keep").hidden = false;
}

byId("record").addEventListener("click", () => toggle().catch(showError));
byId("keep").addEventListener("click", () => {
  if (take) upload(byId("keep").dataset.path ?? "", take).then(() => location.reload(), showError);
});
