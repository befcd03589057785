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
    this.addEventListener("htmx:oobBeforeSwap", keepWhatTheReaderDid);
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
 * A region that has been typed in stays as it is, and a row that has been opened stays open.
 * @param {Event} event
 */
function keepWhatTheReaderDid(event) {
  const { detail } = /** @type {CustomEvent} */ (event);
  const { target, fragment } = detail;
  for (const row of all(target, "details[id]")) {
    fragment.querySelector(`#${row.id}`)?.toggleAttribute("open", row.hasAttribute("open"));
  }
  const isEdited = target.matches("[data-edited], :has([data-edited])");
  detail.shouldSwap = !isEdited && target.innerHTML !== fragment.innerHTML;
}

function echoTitle() {
  const heading = document.querySelector("[data-titles-page]");
  if (heading) document.title = `${heading.textContent} · Pyramidekabale`;
}

customElements.define("live-region", LiveRegion);
