// Start lays the table that came with the page, and its socket deals. No page has to load while
// the clock runs. Until this script has come, and on a stale page, the form does the job.
import "../board/board.js";
import { one, setText } from "../dom.js";
import { whose } from "../forms.js";

// Longer than the server lets a socket queue, so that none is dropped just as its clock begins.
const PATIENCE_MS = 20_000;
const GIVE_UP_MS = 45_000;

const form = /** @type {HTMLFormElement} */ (one(document, "#start-daily"));
const template = /** @type {HTMLTemplateElement} */ (one(document, "#daily-table"));
const [screen, footer] = [one(document, "main"), one(document, ".colophon")];
const [button, notice] = [one(form, "button"), one(screen, "#not-started")];

// The Back button may bring this page as it was stored, from before Start.
if (history.state?.started === form.action) {
  history.replaceState(null, "");
  location.reload();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const table = one(document.importNode(template.content, true), "main");
  screen.replaceWith(table);
  footer.remove();
  htmx.process(table);
  scrollTo(0, 0);
  awaitCards(table, one(table, "#board"));
});

/**
 * @param {HTMLElement} table
 * @param {HTMLElement} board
 */
function awaitCards(table, board) {
  board.focus({ preventScroll: true });
  board.dataset.socket += `&whose=${whose()}`; // The socket does the form's job.
  board.dataset.patienceMs = String(PATIENCE_MS);
  const texts = one(board, ".offline").dataset;
  const usualText = texts.struggling;
  texts.struggling = notice.dataset.waiting;
  const health = new MutationObserver(() => {
    if (board.dataset.health === "live") {
      stopWaiting();
      history.replaceState({ started: form.action }, "", form.dataset.leadsTo);
    } else if (board.dataset.health === "refused") {
      callOff(texts.refused);
    } else if (board.dataset.health === "gone") {
      callOff("");
      form.submit(); // For the page that says why.
    }
  });
  health.observe(board, { attributeFilter: ["data-health"] });
  // The clock must not begin in a pocket or on an empty desk, when the network comes back.
  const tire = () => callOff(notice.dataset.noCards);
  const timer = setTimeout(tire, GIVE_UP_MS);
  document.addEventListener("visibilitychange", tire);

  function stopWaiting() {
    delete board.dataset.patienceMs;
    texts.struggling = usualText;
    health.disconnect();
    clearTimeout(timer);
    document.removeEventListener("visibilitychange", tire);
  }

  function callOff(why = "") {
    stopWaiting();
    table.replaceWith(screen, footer);
    setText(notice, why);
    notice.hidden = !why;
    button.focus();
  }
}
