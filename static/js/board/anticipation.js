// Shows an input's likely effect in the frame of the gesture. The server's answer replaces it.
import { all, one } from "../dom.js";
import { flyFrom, likenessOf } from "./motion.js";
import { areMarkedToGo, codeOf, slotNamed } from "./slots.js";

/**
 * @typedef {import("./outbox.js").Input} Input
 * @typedef {import("./slots.js").Pick} Pick
 */

export class Anticipation {
  #board;
  #flights = 0;
  #expectsRemoval = false;

  /** @param {HTMLElement} board */
  constructor(board) {
    this.#board = board;
  }

  /**
   * Marks the board for the inputs that are still unanswered, and for no others.
   * @param {Input[]} pending
   */
  show(pending) {
    for (const card of all(this.#board, ".leaving")) card.classList.remove("leaving");
    const leaving = pending.flatMap((input) => this.#cardsRemovedBy(input));
    for (const { card } of leaving) card.classList.add("leaving");
    const isTurning = pending.some((input) => input.do === "stock");
    const waste = slotNamed(this.#board, "w");
    waste.toggleAttribute("data-awaiting", isTurning);
    if (!isTurning) for (const back of all(waste, ".drawn")) back.remove();
    this.#expectsRemoval = leaving.length > 0;
    this.#clearLanding();
  }

  /** The next card is unknown until the answer comes, so its back travels meanwhile. */
  turnStock() {
    const [stock, waste] = [slotNamed(this.#board, "stock"), slotNamed(this.#board, "w")];
    const top = stock.querySelector(".card");
    if (!top) return;
    const back = likenessOf(top);
    back.classList.add("drawn");
    waste.append(back);
    flyFrom(back, stock.getBoundingClientRect(), { duration: 180 });
  }

  /**
   * Flies likenesses onto the discard, where they lie until the real cards have arrived.
   * @param {{ card: Element, from: DOMRect }[]} cards
   */
  async discard(cards) {
    const landing = one(this.#board, ".landing");
    const top = slotNamed(this.#board, "discard").querySelector(".card");
    if (top && !landing.firstChild) landing.append(likenessOf(top));
    this.#flights++;
    const flights = cards.map(({ card, from }, index) =>
      flyFrom(landing.appendChild(likenessOf(card)), from, { delay: index * 40, duration: 340 }),
    );
    await Promise.all(flights);
    this.#flights--;
    this.#clearLanding();
  }

  #clearLanding() {
    if (!this.#flights && !this.#expectsRemoval) one(this.#board, ".landing").replaceChildren();
  }

  /**
   * @param {Input} input
   * @returns {Pick[]}
   */
  #cardsRemovedBy(input) {
    if (!input.cards) return [];
    const [names, codes] = [input.do.split("+"), input.cards.split(" ")];
    const picks = names.flatMap((name, index) => {
      const slot = slotNamed(this.#board, name);
      const card = all(slot, "[data-value]").find((each) => codeOf(each) === codes[index]);
      return card ? [{ slot, card }] : [];
    });
    return picks.length === names.length && areMarkedToGo(picks) ? picks : [];
  }
}
