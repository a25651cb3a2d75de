/** What every page behind the sign-in does on load. */

// An operator who is signed in already may still arrive by a link with the token.
if (location.hash.startsWith("#token=")) {
  history.replaceState(null, "", location.pathname + location.search);
}

const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * The server does not know the reader's time zone.
 * @param {ParentNode} part
 */
export function localiseTimes(part) {
  for (const time of part.querySelectorAll("time")) {
    time.title = time.textContent ?? "";
    time.textContent = format.format(new Date(time.dateTime));
  }
}

localiseTimes(document);
