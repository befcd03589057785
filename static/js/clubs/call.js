// For a club's members: shows its invitation to a race until they take it or turn it down.
import { Connection } from "../connection.js";

const ANSWERED = "club-call";

class ClubCall extends HTMLElement {
  /** @type {Connection | undefined} */
  #connection;
  #answered = "";

  connectedCallback() {
    this.#connection = new Connection(this, {
      afterMessage: () => this.#hideIfAnswered(),
      onHealth: (health) => {
        this.dataset.listening = String(health === "live");
      },
    });
    document.getElementById("club-call")?.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("a, button")) this.#answer();
    });
  }

  disconnectedCallback() {
    this.#connection?.end();
  }

  #answer() {
    this.#answered += ` ${shownCall()?.dataset.call}`;
    try {
      sessionStorage.setItem(ANSWERED, `${stored()} ${shownCall()?.dataset.call}`.slice(-200));
    } catch {
      // Then it is only hidden on this page.
    }
    this.#hideIfAnswered();
  }

  #hideIfAnswered() {
    const call = shownCall();
    const answered = `${this.#answered} ${stored()}`.split(" ");
    if (call) call.hidden = answered.includes(call.dataset.call ?? "");
  }
}

function shownCall() {
  const call = document.querySelector("[data-call]");
  return call instanceof HTMLElement ? call : undefined;
}

function stored() {
  try {
    return sessionStorage.getItem(ANSWERED) ?? "";
  } catch {
    return "";
  }
}

customElements.define("club-call", ClubCall);
