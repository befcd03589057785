// Start lays the table that came with the page, and its socket deals. No page has to load while
// the clock runs. Without this script, or if the socket is turned away, the form does the job.
import "../board/board.js";
import { one } from "../dom.js";

const form = /** @type {HTMLFormElement} */ (one(document, "#start-daily"));
const template = /** @type {HTMLTemplateElement} */ (one(document, "#daily-table"));
const [screen, footer] = [one(document, "main"), one(document, ".colophon")];

// The Back button may bring this page as it was stored, from before Start.
if (history.state?.hasStarted) {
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
  awaitCards(one(table, "#board"), () => table.replaceWith(screen, footer));
});

/**
 * @param {HTMLElement} board
 * @param {() => void} clearTable
 */
function awaitCards(board, clearTable) {
  const health = new MutationObserver(() => {
    if (board.dataset.health === "live") {
      stopWaiting();
      history.replaceState({ hasStarted: true }, "", form.dataset.leadsTo);
    } else if (["gone", "refused"].includes(board.dataset.health ?? "")) {
      giveUp();
      form.submit(); // For a page that says why.
    }
  });
  health.observe(board, { attributeFilter: ["data-health"] });
  // The clock must not begin in somebody's pocket, when their train leaves the tunnel.
  document.addEventListener("visibilitychange", giveUp);

  function stopWaiting() {
    health.disconnect();
    document.removeEventListener("visibilitychange", giveUp);
  }

  function giveUp() {
    stopWaiting();
    clearTable();
  }
}
