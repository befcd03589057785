// Loads the page again when its day is over or, with `data-expires`, only removes itself.
// The server gives a duration, not a date.
const SPREAD_MS = 5000; // So that not everybody asks in the same instant.

class DayTurn extends HTMLElement {
  #timer = 0;
  #born = { steady: performance.now(), wall: Date.now() };
  #spread = Math.random() * SPREAD_MS;

  connectedCallback() {
    this.#timer = setInterval(() => this.#check(), 500);
  }

  disconnectedCallback() {
    clearInterval(this.#timer);
  }

  #check() {
    // The steady clock stands still while a phone sleeps.
    const passed = Math.max(performance.now() - this.#born.steady, Date.now() - this.#born.wall);
    const isDue = passed >= Number(this.dataset.left) + this.#spread;
    if (!isDue || document.hidden || !navigator.onLine) return;
    clearInterval(this.#timer);
    if ("expires" in this.dataset) this.remove();
    else location.replace(this.dataset.leadsTo ?? location.pathname);
  }
}

customElements.define("day-turn", DayTurn);
