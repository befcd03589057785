// Shows the server's time. Every frame corrects it, heartbeats included.
import { setText } from "../dom.js";
import { formatDuration } from "../duration.js";

export class Clock {
  #face;
  #timer = setInterval(() => this.#show(), 200);
  #ms = 0;
  #runs = false;
  #setAt = 0;

  /** @param {HTMLElement} face */
  constructor(face) {
    this.#face = face;
  }

  /** @param {{ ms: number, runs: boolean }} status */
  set({ ms, runs }) {
    // A frame that was slow on its way must not make the seconds tick backwards.
    const lag = this.#read() - ms;
    if (runs && this.#runs && lag > 0 && lag < 500) return;
    [this.#ms, this.#runs, this.#setAt] = [ms, runs, performance.now()];
    this.#show();
  }

  end() {
    clearInterval(this.#timer);
  }

  #read() {
    return this.#ms + (this.#runs ? performance.now() - this.#setAt : 0);
  }

  #show() {
    setText(this.#face, formatDuration(this.#read()));
  }
}
