// A part of the page that the server refills as things happen, such as the standings.
import { Connection } from "./connection.js";
import { setText } from "./dom.js";

// The page's other modules are listening by then.
const loaded = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));

class LiveRegion extends HTMLElement {
  /** @type {Connection | undefined} */
  #connection;

  connectedCallback() {
    this.#connection = new Connection(this, {
      afterMessage: () => {
        this.#echoOwnRank();
        echoTitle();
      },
      onHealth: (health) => {
        this.dataset.live = String(health === "live");
        if (health === "gone") this.#finish();
      },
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

  #echoOwnRank() {
    const rank = this.querySelector("[data-me]")?.getAttribute("data-rank");
    const figure = document.getElementById("own-rank");
    if (rank && figure) setText(figure, rank);
  }
}

function echoTitle() {
  const heading = document.querySelector("[data-titles-page]");
  if (heading) document.title = `${heading.textContent} · Pyramidekabale`;
}

customElements.define("live-region", LiveRegion);
