// Numbers the inputs and keeps each one until the server has answered it.

const RESEND_MS = 2500;

/**
 * @typedef {{ do: string, cards?: string }} Wish
 * @typedef {Wish & { n: number }} Input
 */

export class Outbox {
  /** This page's id. Made here, so that a duplicated or cached page can't share it. */
  page = [...crypto.getRandomValues(new Uint32Array(3))]
    .map((n) => n.toString(36).padStart(7, "0"))
    .join("");
  /** @type {Input[]} */
  pending = [];
  #counter = 0;
  #acknowledged = 0;
  #timer = 0;
  #send;

  /** @param {(text: string) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {Wish} wish */
  add(wish) {
    const input = { ...wish, n: ++this.#counter };
    this.pending.push(input);
    this.#transmit(input);
    if (this.pending.length === 1) this.#awaitAnswer();
  }

  /** @param {number} counter */
  acknowledge(counter) {
    if (counter <= this.#acknowledged) return;
    this.#acknowledged = counter;
    this.pending = this.pending.filter((input) => input.n > counter);
    this.#awaitAnswer();
  }

  resend() {
    for (const input of this.pending) this.#transmit(input);
    this.#awaitAnswer();
  }

  end() {
    clearTimeout(this.#timer);
  }

  /** @param {Input} input */
  #transmit(input) {
    this.#send(JSON.stringify({ ...input, acked: this.#acknowledged }));
  }

  #awaitAnswer() {
    clearTimeout(this.#timer);
    if (this.pending.length) this.#timer = setTimeout(() => this.resend(), RESEND_MS);
  }
}
