/** The parameters of the link that a participant came by. */

const NAMES = ["invitation", "PROLIFIC_PID", "STUDY_ID", "SESSION_ID"];

/** @returns {Record<string, string>} */
export function entry() {
  const given = [...new URLSearchParams(location.search)];
  return Object.fromEntries(given.filter(([name]) => NAMES.includes(name)));
}

/** Once the cookie stands for them, a screenshot or a shared address should not. */
export function forgetEntry() {
  if (location.search) history.replaceState(null, "", location.pathname);
}
