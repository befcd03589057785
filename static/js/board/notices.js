// Words that pass: a refusal, and the state of the connection.
import { one, setText } from "../dom.js";

const REFUSAL_MS = 4000;
const EXPLANATION_MS = 9000;

/**
 * Lets whatever the refusal covers, a hint or a lesson, show again after a while.
 * @param {HTMLElement} board
 */
export function expireRefusal(board) {
  const refusal = board.querySelector("#refusal > :not(.calm)");
  if (refusal) setTimeout(() => refusal.remove(), REFUSAL_MS);
}

/**
 * @param {HTMLElement} board
 * @param {import("../connection.js").Health} health
 */
export function showHealth(board, health) {
  board.dataset.health = health;
  board.dataset.connected = String(health === "live");
  if (health !== "live") dismissExplanation(board);
  const notice = one(board, ".offline");
  const isOnTheClock = health === "struggling" && board.dataset.status === "playing";
  const text = (isOnTheClock && notice.dataset.onTheClock) || notice.dataset[health];
  if (health !== "connecting") setText(notice, text ?? "");
}

/**
 * @param {HTMLElement} board
 * @param {HTMLElement} mark
 */
export function explainSlowLine(board, mark) {
  showNote(board, "note calm", mark.dataset.says);
}

/** @param {HTMLElement} board */
export const sayFailed = (board) => showNote(board, "note", one(board, "#refusal").dataset.unsent);

/**
 * @param {HTMLElement} board
 * @param {string} look
 */
function showNote(board, look, text = "") {
  const note = document.createElement("p");
  note.className = look;
  note.textContent = text;
  one(board, "#refusal").replaceChildren(note);
  setTimeout(() => note.remove(), EXPLANATION_MS);
}

/** @param {HTMLElement} board */
export const dismissExplanation = (board) => board.querySelector("#refusal > .calm")?.remove();
