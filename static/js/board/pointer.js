// Turns mouse, touch and pen into taps and drops.
import { closest } from "../dom.js";
import { Drag } from "./drag.js";
import { oneTap } from "./effects.js";
import { pickAt } from "./slots.js";

const WOBBLE_PX = 8;
const CLICK_ECHO_MS = 600;

/**
 * @typedef {object} Gestures
 * @property {(slot: HTMLElement) => void} tap
 * @property {(picks: import("./slots.js").Pick[], from: DOMRect) => void} drop
 */

/**
 * @param {HTMLElement} board
 * @param {Gestures} gestures
 */
export function watchPointers(board, gestures) {
  /** By pointer, since two thumbs can be down at once.
   * @type {Map<number, { slot: HTMLElement, x: number, y: number, drag?: Drag }>} */
  const presses = new Map();
  let releasedAt = -Infinity;

  board.addEventListener("pointerdown", (event) => {
    const slot = closest(event, "button[data-slot]");
    if (!slot || event.button !== 0) return;
    slot.setPointerCapture(event.pointerId);
    slot.toggleAttribute("data-pressed", slot.tabIndex === 0);
    presses.set(event.pointerId, { slot, x: event.clientX, y: event.clientY });
  });

  board.addEventListener("pointermove", (event) => {
    const press = presses.get(event.pointerId);
    if (!press) return;
    const [x, y] = [event.clientX - press.x, event.clientY - press.y];
    if (!press.drag && Math.hypot(x, y) > WOBBLE_PX) {
      const pick = pickAt(press.slot);
      if (pick) press.drag = new Drag(board, pick);
    }
    press.drag?.moveBy(x, y);
  });

  /** @param {PointerEvent} event */
  function release(event) {
    const press = presses.get(event.pointerId);
    if (!press) return;
    presses.delete(event.pointerId);
    press.slot.toggleAttribute("data-pressed", false);
    releasedAt = event.timeStamp;
    const isCancelled = event.type === "pointercancel";
    if (isCancelled) press.drag?.moveBy(0, 0);
    const isTap = press.drag?.isStillHome ?? true;
    const landed = press.drag?.drop();
    if (isCancelled || (isTap && oneTap?.isHabit(event))) return;
    if (isTap) gestures.tap(press.slot);
    else if (landed?.picks.length) gestures.drop(landed.picks, landed.from);
  }
  board.addEventListener("pointerup", release);
  board.addEventListener("pointercancel", release);

  // Enter, Space and screen readers click without a pointer.
  board.addEventListener("click", (event) => {
    const slot = closest(event, "button[data-slot]");
    const isEcho = event.detail > 0 && event.timeStamp - releasedAt < CLICK_ECHO_MS;
    if (slot && !isEcho) gestures.tap(slot);
  });

  // A finger that rests on a card is about to drag it, not asking for a menu.
  board.addEventListener("contextmenu", (event) => presses.size && event.preventDefault());
}
