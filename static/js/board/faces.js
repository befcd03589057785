// Draws cards from the page's blanks, since a frame names a card without drawing it.
import { all, one } from "../dom.js";

export const FACE_DOWN = "down";

/** @type {Map<string, HTMLElement>} */
const drawn = new Map();

const blanks = () => /** @type {HTMLTemplateElement} */ (one(document, "#blanks"));

/**
 * For each place, the server's mask of the places that lie over it.
 * @returns {number[]}
 */
export const readCovers = () => JSON.parse(blanks().dataset.coveredBy ?? "");

/**
 * With the server's marks. It is shared, so clone it before use.
 * @param {string} code
 */
export function cardFor(code) {
  const card = drawn.get(code) ?? draw(code);
  drawn.set(code, card);
  return card;
}

/** @param {string} code */
function draw(code) {
  if (code === FACE_DOWN)
    return Object.assign(document.createElement("span"), { className: "card back" });
  const card = document.importNode(one(blanks().content, `[data-blank="${code[0]}"]`), true);
  const suit = JSON.parse(blanks().dataset.suits ?? "")[code[1]];
  card.innerHTML = card.innerHTML.replaceAll("{suit}", suit);
  delete card.dataset.blank;
  return card;
}

/** @param {HTMLElement} board */
export function addFaces(board) {
  for (const card of all(board, "[data-card]:not(.back)")) {
    if (card.querySelector(".face")) continue;
    card.prepend(...cardFor(card.dataset.card ?? "").cloneNode(true).childNodes);
  }
}
