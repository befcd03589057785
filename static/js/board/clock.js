// Shows the server's time. Every frame corrects it, heartbeats included. So that it need never
// jump back, it shows the least that the server could make it if the next move ended the game.
import { setText } from "../dom.js";
import { formatDuration } from "../duration.js";

const LONGEST_CREDIT_MS = 300;
const OUTAGE_MS = 2500;
// A time that is further back than this has left out a long break, and is shown as it is.
const LONGEST_STANDSTILL_MS = 5000;

export class Clock {
  #face;
  #timer = setInterval(() => this.#show(), 200);
  #ms = 0;
  #runs = false;
  #setAt = 0;
  #shown = 0;
  #askedAt = Infinity;

  /** @param {HTMLElement} face */
  constructor(face) {
    this.#face = face;
  }

  /** @param {{ ms: number, runs: boolean }} status */
  set({ ms, runs }) {
    if (!runs || !this.#runs || this.#shown - ms > LONGEST_STANDSTILL_MS) this.#shown = ms;
    [this.#ms, this.#runs, this.#setAt] = [ms, runs, performance.now()];
    this.#show();
  }

  /** @param {boolean} isAwaited An unanswered input may already have stopped the server's clock. */
  awaitAnswer(isAwaited) {
    this.#askedAt = isAwaited ? Math.min(this.#askedAt, performance.now()) : Infinity;
  }

  end() {
    clearInterval(this.#timer);
  }

  #show() {
    const [now, asked] = [performance.now(), Math.max(this.#askedAt, this.#setAt)];
    const until = now - asked > OUTAGE_MS ? now : Math.min(now, asked);
    const least = this.#ms + until - this.#setAt - LONGEST_CREDIT_MS;
    if (this.#runs) this.#shown = Math.max(this.#shown, least);
    setText(this.#face, formatDuration(this.#shown));
  }
}
