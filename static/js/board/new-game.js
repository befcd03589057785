// New game is a form, the one input that doesn't travel over the socket.
import { closest } from "../dom.js";

// Offline it would lead to the browser's error page, and drop the moves that are waiting.
document.addEventListener(
  "submit",
  (event) => {
    const isOffline = !navigator.onLine || closest(event, '[data-health="struggling"]');
    if (!isOffline || !closest(event, "#new-game")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

// A refusal can't be swapped in as a board, so ask again for a page that explains it.
document.addEventListener("htmx:responseError", (event) => {
  const form = closest(event, "#new-game");
  if (form instanceof HTMLFormElement) form.submit();
});
