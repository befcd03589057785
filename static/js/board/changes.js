// Animates the difference that an input or a frame made to what is showing.
import { all, one } from "../dom.js";
import { signal } from "./effects.js";
import { FACE_DOWN } from "./faces.js";
import { flyFrom, handOver, likenessOf, reducedMotion, turnOver } from "./motion.js";
import { codeOf, slotNamed, stockOf } from "./slots.js";

/**
 * @typedef {object} Picture
 * @property {Map<HTMLElement, HTMLElement | undefined>} cards The top card of each slot.
 * @property {number} drawn The cards in the waste.
 * @property {DOMRect | undefined} turning Where a drawn card that is still unknown had got to.
 * @typedef {{ card: Element, from: DOMRect }} Flight
 */

/** @param {HTMLElement} slot */
const cardIn = (slot) => all(slot, ".card:not(.leaving, .beneath)").at(-1);
/** @param {HTMLElement | undefined} card */
const faceOf = (card) => (card ? codeOf(card) : "");
/** @param {HTMLElement} board */
const drawnOn = (board) => Number(slotNamed(board, "w").querySelector("b")?.textContent);

/**
 * @param {HTMLElement} board
 * @returns {Picture}
 */
export function takePicture(board) {
  return {
    cards: new Map(all(board, "[data-slot]").map((slot) => [slot, cardIn(slot)])),
    drawn: drawnOn(board),
    turning: board.querySelector("#slot-w > .expected.back")?.getBoundingClientRect(),
  };
}

/**
 * @param {HTMLElement} board
 * @param {Picture} before
 * @param {string} did
 * @returns {Flight[]} The cards that have left the pyramid.
 */
export function animateChanges(board, before, did) {
  if (reducedMotion.matches) return [];
  const left = [];
  for (const [slot, old] of before.cards) {
    const card = cardIn(slot);
    if (faceOf(old) === faceOf(card)) handOver(old, card);
    else if (slot.classList.contains("pile")) continue;
    else if (card && old) turnOver(card);
    else if (card) flyFrom(card, placeOf(board, "discard"));
    else if (old && faceOf(old) !== FACE_DOWN)
      left.push({ card: old, from: slot.getBoundingClientRect() });
  }
  animatePiles(board, before, did);
  return left;
}

/**
 * @param {HTMLElement} board
 * @param {Picture} before
 * @param {string} did
 */
function animatePiles(board, before, did) {
  const [waste, discard] = ["w", "discard"].map((name) => slotNamed(board, name));
  const stock = stockOf(board);
  const isFaceUp = stock.id === "slot-s";
  const hasChanged = (/** @type {HTMLElement} */ pile) =>
    faceOf(cardIn(pile)) !== faceOf(before.cards.get(pile));
  const [stockTop, wasteTop] = [cardIn(stock), cardIn(waste)];
  const isTurn = ["stock", "draw", "recycle"].includes(did);
  const isRecycled = isTurn && drawnOn(board) < before.drawn;
  if (isFaceUp && stockTop && hasChanged(stock) && !isRecycled) turnOver(stockTop);
  if (isTurn && wasteTop && drawnOn(board) > before.drawn) {
    const turning = !isFaceUp && faceOf(wasteTop) !== FACE_DOWN;
    flyFrom(wasteTop, stock.getBoundingClientRect(), { duration: 180, turning });
  } else if (isRecycled && stockTop) {
    flyFrom(stockTop, placeOf(board, "w"), { turning: true });
  } else if (wasteTop && hasChanged(waste)) {
    if (before.turning) flyFrom(wasteTop, before.turning, { duration: 180, turning: true });
    else if (did === "undo" && hasChanged(discard)) flyFrom(wasteTop, placeOf(board, "discard"));
    else if (did !== "remove") turnOver(wasteTop);
  }
}

/**
 * Flies likenesses onto the discard, whose former top shows until they have landed.
 * @param {HTMLElement} board
 * @param {Picture} before
 * @param {Flight[]} flights
 */
export async function animateDiscard(board, before, flights) {
  if (!flights.length || reducedMotion.matches) return;
  const landing = one(board, ".landing");
  const top = before.cards.get(slotNamed(board, "discard"));
  if (top && !landing.firstChild) landing.append(likenessOf(top));
  const landings = flights.map(({ card, from }, index) =>
    flyFrom(landing.appendChild(likenessOf(card)), from, { delay: index * 40, duration: 340 }),
  );
  const last = landing.lastChild;
  await Promise.all(landings);
  if (landing.lastChild === last) landing.replaceChildren();
}

/** @param {HTMLElement} board */
export function animateDeal(board) {
  if (board.dataset.status === "playing") signal("deal");
  // All are measured first, or each flight would cost the next a layout.
  const cards = all(board, ".row .card");
  const [from, ...places] = [stockOf(board), ...cards].map((at) => at.getBoundingClientRect());
  for (const [index, card] of cards.entries())
    flyFrom(card, from, { delay: index * 12, to: places[index] });
}

/**
 * @param {HTMLElement} board
 * @param {string} name
 */
const placeOf = (board, name) => slotNamed(board, name).getBoundingClientRect();
