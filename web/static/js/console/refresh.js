/** Keeps the part of a page that is marked as live current. */

import { byId } from "../dom.js";
import { localiseTimes } from "./signed-in.js";

const REFRESH_MS = 3000;

async function refresh() {
  const live = byId("live");
  // Replacing what has the focus would throw a keyboard user back to the top.
  if (document.hidden || live.contains(document.activeElement)) return;
  const response = await fetch(location.pathname);
  if (response.status === 401) location.reload();
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById("live");
  if (!fresh) return location.reload(); // What it followed is over.
  localiseTimes(fresh);
  live.replaceWith(fresh);
}

for (;;) {
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  await refresh().then(
    () => byId("live").classList.remove("stale"),
    () => byId("live").classList.add("stale"),
  );
}
