/** @import { Battle } from "../types.js" */
/** @import { Session } from "./session.js" */
import { postLeave } from "../api.js";
import { Connection } from "../call/connection.js";
import { Meter } from "../call/meter.js";
import { Timer } from "../call/timer.js";
import { byId, onSingleClick, setText } from "../dom.js";
import { waitForLine } from "./queue.js";

/** @typedef {"ready" | "connecting" | "live" | "lost" | "ending"} CallPhase */

const READY = {
  a: "Read your card, then call. It stays in view.",
  b: "Same card, another agent. Start from the top.",
};

const RETRY = {
  dropped: "The call dropped. You can try once more, from the beginning.",
  not_connected:
    "The call could not connect. Please try again; a VPN or firewall may be in the way.",
  not_heard: "We couldn’t hear you. Check that your microphone is on, then try again.",
};

/** The controls of a battle's calls, and the one connection behind them. */
export class CallControls {
  /** @type {Connection | undefined} */
  #connection;
  /**
   * The state from before the server took the call. Until another arrives, it says nothing of it.
   * @type {Session["state"]}
   */
  #stateBefore;
  #meters = { sent: new Meter(byId("call-sent")), received: new Meter(byId("call-received")) };
  #timer = new Timer(byId("timer"));
  #isLineHeld = false;
  #session;
  #onChange;

  /**
   * @param {Session} session
   * @param {() => void} onChange
   */
  constructor(session, onChange) {
    this.#session = session;
    this.#onChange = onChange;
    const start = byId("start-call");
    onSingleClick(start, () => session.act(start, () => this.#start()));
    byId("mute").addEventListener("click", () =>
      this.#connection?.setMuted(!this.#connection.muted),
    );
    onSingleClick(byId("hang-up"), () => this.#connection?.hangUp());
  }

  /** @returns {CallPhase} */
  get phase() {
    const phase = this.#connection?.phase;
    if (!phase) return this.#session.state?.battle?.step === "in_call" ? "ending" : "ready";
    if (phase === "opening") return "connecting";
    return phase === "closed" ? "ending" : phase;
  }

  leave() {
    if (!this.#connection || this.#connection.phase === "closed") return;
    // Leaving on purpose would forfeit the retry that a broken connection is owed.
    if (this.#connection.phase === "lost") return;
    this.#connection.leave();
    postLeave();
  }

  /** @param {Battle | null} battle */
  render(battle) {
    if (this.#session.state !== this.#stateBefore && battle?.step !== "in_call") this.#release();
    if (!battle?.side) return;
    const { phase } = this;
    const side = battle.side.toUpperCase();
    const muted = this.#connection?.muted ?? false;
    const beforeCall = phase === "ready" || phase === "connecting";

    if (beforeCall) this.#timer.reset(battle.time_limit_seconds);
    else if (phase === "live") this.#timer.start();
    else if (phase === "ending") this.#timer.stop();

    byId("call-controls").dataset.phase = phase;
    setText(byId("call-title"), `Call ${side}`);
    const [status, warning] = this.#status(battle.side, battle.retry);
    setText(byId("call-status"), status);
    byId("call-status").classList.toggle("warning", warning);

    setText(byId("start-call-label"), `Start call ${side}`);
    setText(byId("mute-label"), muted ? "Unmute" : "Mute");
    byId("mute").classList.toggle("muting", muted);
    byId("start-call").hidden = phase !== "ready";
    for (const button of [byId("mute"), byId("hang-up")]) {
      button.hidden = phase === "ready";
      button.toggleAttribute("disabled", phase !== "live");
    }
  }

  /**
   * @param {"a" | "b"} side
   * @param {Battle["retry"]} retry
   * @returns {[text: string, warning: boolean]}
   */
  #status(side, retry) {
    switch (this.phase) {
      case "ready":
        if (this.#isLineHeld)
          return ["It is your turn. A line is held for you for 30 seconds.", true];
        return retry ? [RETRY[retry], true] : [READY[side], false];
      case "connecting":
        return ["Connecting…", false];
      case "live":
        return this.#connection?.muted
          ? ["You are muted. The agent can’t hear you.", true]
          : ["Connected. Hang up when you are done.", false];
      case "lost":
        return this.#connection?.started
          ? ["The connection dropped. Please stay on this page while we check the call…", true]
          : ["The call is not connecting. Please stay on this page for a moment…", true];
      case "ending":
        return ["Finishing the call…", false];
    }
  }

  /** @returns {Promise<undefined>} */
  async #start() {
    // Whoever has waited may have looked away, so their call does not start by itself.
    this.#isLineHeld = await waitForLine();
    if (this.#isLineHeld) return;
    const battle = this.#session.state?.battle;
    const connection = new Connection(this.#meters, () => {
      if (this.#connection !== connection) return;
      this.#onChange();
      // From here on only the server knows how the call ended.
      if (connection.phase === "lost" || connection.phase === "closed") this.#session.refresh();
    });
    this.#connection = connection;
    this.#stateBefore = this.#session.state;
    this.#onChange();
    try {
      await connection.open(`/api/battles/${battle?.id}/calls/${battle?.side}`);
    } catch (error) {
      this.#release();
      this.#onChange();
      throw error;
    }
  }

  #release() {
    const connection = this.#connection;
    this.#connection = undefined;
    connection?.close();
    this.#timer.stop();
  }
}
