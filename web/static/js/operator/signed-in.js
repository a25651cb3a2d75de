/** What every page behind the sign-in does on load. */

// An operator who is signed in already may still arrive by a link with the token.
if (location.hash.startsWith("#token=")) {
  history.replaceState(null, "", location.pathname + location.search);
}

// The server does not know the operator's time zone.
const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
for (const time of document.querySelectorAll("time")) {
  time.title = time.textContent ?? "";
  time.textContent = format.format(new Date(time.dateTime));
}
