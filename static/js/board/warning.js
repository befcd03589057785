// A relaxed game's warning. The server holds a losing move back only if the input asks it to.
import { all } from "../dom.js";

/** @param {HTMLElement} board */
export const wantsWarnings = (board) => board.matches("[data-warn] [data-relaxed]");

/**
 * Marks the cards of the move that is being warned of, if there is one.
 * @param {HTMLElement} board
 */
export function markWarned(board) {
  const slots = all(board, "[data-insist]").at(0)?.dataset.insist?.split("+") ?? [];
  for (const slot of all(board, "[data-slot]")) {
    slot.toggleAttribute("data-warned", slots.includes(slot.dataset.slot ?? ""));
  }
}
