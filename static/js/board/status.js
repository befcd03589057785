// Copies the server's status onto the board, in the same task as the swap that brought it.
import { all, one, setText } from "../dom.js";

/**
 * @typedef {[left: number, spare: number, drawn: number, discard: string]} Packed A layout.
 * @typedef {object} Status
 * @property {string} status
 * @property {number} moves
 * @property {number} ms
 * @property {boolean} runs
 * @property {string[]} can
 * @property {string[]} hint
 * @property {string[]} lesson
 * @property {boolean} paid
 * @property {number} frame
 * @property {number} acked
 * @property {string} did
 * @property {number} [mark]
 * @property {string} [socket]
 * @property {boolean} [probe]
 * @property {boolean} [slow]
 * @property {boolean} [relaxed]
 * @property {boolean} [open]
 * @property {string} [rules]
 * @property {number} [recycles]
 * @property {[gone: string, left: string]} [count] A digit for each value.
 * @property {Packed} [layout]
 * @property {Packed} [start]
 * @property {Record<number, string>} [seen]
 */

/**
 * @param {HTMLElement} board
 * @returns {Status}
 */
export const readStatus = (board) => JSON.parse(one(board, "#status").dataset.json ?? "");

/**
 * @param {HTMLElement} board
 * @param {Status} status
 */
export function showStatus(board, status) {
  board.dataset.status = status.status;
  board.dataset.moves = String(status.moves);
  setText(one(board, "[data-count]"), String(status.moves));
  if (status.relaxed !== undefined) board.toggleAttribute("data-relaxed", status.relaxed);
  yieldActions(board);
  if (status.count) showCount(board, status.count.join(""));
  for (const element of all(board, "[data-slot], [data-action]")) {
    const name = element.dataset.slot ?? element.dataset.action ?? "";
    element.toggleAttribute("data-hint", status.hint.includes(name));
    element.toggleAttribute("data-lesson", status.lesson.includes(name));
  }
  one(board, '[data-action="undo"]').dataset.do = status.can.includes("rewind") ? "rewind" : "undo";
  one(board, '[data-action="hint"]').toggleAttribute("data-paid", status.paid);
  for (const button of all(board, ":is(.actions, .tools) [data-do]")) {
    button.ariaDisabled = status.can.includes(button.dataset.do ?? "") ? null : "true";
  }
  one(board, ".slow-mark").hidden = !status.slow || status.status !== "playing";
  one(board, ".spread").inert = !["playing", "dealing"].includes(status.status);
}

/**
 * A result's button stands in for the board's, so that a script finds one of each name.
 * @param {HTMLElement} board
 */
function yieldActions(board) {
  const taken = all(board, "#panel [data-action]").map(({ dataset }) => dataset.action);
  for (const { dataset } of all(board, ":is([data-action], [data-yields]):not(#panel *)")) {
    const name = dataset.action ?? dataset.yields;
    const [now, before] = taken.includes(name) ? ["yields", "action"] : ["action", "yields"];
    if (dataset[now]) continue;
    dataset[now] = name;
    delete dataset[before];
  }
}

/**
 * @param {HTMLElement} board
 * @param {string} digits One for each cell of the card count.
 */
function showCount(board, digits) {
  for (const [index, cell] of all(board, ".count th ~ td").entries()) {
    setText(cell, digits[index]);
    cell.classList.toggle("none", digits[index] === "0");
  }
}
