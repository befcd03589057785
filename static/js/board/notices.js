// Words that pass: a refusal, and the state of the connection.
import { one, setText } from "../dom.js";

const REFUSAL_MS = 4000;

/**
 * Lets whatever the refusal covers, a hint or a lesson, show again after a while.
 * @param {HTMLElement} board
 */
export function expireRefusal(board) {
  const refusal = one(board, "#refusal").firstElementChild;
  if (refusal) setTimeout(() => refusal.remove(), REFUSAL_MS);
}

/**
 * @param {HTMLElement} board
 * @param {import("../connection.js").Health} health
 */
export function showHealth(board, health) {
  board.dataset.health = health;
  board.dataset.connected = String(health === "live");
  const notice = one(board, ".offline");
  if (health !== "connecting") setText(notice, notice.dataset[health] ?? "");
}
