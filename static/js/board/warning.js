// A relaxed game's warning. The server holds a losing move back only if the input asks it to.
import { all, closest, one } from "../dom.js";
import { signal } from "./effects.js";
import { repairFocus } from "./focus.js";
import { dismissExplanation } from "./notices.js";
import { pickAt } from "./slots.js";

/** @param {HTMLElement} board */
export const wantsWarnings = (board) => board.matches("[data-warn] [data-relaxed]");

/**
 * @param {HTMLElement} board
 * @param {(word: string, picks: import("./slots.js").Pick[]) => void} insist
 */
export function watchAnswers(board, insist) {
  /** @param {string} [move] To make after all. */
  function answer(move) {
    const focused = document.activeElement;
    const picks = all(board, "[data-warned]").flatMap((slot) => pickAt(slot) ?? []);
    dismissExplanation(board);
    markWarned(board);
    if (move) insist(move, picks);
    repairFocus(board, focused);
  }

  board.addEventListener("click", (event) => {
    const button = closest(event, "[data-heed], [data-insist]");
    if (button) answer(button.dataset.insist);
  });
  board.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !closest(event, "dialog")) answer();
  });
}

/** @param {HTMLElement} board */
export function drawAttention(board) {
  signal("wrong");
  one(board, "[data-heed]").focus({ preventScroll: true });
}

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
