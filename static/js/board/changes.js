// Animates the difference that a frame made, whoever caused it.
import { all } from "../dom.js";
import { flyFrom, turnOver } from "./motion.js";
import { slotNamed } from "./slots.js";

/**
 * @typedef {object} Picture
 * @property {Map<HTMLElement, HTMLElement | undefined>} cards The top card of each slot.
 * @property {DOMRect | undefined} drawn Where an anticipated draw had got to.
 */

/** @param {HTMLElement} slot */
const cardIn = (slot) => all(slot, "[data-card]").at(-1);
/** @param {HTMLElement | undefined} card */
const isFaceUp = (card) => card?.dataset.value !== undefined;

/**
 * @param {HTMLElement} board
 * @returns {Picture}
 */
export function takePicture(board) {
  return {
    cards: new Map(all(board, "[data-slot]").map((slot) => [slot, cardIn(slot)])),
    drawn: all(board, ".drawn").at(0)?.getBoundingClientRect(),
  };
}

/**
 * @param {HTMLElement} board
 * @param {Picture} before
 * @param {string} did
 * @returns {{ card: Element, from: DOMRect }[]} Cards that left without being anticipated.
 */
export function animateChanges(board, before, did) {
  const placeOf = (/** @type {string} */ name) => slotNamed(board, name).getBoundingClientRect();
  const left = [];
  for (const slot of all(board, ".row > [data-slot]")) {
    const [old, card] = [before.cards.get(slot), cardIn(slot)];
    if (old?.dataset.card === card?.dataset.card) continue;
    if (card && old) turnOver(card);
    else if (card) flyFrom(card, placeOf("discard"));
    else if (old && isFaceUp(old) && !old.classList.contains("leaving")) {
      left.push({ card: old, from: slot.getBoundingClientRect() });
    }
  }
  const [stock, waste, discard] = ["stock", "w", "discard"].map((name) => slotNamed(board, name));
  const [stockTop, wasteTop] = [cardIn(stock), cardIn(waste)];
  if (did === "draw" && wasteTop) {
    flyFrom(wasteTop, before.drawn ?? placeOf("stock"), { duration: 180, turning: true });
  } else if (did === "recycle" && stockTop) {
    flyFrom(stockTop, placeOf("w"), { turning: true });
  } else if (wasteTop && wasteTop.dataset.card !== before.cards.get(waste)?.dataset.card) {
    const cameBack = cardIn(discard)?.dataset.card !== before.cards.get(discard)?.dataset.card;
    if (did === "undo" && cameBack) flyFrom(wasteTop, placeOf("discard"));
    else if (did !== "remove") turnOver(wasteTop);
  }
  return left;
}

/** @param {HTMLElement} board */
export function animateDeal(board) {
  const from = slotNamed(board, "stock").getBoundingClientRect();
  for (const [index, card] of all(board, ".row .card").entries()) {
    flyFrom(card, from, { delay: index * 12 });
  }
}
