import { post } from "../api.js";
import { byId, setText } from "../dom.js";

// Far back in the queue, no turn can come soon.
const ASK_MS = { near: 2000, far: 8000 };
const NEAR_PLACES = 30;

/**
 * Waits until the server holds a line for this participant.
 * @returns {Promise<boolean>} Whether they had to wait.
 */
export async function waitForLine() {
  const notice = byId("queue");
  try {
    for (let hasWaited = false; ; hasWaited = true) {
      /** @type {{place: number}} */
      const { place } = await post("/api/queue");
      if (place === 0) return hasWaited;
      notice.hidden = false;
      setText(
        notice,
        `All lines are busy. You are number ${place} in the queue. Please stay here.`,
      );
      await new Promise((resolve) =>
        setTimeout(resolve, ASK_MS[place > NEAR_PLACES ? "far" : "near"]),
      );
    }
  } finally {
    notice.hidden = true;
  }
}
