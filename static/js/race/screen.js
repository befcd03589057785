// A room on a projector. The server refills its regions; this keeps the display awake and in touch.
import { Connection } from "../connection.js";
import { closest, one, setText } from "../dom.js";

class RaceScreen extends HTMLElement {
  /** @type {Connection | undefined} */
  #connection;
  #phase = "";

  connectedCallback() {
    this.#connection = new Connection(this, {
      afterMessage: () => this.#forgetOldRefusal(),
      onHealth: (health) => {
        one(this, "[data-offline]").hidden = health === "live" || health === "connecting";
        if (health === "gone") location.reload(); // The page says why.
      },
    });
    one(this, "[data-full-screen]").hidden = !document.fullscreenEnabled;
    this.addEventListener("click", (event) => {
      if (!closest(event, "[data-full-screen]")) return;
      if (document.fullscreenElement) document.exitFullscreen();
      else this.requestFullscreen();
    });
    // The lock is let go whenever the page is hidden.
    document.addEventListener("visibilitychange", () => this.#stayAwake());
    this.#stayAwake();
  }

  disconnectedCallback() {
    this.#connection?.end();
  }

  /** There is no wake lock over plain HTTP, and it is refused on low battery. */
  async #stayAwake() {
    if (document.hidden) return;
    const lock = await navigator.wakeLock?.request().catch(() => null);
    one(this, "[data-may-sleep]").hidden = Boolean(lock);
  }

  /** "Not enough players" must not stay on the wall when more have come. */
  #forgetOldRefusal() {
    const phase = `${one(this, "h1").dataset.phase} ${this.querySelector("h2")?.textContent}`;
    if (this.#phase && phase !== this.#phase) setText(one(this, "#room-notice"), "");
    this.#phase = phase;
  }
}

customElements.define("race-screen", RaceScreen);
