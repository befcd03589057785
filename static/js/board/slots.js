// Reads the marks that the server puts on cards. No rule of the game is worked out here.
import { all, one } from "../dom.js";

/**
 * A card that can be played, where it lies.
 * @typedef {{ slot: HTMLElement, card: HTMLElement }} Pick
 */

/**
 * @param {HTMLElement} board
 * @param {string} name
 */
export const slotNamed = (board, name) => one(board, `[data-slot="${name}"]`);

/**
 * Where the stock's cards lie. If its top card is in play, `stock` is only a button.
 * @param {HTMLElement} board
 */
export const stockOf = (board) => one(board, "#slot-s, #slot-stock");

/** @param {HTMLElement} card */
export const codeOf = (card) => card.dataset.card ?? card.dataset.next ?? "";

/**
 * @param {HTMLElement} slot
 * @returns {Pick | null}
 */
export function pickAt(slot) {
  if (slot.dataset.slot === "discard" || slot.matches("[data-awaiting], .covered")) return null;
  const card = all(slot, "[data-value]:not(.leaving)").at(-1);
  return card ? { slot, card } : null;
}

/** @param {HTMLElement} board */
export const openPicks = (board) => all(board, "[data-slot]").flatMap((slot) => pickAt(slot) ?? []);

/**
 * Whether the server has marked these cards as going together, or this one as going alone.
 * @param {{ card: HTMLElement }[]} picks
 */
export function areMarkedToGo([first, second]) {
  if (!second) return first.card.hasAttribute("data-alone");
  return first.card.dataset.partner === second.card.dataset.value;
}

/**
 * Lets pointers and the Tab key meet only the slots that can be used. Screen readers also meet an
 * open pyramid's covered cards.
 * @param {HTMLElement} board
 */
export function markOpenSlots(board) {
  for (const slot of all(board, "button[data-slot]")) {
    const pick = pickAt(slot);
    for (const card of all(slot, ".card")) card.classList.toggle("top", card === pick?.card);
    const isPile = slot.classList.contains("pile");
    slot.toggleAttribute("data-open", Boolean(pick));
    slot.toggleAttribute("data-cleared", !slot.querySelector(".card:not(.leaving)"));
    const isStop = pick || slot.matches("#slot-stock, #slot-s:not([data-cleared])");
    slot.tabIndex = isStop ? 0 : -1;
    const isCovered = slot.classList.contains("covered");
    slot.ariaDisabled = isCovered ? "true" : null;
    slot.ariaHidden = pick || isPile || isCovered ? null : "true";
  }
}

/**
 * A socket's first frame has every slot, and most are already showing as they should.
 * @param {Event} event Before a swap.
 */
export function keepUnchanged(event) {
  const { target, fragment } = /** @type {CustomEvent} */ (event).detail;
  if (target.dataset.slot && target.innerHTML === fragment.innerHTML) event.preventDefault();
}
