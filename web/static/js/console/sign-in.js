import { post } from "../api.js";
import { byId, typedById } from "../dom.js";
import { clearError, showError } from "../errors.js";

/** @param {string} token */
async function signIn(token) {
  clearError();
  try {
    await post("/api/sign-in", { token });
    location.reload();
  } catch (error) {
    showError(error);
  }
}

function signInFromLink() {
  // URLSearchParams would read a plus sign in the token as a space.
  const token = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  if (!token) return;
  history.replaceState(null, "", location.pathname + location.search);
  signIn(token);
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(typedById("token", HTMLInputElement).value.trim());
});
window.addEventListener("hashchange", signInFromLink);
signInFromLink();
