import { post } from "../api.js";
import { byId, setText } from "../dom.js";

const ASK_MS = 2000;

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
      await new Promise((resolve) => setTimeout(resolve, ASK_MS));
    }
  } finally {
    notice.hidden = true;
  }
}
