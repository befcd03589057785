// Pairing with one tap, by the server's marks on the cards.
import { areMarkedToGo, openPicks } from "../board/slots.js";
import { closest } from "../dom.js";

const HABIT_MS = 1200;

/** Where the cards lay that one tap has just paired.
 * @type {DOMRect[]} */
let places = [];
let pairedAt = 0;

// A held Enter would go on to pair each card that the focus is moved to.
document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && closest(event, "[data-slot]"))
    event.preventDefault();
});

/**
 * The card and its only partner, if they should go at once.
 * @param {HTMLElement} board
 * @param {import("../board/slots.js").Pick} pick
 */
export function pairFor(board, pick) {
  const isAllowed = board.matches("[data-one-tap] :not([data-against-the-clock])");
  if (!isAllowed || board.querySelector("[data-two-taps]")) return undefined;
  const pair = [pick, ...openPicks(board).filter((other) => areMarkedToGo([pick, other]))];
  if (pair.length !== 2) return undefined;
  places = pair.map(({ slot }) => slot.getBoundingClientRect());
  pairedAt = performance.now();
  return pair;
}

/**
 * Whether the tap was meant for a card of that pair, and would play the one that lay beneath it.
 * @param {MouseEvent} tap
 */
export function isHabit({ x, y }) {
  const isThere = places.some((at) => x > at.left && x < at.right && y > at.top && y < at.bottom);
  if (!isThere) places = [];
  return isThere && performance.now() - pairedAt < HABIT_MS;
}
