// Letter keys work only while the focus is on the board, as WCAG asks of single-key shortcuts.
import { closest } from "../dom.js";
import { followArrow } from "./focus.js";

/** By their Danish and their English initials.
 * @type {Record<string, string>} */
const BUTTONS = {
  v: '[data-slot="stock"]',
  d: '[data-slot="stock"]',
  f: '[data-action="undo"]',
  u: '[data-action="undo"]',
  g: '[data-action="redo"]',
  o: '[data-action="redo"]',
  r: '[data-action="redo"]',
  t: '[data-action="hint"]',
  h: '[data-action="hint"]',
  p: '[data-do="resume"], [data-do="pause"]',
  "?": '[data-opens^="help"]',
};

/**
 * With Ctrl or Cmd, as in any editor. A capital may be due to Caps Lock, so Shift is asked.
 * @param {string} key
 * @param {boolean} hasShift
 */
const withControl = (key, hasShift) => ({ z: hasShift ? BUTTONS.r : BUTTONS.u, y: BUTTONS.r })[key];

/**
 * @param {HTMLElement} board
 * @param {() => void} putBack
 */
export function watchKeys(board, putBack) {
  board.addEventListener("keydown", (event) => {
    document.documentElement.toggleAttribute("data-keyboard", true); // Help then lists the keys.
    if (event.altKey || closest(event, "dialog")) return;
    const hasControl = event.ctrlKey || event.metaKey;
    const key = event.key.toLowerCase();
    const selector = hasControl ? withControl(key, event.shiftKey) : BUTTONS[key];
    const button = selector && board.querySelector(selector);
    const slot = closest(event, "[data-slot]");
    // Up and down still scroll the page until a card has the focus.
    const isStep = /^Arrow(Left|Right)/.test(event.key) || (slot && event.key.startsWith("Arrow"));
    if (event.key === "Escape") putBack();
    else if (button instanceof HTMLElement) event.repeat || button.click();
    else if (isStep && !hasControl) followArrow(board, slot ?? board, event.key);
    else return;
    event.preventDefault();
  });
}
