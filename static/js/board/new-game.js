// New game and Skip are forms, the only inputs that don't travel over the socket.
import "./second-tap.js";
import { closest } from "../dom.js";

const FORMS = "#new-game, #new-way, #pass-over";
const DOUBLE_PRESS_MS = 500; // Of Enter, which no shield stops.
let sentAt = -Infinity;

document.addEventListener(
  "submit",
  (event) => {
    if (!closest(event, FORMS)) return;
    // Offline it would lead to the browser's error page, and leave the moves that are waiting.
    const isOffline = !navigator.onLine || closest(event, '[data-health="struggling"]');
    if (asksFirst() || isOffline || event.timeStamp - sentAt < DOUBLE_PRESS_MS) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      sentAt = event.timeStamp;
    }
  },
  true,
);

/** Puts the question while a ranked game's clock runs, or takes it away once it is answered. */
function asksFirst() {
  const question = document.querySelector(
    ':is([data-status="playing"], [data-status="dealing"]) #leaving',
  );
  if (!(question instanceof HTMLDialogElement)) return false;
  if (question.open) question.close();
  else question.showModal();
  return question.open;
}

// A refusal can't be swapped in as a board, so ask again for a page that explains it.
document.addEventListener("htmx:responseError", (event) => {
  const form = closest(event, FORMS);
  if (form instanceof HTMLFormElement) form.submit();
});
