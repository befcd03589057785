// On a page that is not the room's: keeps the player's seat, and takes them back for a new race.
import { Connection } from "../connection.js";

class RaceCall extends HTMLElement {
  /** @type {Connection | undefined} */
  #connection;
  #isGoing = false;

  connectedCallback() {
    this.#connection = new Connection(this, {
      afterMessage: () => this.#obey(),
      onHealth: (health) => {
        this.dataset.connected = String(health === "live");
      },
    });
  }

  disconnectedCallback() {
    this.#connection?.end();
  }

  /** A hidden tab stays, since the room may be open in another. Heartbeats come here too. */
  #obey() {
    const game = this.querySelector("[data-game]")?.getAttribute("data-game");
    if (!game || game === this.dataset.declined || document.hidden || this.#isGoing) return;
    this.#isGoing = true;
    location.replace(this.dataset.room ?? ""); // So that Back doesn't lead to another call.
  }
}

customElements.define("race-call", RaceCall);
