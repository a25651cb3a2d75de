/** @import { Meter } from "./meter.js" */
import { post } from "../api.js";
import { typedById } from "../dom.js";
import { Problem, showError } from "../errors.js";
import { openMicrophone } from "./microphone.js";
import { receptionFigures } from "./statistics.js";

const GATHERING_MS = 2000;
const HANG_UP_MS = 1500;
const STATISTICS_MS = 1000;
// Browsers report a brief "disconnected" on networks that then recover.
const DISCONNECTED_MS = 1500;
// Well past the point where the server gives up, so that closing cannot look like leaving.
const ABANDON_MS = 45_000;

/**
 * `opening`: the server has not answered the offer. `connecting`: it has, but `started` is to come.
 * @typedef {"opening" | "connecting" | "live" | "lost" | "ending" | "closed"} Phase
 */

/**
 * One WebRTC connection to the server, with its microphone, playback and meters.
 *
 * The server takes a clean close for the participant leaving, which forfeits the retry. So a
 * connection that breaks only becomes `lost`; its owner closes it once the server has given up.
 */
export class Connection {
  /** @type {Phase} */
  phase = "opening";
  started = false;
  muted = false;
  /** @type {MediaStream | undefined} */
  microphone;

  /** @type {RTCPeerConnection | undefined} */
  #peer;
  /** @type {RTCDataChannel | undefined} */
  #control;
  /** @type {AudioContext | undefined} */
  #context;
  #speaker = typedById("speaker", HTMLAudioElement);
  #closed = new AbortController();
  #disconnectedTimeout = 0;
  #abandonTimeout = 0;
  #statisticsInterval = 0;
  #meters;
  #onChange;

  /**
   * @param {{sent: Meter, received: Meter}} meters
   * @param {() => void} onChange
   */
  constructor(meters, onChange) {
    this.#meters = meters;
    this.#onChange = onChange;
  }

  /** True once the control channel works, which for the echo is all there is to wait for. */
  get connected() {
    return this.#control?.readyState === "open";
  }

  /**
   * Call this from a click, which is what lets audio play.
   * @param {string} path Where to post the offer.
   * @param {object} [fields] What to post with it.
   */
  async open(path, fields = {}) {
    try {
      const context = new AudioContext();
      this.#context = context;
      // Before the offer: without the permission, browsers hide their addresses behind mDNS.
      this.microphone = await openMicrophone();
      this.#meters.sent.watch(context, this.microphone);
      /** @type {RTCConfiguration} */
      const configuration = await post("/api/ice-servers");
      const peer = this.#createPeer(context, this.microphone, configuration);
      await peer.setLocalDescription(await peer.createOffer());
      await gathered(peer);
      /** @type {RTCSessionDescriptionInit} */
      const answer = await post(path, {
        ...fields,
        sdp: peer.localDescription?.sdp,
        type: "offer",
      });
      this.#enter("connecting");
      await peer.setRemoteDescription(answer);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** @param {boolean} muted */
  setMuted(muted) {
    this.muted = muted;
    for (const track of this.microphone?.getTracks() ?? []) track.enabled = !muted;
    this.#send({ type: "mute", muted });
    this.#onChange();
  }

  async hangUp() {
    if (this.connected) {
      this.#send({ type: "hang_up" });
      this.#enter("ending");
      await new Promise((resolve) => {
        this.#closed.signal.addEventListener("abort", resolve);
        setTimeout(resolve, HANG_UP_MS);
      });
    }
    this.close();
  }

  /** For a page that is going away and cannot wait for an answer. */
  leave() {
    this.#send({ type: "leave" });
  }

  close() {
    if (this.phase === "closed") return;
    this.#closed.abort();
    clearTimeout(this.#disconnectedTimeout);
    clearInterval(this.#statisticsInterval);
    this.#peer?.close();
    for (const track of this.microphone?.getTracks() ?? []) track.stop();
    this.#meters.sent.clear();
    this.#meters.received.clear();
    this.#context?.close();
    this.#speaker.srcObject = null;
    this.#enter("closed");
  }

  /**
   * @param {AudioContext} context
   * @param {MediaStream} microphone
   * @param {RTCConfiguration} configuration
   */
  #createPeer(context, microphone, configuration) {
    const peer = new RTCPeerConnection(configuration);
    const control = peer.createDataChannel("control");
    const untilClosed = { signal: this.#closed.signal };
    for (const track of microphone.getTracks()) {
      peer.addTrack(track, microphone);
      track.addEventListener("ended", reportUnplugged, untilClosed);
    }
    peer.addEventListener("track", ({ track }) => this.#play(context, track), untilClosed);
    peer.addEventListener("connectionstatechange", () => this.#follow(peer), untilClosed);
    control.addEventListener("open", this.#onChange, untilClosed);
    control.addEventListener("close", () => this.#lose(), untilClosed);
    control.addEventListener("message", ({ data }) => this.#receive(JSON.parse(data)), untilClosed);
    this.#peer = peer;
    this.#control = control;
    this.#statisticsInterval = setInterval(() => this.#report(peer), STATISTICS_MS);
    return peer;
  }

  /** @param {RTCPeerConnection} peer */
  async #report(peer) {
    // Some browsers reject when the connection closes meanwhile.
    const statistics = await peer.getStats().catch(() => undefined);
    if (statistics) this.#send({ type: "statistics", ...receptionFigures(statistics) });
  }

  /**
   * @param {AudioContext} context
   * @param {MediaStreamTrack} track
   */
  #play(context, track) {
    const stream = new MediaStream([track]);
    this.#speaker.srcObject = stream;
    this.#meters.received.watch(context, stream);
    // Safari does not honour autoplay here. Closing early rejects with an AbortError.
    this.#speaker.play().catch((error) => {
      if (error.name !== "NotAllowedError") return;
      showError(new Problem("The browser blocked the sound. Allow this site to play audio."));
    });
  }

  /** @param {RTCPeerConnection} peer */
  #follow({ connectionState }) {
    clearTimeout(this.#disconnectedTimeout);
    if (connectionState === "failed") {
      this.#lose();
    } else if (connectionState === "disconnected") {
      this.#disconnectedTimeout = setTimeout(() => this.#lose(), DISCONNECTED_MS);
    } else if (connectionState === "connected" && this.phase === "lost" && this.connected) {
      this.#enter(this.started ? "live" : "connecting");
    }
  }

  #lose() {
    if (this.phase === "connecting" || this.phase === "live") this.#enter("lost");
  }

  /** @param {{type: string}} message */
  #receive({ type }) {
    if (type === "started" && this.phase !== "ending") {
      this.started = true;
      this.#enter("live");
    } else if (type === "ended") {
      this.close();
    }
  }

  /** @param {object} message */
  #send(message) {
    if (this.connected) this.#control?.send(JSON.stringify(message));
  }

  /** @param {Phase} phase */
  #enter(phase) {
    this.phase = phase;
    // The microphone must not stay on for ever when the server has vanished.
    clearTimeout(this.#abandonTimeout);
    if (phase === "lost") this.#abandonTimeout = setTimeout(() => this.close(), ABANDON_MS);
    this.#onChange();
  }
}

function reportUnplugged() {
  showError(new Problem("The microphone was disconnected, so you can no longer be heard."));
}

/**
 * The offer is sent once, so it must carry the candidates. Some networks never finish gathering.
 * @param {RTCPeerConnection} peer
 * @returns {Promise<void>}
 */
function gathered(peer) {
  return new Promise((resolve) => {
    const check = () => {
      if (peer.iceGatheringState === "complete") resolve();
    };
    peer.addEventListener("icegatheringstatechange", check);
    setTimeout(resolve, GATHERING_MS);
    check();
  });
}
