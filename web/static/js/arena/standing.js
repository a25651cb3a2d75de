/** A participant's progress and earnings, the way to withdraw, and how their part ends. */

/** @import { Participant } from "../types.js" */
/** @import { Step } from "./steps.js" */
import { post } from "../api.js";
import { byId, setText, typedById } from "../dom.js";
import { showError } from "../errors.js";

/** @type {Partial<Record<Participant["stage"], [title: string, text: string]>>} */
const ENDINGS = {
  finished: ["Thank you, you are done", "There is nothing more to do in this study."],
  declined: ["You are not taking part", "Nothing was recorded. Thank you for your time."],
  screened_out: [
    "This study is not a match",
    "One of the checks did not pass, so we cannot use calls from you. Thank you for trying.",
  ],
  not_heard: [
    "We could not hear you",
    "Several calls did not connect or carried no sound from you, so your part ends here. You keep what you have earned.",
  ],
  suspended: [
    "Your part is on hold",
    "The researchers need to look at your calls before you make more. You keep what you have earned.",
  ],
  withdrawn: ["You have withdrawn", "Your recordings, transcripts, answers and votes are erased."],
};

export function setUpWithdrawal() {
  const dialog = typedById("withdrawal", HTMLDialogElement);
  byId("withdraw").addEventListener("click", () => {
    dialog.returnValue = "";
    dialog.showModal();
  });
  dialog.addEventListener("close", () => {
    // Not through the session, which may be busy waiting in the queue.
    if (dialog.returnValue === "erase")
      post("/api/withdraw").then(() => location.reload(), showError);
  });
}

/**
 * @param {Participant | null} participant
 * @param {Step} step
 * @param {boolean} isInCall
 */
export function renderStanding(participant, step, isInCall) {
  byId("standing").hidden =
    !participant || isInCall || (step === "consent" && !participant.can_withdraw);
  if (!participant) return;
  const { id, stage, votes, quota, earned, completion } = participant;
  const parts = [
    quota && stage !== "withdrawn" && `${votes} of ${quota} battles done`,
    earned && `Earned ${earned}`,
    step === "ended" && `Your reference: ${id}`,
  ];
  setText(byId("standing-text"), parts.filter(Boolean).join(" · "));
  byId("withdraw").hidden = !participant.can_withdraw;

  const [title, text] = ENDINGS[stage] ?? ["", ""];
  setText(byId("ending-title"), title);
  setText(byId("ending-text"), text);
  byId("ending-good").hidden = stage !== "finished";
  byId("completion").hidden = !completion;
  setText(byId("completion-code"), completion?.code ?? "");
  typedById("completion-link", HTMLAnchorElement).href = completion?.url ?? "/";
}
