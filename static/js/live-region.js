// A part of the page that the server refills as things happen, such as the standings.
import { Connection } from "./connection.js";
import { setText } from "./dom.js";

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
        // Put out of a club, or it was deleted: the page says which is left to see.
        if (health === "gone" && this.dataset.leaveTo) location.replace(this.dataset.leaveTo);
      },
    });
  }

  disconnectedCallback() {
    this.#connection?.end();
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
