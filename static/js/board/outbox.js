// Numbers the inputs and keeps each one until the server has answered it, through a reload too.
import { recall, remember } from "./tab-storage.js";

const RESEND_MS = 2500;

/**
 * @typedef {{ do: string, cards?: string, waited?: number, warn?: boolean }} Wish
 * @typedef {Wish & { n: number }} Input
 * @typedef {{ page: string, acked: number, pending: Input[] }} Batch One page's inputs.
 */

export class Outbox {
  /** The id is made here, so that a duplicated or cached page can't share it.
   * @type {Batch} */
  #own = {
    page: [...crypto.getRandomValues(new Uint32Array(3))]
      .map((n) => n.toString(36).padStart(7, "0"))
      .join(""),
    acked: 0,
    pending: [],
  };
  /** What earlier pages left unanswered. It goes first, under their ids, so that it applies once.
   * Nothing is ever added to it, since the tab that this one is a duplicate of may be doing so.
   * @type {Batch[]} */
  #inherited = [];
  #key = "";
  #counter = 0;
  #timer = 0;
  #send;

  /** @param {(text: string) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** The id that the socket must have been opened with. */
  get page() {
    return this.#first.page;
  }

  get pending() {
    return [...this.#inherited, this.#own].flatMap((batch) => batch.pending);
  }

  get hasInherited() {
    return this.#inherited.length > 0;
  }

  get #first() {
    return this.#inherited[0] ?? this.#own;
  }

  /** @param {string} socket Names the game, unless it is one that deals. */
  belongTo(socket) {
    if (this.#key || !socket.startsWith("/ws/game/")) return;
    this.#key = `outbox:${socket}`;
    this.#inherited = Object.values(recall(this.#key) ?? {});
    this.#store(this.#own);
  }

  /** @param {Wish} wish */
  add(wish) {
    const input = { ...wish, n: ++this.#counter };
    this.#own.pending.push(input);
    this.#store(this.#own);
    if (this.#inherited.length) return;
    this.#transmit(input);
    if (this.#own.pending.length === 1) this.#awaitAnswer();
  }

  /** @param {number} counter */
  acknowledge(counter) {
    const batch = this.#first;
    if (counter <= batch.acked) return;
    batch.acked = counter;
    batch.pending = batch.pending.filter((input) => input.n > counter);
    this.#store(batch);
    if (!batch.pending.length) this.#inherited.shift();
    this.#awaitAnswer();
  }

  /** Gives up on every unanswered input. The server drops those that are on their way. */
  withdraw() {
    while (this.#first.pending.length) this.acknowledge(this.#first.pending.at(-1)?.n ?? 0);
  }

  resend() {
    for (const input of this.#first.pending) this.#transmit(input);
    this.#awaitAnswer();
  }

  /** The game is no longer this browser's. */
  forget() {
    remember(this.#key, null);
  }

  end() {
    clearTimeout(this.#timer);
  }

  /** @param {Batch} batch */
  #store(batch) {
    if (!this.#key) return;
    const stored = { ...recall(this.#key), [batch.page]: batch };
    if (!batch.pending.length) delete stored[batch.page];
    remember(this.#key, Object.keys(stored).length ? stored : null);
  }

  /** @param {Input} input */
  #transmit(input) {
    this.#send(JSON.stringify({ ...input, acked: this.#first.acked }));
  }

  #awaitAnswer() {
    clearTimeout(this.#timer);
    if (this.#first.pending.length) this.#timer = setTimeout(() => this.resend(), RESEND_MS);
  }
}
