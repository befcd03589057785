// Keeps the focus somewhere sensible as cards and buttons come and go.
import { all } from "../dom.js";
import { centre } from "./motion.js";
import { slotNamed } from "./slots.js";

/** @param {HTMLElement} element */
const middleOf = (element) => centre(element.getBoundingClientRect());

/**
 * The usable slots as the eye meets them: the piles, then the pyramid from left to right.
 * @param {HTMLElement} board
 */
function stops(board) {
  const leftToRight = (/** @type {string} */ selector) =>
    all(board, `${selector}[tabindex="0"]`).sort((a, b) => middleOf(a).x - middleOf(b).x);
  return { piles: leftToRight(".pile"), cards: leftToRight(".row > .slot") };
}

/**
 * @param {HTMLElement[]} slots
 * @param {HTMLElement} from
 */
function nearest(slots, from) {
  const { x, y } = middleOf(from);
  const distance = (/** @type {HTMLElement} */ slot) =>
    Math.hypot(middleOf(slot).x - x, middleOf(slot).y - y);
  return [...slots].sort((a, b) => distance(a) - distance(b)).at(0);
}

/**
 * @param {HTMLElement} board
 * @param {HTMLElement} from
 * @param {string} key
 */
export function followArrow(board, from, key) {
  const { piles, cards } = stops(board);
  const ring = [...piles, ...cards];
  const index = ring.indexOf(from);
  const [upper, lower] = board.closest("[data-corner^=bottom]") ? [cards, piles] : [piles, cards];
  const target = {
    ArrowLeft: ring.at(Math.max(index, 0) - 1),
    ArrowRight: ring[(index + 1) % ring.length],
    ArrowUp: nearest(upper, from),
    ArrowDown: nearest(lower, from),
  }[key];
  target?.focus({ preventScroll: true });
}

/**
 * @param {HTMLElement} board
 * @param {Element | null} focused What had the focus before the board changed.
 */
export function repairFocus(board, focused) {
  if (!(focused instanceof HTMLElement)) return;
  const isSlot = focused.matches("[data-slot]");
  const isLost =
    !focused.isConnected || (isSlot && (focused.tabIndex < 0 || focused.closest("[inert]")));
  if (!isLost) return;
  const next =
    all(board, isSlot ? "#panel [data-focus]" : "[data-focus]").at(0) ??
    (isSlot && nearest(stops(board).cards, focused));
  const onPile = focused.matches(".pile") && !board.querySelector("[inert]");
  (onPile || !next ? slotNamed(board, "stock") : next).focus({ preventScroll: true });
}
