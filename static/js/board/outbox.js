// Numbers the inputs and keeps each one until the server has answered it, after the tab has closed too.
import { keep, keptBatches } from "../kept-moves.js";

const RESEND_MS = 2500;
const MOST_PAGES = 12; // That an input has room to name.

/**
 * @typedef {import("../kept-moves.js").Input} Input
 * @typedef {import("../kept-moves.js").Batch} Batch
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
    at: 0,
  };
  /** What other pages left unanswered. It goes first, under their ids, so that it applies once.
   * Nothing is ever added to it, since those pages may still be doing so.
   * @type {Batch[]} */
  #inherited = [];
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

  /**
   * Takes over what is kept for the game, unless this page has inputs waiting for it already.
   * @param {string} socket Names the game, unless it is one that deals.
   */
  inherit(socket) {
    const own = this.#own;
    if (!socket.startsWith("/ws/game/") || (own.game && this.pending.length)) return;
    own.game = socket;
    this.#inherited = keptBatches().filter(
      ({ game, page }) => game === socket && page !== own.page,
    );
    own.after = this.#inheritedPages();
    this.#store(own);
  }

  /** @param {import("../kept-moves.js").Wish} wish */
  add(wish) {
    const [own, input] = [this.#own, { ...wish, n: ++this.#counter }];
    if (!own.pending.length) [own.at, own.after] = [Date.now(), this.#inheritedPages()];
    own.pending.push(input);
    this.#store(own);
    if (this.hasInherited) return;
    this.#transmit(input);
    if (own.pending.length === 1) this.#awaitAnswer();
  }

  /** @param {import("./status.js").Status} status */
  hear({ acked = 0, did, mark }) {
    const [own, first] = [this.#own, this.#first];
    if (did === "warned" || did === "set-aside") {
      // What was done after a move that is held back took that move for granted.
      for (const batch of [...this.#inherited, own]) {
        if (batch === first || batch.after?.includes(first.page))
          this.#acknowledge(batch, batch.pending.at(-1)?.n ?? batch.acked);
      }
    } else if (acked > first.acked) {
      // Only a move that was made proves that the game has not moved on from those that wait.
      if (did && did !== "refused") first.since = mark;
      this.#acknowledge(first, acked);
    }
    if (!own.pending.length || own.since === undefined) own.since = mark;
  }

  resend() {
    for (const input of this.#first.pending) this.#transmit(input);
    this.#awaitAnswer();
  }

  /** The game is no longer this browser's. */
  forget() {
    for (const batch of [...this.#inherited, this.#own]) keep({ ...batch, pending: [] });
    this.end();
  }

  end() {
    clearTimeout(this.#timer);
    window.removeEventListener("beforeunload", askFirst);
  }

  #inheritedPages() {
    const pages = this.#inherited.slice(-MOST_PAGES).map(({ page }) => page);
    return pages.join(" ") || undefined;
  }

  /**
   * @param {Batch} batch
   * @param {number} counter
   */
  #acknowledge(batch, counter) {
    Object.assign(batch, answered(batch, counter));
    this.#store(batch);
    this.#inherited = this.#inherited.filter(({ pending }) => pending.length);
    this.#awaitAnswer();
  }

  /** @param {Batch} batch */
  #store(batch) {
    if (batch !== this.#own) {
      // Its page may have added to it, or another tab may have got further with it.
      const kept = keptBatches().find(({ page }) => page === batch.page);
      if (kept && kept.acked <= batch.acked)
        keep({ ...answered(kept, batch.acked), since: batch.since });
    } else if (batch.game) {
      if (keep(batch)) window.removeEventListener("beforeunload", askFirst);
      else window.addEventListener("beforeunload", askFirst);
    }
  }

  /** @param {Input} input */
  #transmit(input) {
    const { acked, since, after } = this.#first;
    this.#send(JSON.stringify({ ...input, acked, since, after }));
  }

  #awaitAnswer() {
    clearTimeout(this.#timer);
    if (this.#first.pending.length) this.#timer = setTimeout(() => this.resend(), RESEND_MS);
  }
}

/**
 * @param {Batch} batch
 * @param {number} acked
 */
function answered(batch, acked) {
  return { ...batch, acked, pending: batch.pending.filter((input) => input.n > acked) };
}

/** @param {BeforeUnloadEvent} event */
const askFirst = (event) => event.preventDefault();
