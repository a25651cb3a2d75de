/** @import { Battle, State } from "../types.js" */
import { getState, post } from "../api.js";
import { clearError, showError } from "../errors.js";
import { entry } from "./entry.js";

const CALL_POLL_MS = 400;
const POLL_MS = 1000;
const RETRY_MS = 3000;

/** Keeps the page's copy of the server's state current. The server decides every step. */
export class Session {
  /** @type {State | undefined} */
  state;

  /** Whether the participant has asked for another battle, and has not been given it yet. */
  wantsBattle = false;

  #acting = false;
  #failing = false;
  #timeout = 0;
  // Grows with every request, so that a slow poll cannot overwrite a newer answer.
  #turn = 0;
  #onChange;
  #isLive;

  /**
   * @param {() => void} onChange
   * @param {() => boolean} isLive Whether a call is running, which reports its own end.
   */
  constructor(onChange, isLive) {
    this.#onChange = onChange;
    this.#isLive = isLive;
  }

  /** Fetches the state now, and goes on polling for as long as it can change by itself. */
  async refresh() {
    if (this.#acting) return;
    const turn = this.#takeTurn();
    try {
      const state = await (this.state ? getState() : post("/api/resume", entry()));
      if (turn !== this.#turn) return;
      this.#adopt(state);
      if (this.#needsBattle(state)) {
        const withBattle = await this.askForBattle();
        if (turn !== this.#turn) return;
        this.#adopt(withBattle);
      }
      if (this.#failing) clearError();
      this.#failing = false;
    } catch (error) {
      if (turn !== this.#turn) return;
      this.#failing = true;
      showError(error);
    }
    if (this.#isLive() && !this.#failing) return;
    const delay = this.#failing ? RETRY_MS : this.state && pollDelay(this.state);
    if (delay) this.#timeout = setTimeout(() => this.refresh(), delay);
  }

  /**
   * Runs one thing that the participant asked for. A second click meanwhile is ignored.
   * @param {HTMLElement} button
   * @param {() => Promise<State | undefined>} action
   */
  async act(button, action) {
    if (this.#acting) return;
    this.#acting = true;
    this.#failing = false;
    this.#takeTurn();
    clearError();
    // Unlike `disabled`, this keeps the focus on the button in case the action fails.
    button.setAttribute("aria-disabled", "true");
    try {
      const state = await action();
      if (state) this.#adopt(state);
    } catch (error) {
      showError(error);
    }
    button.removeAttribute("aria-disabled");
    this.#acting = false;
    // Also after a failure: a refusal usually means that the page was out of date.
    await this.refresh();
  }

  /**
   * A study that cannot deal a battle now says why in its state, and is asked again when it can.
   * @returns {Promise<State>}
   */
  async askForBattle() {
    this.wantsBattle = true;
    try {
      return await post("/api/battles");
    } catch (error) {
      const state = await getState();
      if (this.#needsBattle(state)) throw error;
      return state;
    }
  }

  /** @param {State} state */
  #needsBattle({ participant, agents, battle }) {
    const isDue = !battle || (this.wantsBattle && isOver(battle));
    return participant?.stage === "battles" && agents.status === "ready" && isDue;
  }

  #takeTurn() {
    clearTimeout(this.#timeout);
    return ++this.#turn;
  }

  /** @param {State} state */
  #adopt(state) {
    this.state = state;
    if (state.battle && !isOver(state.battle)) this.wantsBattle = false;
    this.#onChange();
  }
}

/** @param {Battle} battle */
function isOver({ step }) {
  return step === "voted" || step === "void";
}

/**
 * @param {State} state
 * @returns {number | undefined} Nothing when only the participant can change the state.
 */
function pollDelay({ agents, battle }) {
  if (battle?.step === "in_call") return CALL_POLL_MS;
  const verdicts = [battle?.reveal?.a.verdict, battle?.reveal?.b.verdict];
  if (verdicts.includes("pending") || agents.status === "preparing") return POLL_MS;
  return agents.status === "ready" ? undefined : RETRY_MS;
}
