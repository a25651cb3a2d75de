/** A call to a chosen agent, outside the results. */

import { Connection } from "../call/connection.js";
import { Meter } from "../call/meter.js";
import { byId, setText, typedById } from "../dom.js";
import { clearError, showError } from "../errors.js";

const STATUS = {
  opening: "Connecting…",
  connecting: "Connecting…",
  live: "Connected. Hang up when you are done.",
  lost: "The connection dropped.",
  ending: "Finishing the call…",
  closed: "The call has ended.",
};

const form = typedById("test-call", HTMLFormElement);
const meters = { sent: new Meter(byId("sent")), received: new Meter(byId("received")) };
/** @type {Connection | undefined} */
let call;

function render() {
  if (!call) return;
  const isOver = call.phase === "closed";
  setText(byId("status"), STATUS[call.phase]);
  byId("start").hidden = !isOver;
  byId("hang-up").hidden = isOver;
  byId("replay").hidden = !(isOver && call.started);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  clearError();
  call = new Connection(meters, render);
  render();
  call.open("/api/calls", Object.fromEntries(new FormData(form))).catch(showError);
});
byId("hang-up").addEventListener("click", () => call?.hangUp());
window.addEventListener("pagehide", () => call?.leave());
