// Counts down from a duration that the server gave, so the device's date and zone don't matter.
import { one, setText } from "../dom.js";
import { formatDuration } from "../duration.js";

class CountDown extends HTMLElement {
  #timer = 0;

  connectedCallback() {
    const due = performance.now() + Number(this.dataset.left);
    this.#timer = setInterval(() => this.#show(due - performance.now()), 250);
  }

  disconnectedCallback() {
    clearInterval(this.#timer);
  }

  /** @param {number} left */
  #show(left) {
    setText(one(this, "[data-time-left]"), formatDuration(Math.max(0, left)));
    one(this, "[data-while-waiting]").hidden = left <= 0;
    one(this, "[data-when-due]").hidden = left > 0;
  }
}

customElements.define("count-down", CountDown);
