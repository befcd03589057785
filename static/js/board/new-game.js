// The ways from this game to another: New game and Skip, which are forms and so don't travel over
// the socket, and links.
import { all, closest, one } from "../dom.js";
import { sayFailed } from "./notices.js";

const FORMS = "#new-game, #new-way, #pass-over";
const GAMES = /^(\/en)?\/($|race\/|journey\/|learn\/|solve\/)/;

document.addEventListener(
  "submit",
  (event) => {
    if (!closest(event, FORMS)) return;
    // Offline it would lead to the browser's error page, and leave the moves that are waiting.
    const isOffline = !navigator.onLine || closest(event, '[data-health="struggling"]');
    if (isOffline) fail();
    if (isOffline || asksFirst()) holdBack(event);
  },
  true,
);

document.addEventListener(
  "click",
  (event) => {
    const link = closest(event, "a");
    if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey) return;
    if (GAMES.test(link.pathname) && asksFirst(link)) holdBack(event);
  },
  true,
);

for (const failure of ["htmx:sendError", "htmx:timeout"])
  document.addEventListener(failure, (event) => closest(event, FORMS) && fail());

// A refusal can't be swapped in as a board, so ask again for a page that explains it.
document.addEventListener("htmx:responseError", (event) => {
  const form = closest(event, FORMS);
  if (form instanceof HTMLFormElement) form.submit();
});

/**
 * Puts the question while a ranked game's clock runs, or takes it away once it is answered.
 * @param {HTMLElement} [link] To follow, in place of New game.
 */
function asksFirst(link) {
  const question = document.querySelector(
    ':is([data-status="playing"], [data-status="dealing"]) #leaving',
  );
  if (!(question instanceof HTMLDialogElement)) return false;
  const follow = one(question, "[data-follows]");
  follow.onclick = () => link?.click();
  follow.hidden = !link;
  one(question, "[form]").hidden = Boolean(link);
  if (question.open) question.close();
  else question.showModal();
  return question.open;
}

function fail() {
  for (const dialog of all(document, "dialog[open]"))
    if (dialog instanceof HTMLDialogElement) dialog.close();
  sayFailed(one(document, "#board"));
}

/** @param {Event} event */
function holdBack(event) {
  event.preventDefault();
  event.stopPropagation();
}
