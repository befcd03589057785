// A part of the page that the server refills as things happen, such as the standings.
import { Connection } from "./connection.js";
import { all, closest } from "./dom.js";

// The page's other modules are listening by then.
const loaded = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));

class LiveRegion extends HTMLElement {
  /** @type {Connection | undefined} */
  #connection;
  #focused = "";

  connectedCallback() {
    this.#connection = new Connection(this, {
      query: () => ({ renumbers: "1" }),
      beforeMessage: () => {
        this.#focused = document.activeElement?.id ?? "";
      },
      afterMessage: () => {
        if (document.activeElement === document.body) {
          document.getElementById(this.#focused)?.focus({ preventScroll: true });
        }
        echoTitle();
      },
      onHealth: (health) => {
        this.dataset.live = String(health === "live");
        if (health === "gone") this.#finish();
      },
    });
    this.addEventListener("input", (event) => closest(event, "*")?.setAttribute("data-edited", ""));
    this.addEventListener("htmx:oobBeforeSwap", (event) => {
      const { detail } = /** @type {CustomEvent} */ (event);
      detail.shouldSwap = keepWhatTheReaderDid(detail.target, detail.fragment);
    });
  }

  disconnectedCallback() {
    this.#connection?.end();
  }

  /** The server has no more to send: a job is done, or what was shown is no longer there. */
  #finish() {
    const { leaveTo, then: event } = this.dataset;
    if (leaveTo) location.replace(leaveTo);
    if (event) loaded.then(() => document.dispatchEvent(new Event(event)));
  }
}

/**
 * @param {HTMLElement} table
 * @param {string[]} ranks
 */
function renumber(table, ranks) {
  all(table, "[data-rank]").forEach((row, at) => {
    row.dataset.rank = ranks[at];
    const cell = row.querySelector(".rank span") ?? row.querySelector(".rank");
    if (cell) cell.innerHTML = cell.innerHTML.replace(/\d+/, row.dataset.rank ?? "");
  });
}

/**
 * A region that has been typed in stays as it is, and a row that has been opened stays open.
 * @param {HTMLElement} target
 * @param {HTMLElement} fragment
 * @returns {boolean} Whether to swap.
 */
function keepWhatTheReaderDid(target, fragment) {
  for (const row of all(target, "details[id]")) {
    fragment.querySelector(`#${row.id}`)?.toggleAttribute("open", row.hasAttribute("open"));
  }
  const isEdited = target.matches("[data-edited], :has([data-edited])");
  return !isEdited && target.innerHTML !== fragment.innerHTML;
}

function echoTitle() {
  const heading = document.querySelector("[data-titles-page]");
  if (heading) document.title = `${heading.textContent} · Pyramidekabale`;
}

// On the document, since a result's rivals come through the board's socket.
document.addEventListener("htmx:oobBeforeSwap", (event) => {
  const { detail } = /** @type {CustomEvent} */ (event);
  const ranks = detail.fragment.dataset?.ranks;
  if (!ranks) return;
  renumber(detail.target, ranks.split(" "));
  detail.shouldSwap = false;
});

customElements.define("live-region", LiveRegion);
