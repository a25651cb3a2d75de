/** @import { Agents } from "../types.js" */
import { byId, setText, typedById } from "../dom.js";

const WORDING = {
  preparing: {
    title: "Getting the agents ready",
    text: "Your battle starts by itself as soon as they are.",
    message: "Preparing the agents…",
  },
  unavailable: {
    title: "The agents are unavailable",
    text: "This page keeps checking, and continues when they are back.",
    message: "The agents are unavailable right now.",
  },
  paused: {
    title: "The study is paused",
    text: "This page keeps checking, and continues when it resumes.",
    message: "",
  },
  full: {
    title: "Waiting for a place",
    text: "This page keeps checking. If a place comes free, your battle starts. If not, you are done.",
    message: "",
  },
  ready: {
    title: "Setting up your battle",
    text: "Picking a scenario and two agents.",
    message: "",
  },
};

/**
 * Fills the waiting step, and the progress note that the steps before it show too.
 * @param {Agents} agents
 */
export function renderAgents({ status, message, done_bytes: done, total_bytes: total }) {
  const wording = WORDING[status];
  setText(byId("waiting-title"), wording.title);
  setText(byId("waiting-text"), wording.text);
  byId("agents").hidden = status === "ready";
  byId("agents").dataset.status = status;
  setText(byId("agents-message"), message || wording.message);

  const progress = typedById("agents-progress", HTMLProgressElement);
  progress.hidden = status !== "preparing";
  if (status === "preparing" && total) {
    progress.value = (done ?? 0) / total;
    setText(byId("agents-bytes"), `${megabytes(done ?? 0)} of ${megabytes(total)} MB`);
  } else {
    progress.removeAttribute("value");
    setText(byId("agents-bytes"), "");
  }
}

/** @param {number} bytes */
function megabytes(bytes) {
  return Math.round(bytes / 1e6).toLocaleString("en");
}
