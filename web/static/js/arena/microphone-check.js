/** @import { Session } from "./session.js" */
import { post } from "../api.js";
import { Connection } from "../call/connection.js";
import { Meter } from "../call/meter.js";
import { chooseMicrophone, listMicrophones } from "../call/microphone.js";
import { byId, setText, typedById } from "../dom.js";
import { Problem, showError } from "../errors.js";
import { waitForLine } from "./queue.js";

const CONNECT_MS = 15_000;
const NO_AUDIO =
  "Audio could not reach the server. A VPN or firewall may be in the way. Try again.";

/** Plays the participant's voice back to them over the same path that calls take. */
export class MicrophoneCheck {
  /** @type {Connection | undefined} */
  #echo;
  #hasConnected = false;
  #deadline = 0;
  #meters = { sent: new Meter(byId("echo-sent")), received: new Meter(byId("echo-received")) };
  #test = typedById("test-microphone", HTMLButtonElement);
  #confirm = typedById("hear-myself", HTMLButtonElement);
  #device = typedById("device", HTMLSelectElement);

  /** @param {Session} session */
  constructor(session) {
    this.#test.addEventListener("click", () => session.act(this.#test, () => this.#start()));
    this.#device.addEventListener("change", () => {
      chooseMicrophone(this.#device.value);
      session.act(this.#test, () => this.#start());
    });
    this.#confirm.addEventListener("click", () =>
      session.act(this.#confirm, async () => {
        await this.#echo?.hangUp();
        return post("/api/microphone-checked");
      }),
    );
    this.#render();
  }

  stop() {
    this.#echo?.close();
  }

  /** @returns {Promise<undefined>} */
  async #start() {
    await this.#echo?.hangUp();
    await waitForLine();
    const echo = new Connection(this.#meters, () => this.#follow(echo));
    this.#echo = echo;
    this.#hasConnected = false;
    this.#render();
    await echo.open("/api/echo");
    if (!echo.connected) this.#deadline = setTimeout(() => this.#fail(), CONNECT_MS);
    this.#listDevices(echo.microphone).catch(showError);
  }

  /** @param {Connection} echo */
  #follow(echo) {
    const justConnected = echo.connected && !this.#hasConnected;
    if (justConnected) this.#hasConnected = true;
    if (echo.connected || echo.phase === "closed") clearTimeout(this.#deadline);
    // An echo has no retry to lose, so a broken one can be closed at once.
    if (echo.phase === "lost") {
      if (this.#hasConnected) this.stop();
      else this.#fail();
    }
    const testHadFocus = document.activeElement === this.#test;
    this.#render();
    if (justConnected && testHadFocus) this.#confirm.focus();
  }

  #fail() {
    this.stop();
    showError(new Problem(NO_AUDIO));
  }

  #render() {
    const running = this.#echo !== undefined && this.#echo.phase !== "closed";
    this.#test.disabled = running && this.#hasConnected;
    this.#test.classList.toggle("primary", !this.#hasConnected);
    this.#confirm.disabled = !this.#hasConnected;
    this.#confirm.classList.toggle("primary", this.#hasConnected);
    const idle = this.#hasConnected
      ? "The test has ended."
      : "Your browser may ask to use the microphone.";
    const active = this.#hasConnected ? "Listening. Say something." : "Connecting…";
    setText(byId("echo-status"), running ? active : idle);
  }

  /** @param {MediaStream | undefined} microphone */
  async #listDevices(microphone) {
    const inUse = microphone?.getAudioTracks()[0]?.getSettings().deviceId;
    const devices = await listMicrophones();
    this.#device.replaceChildren(
      ...devices.map(
        ({ label, deviceId }) => new Option(label, deviceId, false, deviceId === inUse),
      ),
    );
    byId("device-field").hidden = devices.length < 2;
  }
}
