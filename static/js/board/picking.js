// Tap one card, then the other. Mouse, touch and keyboard all end up here.
import { all } from "../dom.js";
import { oneTap } from "./effects.js";
import { areMarkedToGo, codeOf, pickAt } from "./slots.js";

/** @typedef {import("./slots.js").Pick} Pick */

export class Picking {
  #board;
  #play;
  /** @type {{ slot: HTMLElement, code: string, isLeftOver: boolean } | null} */
  #held = null;

  /**
   * @param {HTMLElement} board
   * @param {(picks: Pick[]) => void} play
   */
  constructor(board, play) {
    this.#board = board;
    this.#play = play;
  }

  /** @param {HTMLElement} slot */
  tap(slot) {
    const [held, first, pick] = [this.#held, this.#heldPick(), pickAt(slot)];
    this.#held = null;
    if (pick && areMarkedToGo([pick])) {
      this.#play([pick]);
    } else if (pick && first && first.slot !== slot) {
      // After a wrong pair the second card stays picked, as the player may have changed their mind.
      const goes = areMarkedToGo([first, pick]);
      if (!goes) this.#hold(pick, !held?.isLeftOver);
      if (goes || !held?.isLeftOver) this.#play([first, pick]);
    } else if (pick && (!first || held?.isLeftOver)) {
      const pair = oneTap?.pairFor(this.#board, pick);
      if (pair) this.#play(pair);
      else this.#hold(pick, false);
    }
    this.show();
  }

  clear() {
    this.#held = null;
    this.show();
  }

  show() {
    const picked = this.#heldPick()?.slot;
    if (!picked) this.#held = null;
    for (const slot of all(this.#board, "button[data-slot]")) {
      slot.ariaPressed = pickAt(slot) ? String(slot === picked) : null;
    }
  }

  /**
   * @param {Pick} pick
   * @param {boolean} isLeftOver Then only a partner pairs with it; any other tap starts afresh.
   */
  #hold({ slot, card }, isLeftOver) {
    this.#held = { slot, code: codeOf(card), isLeftOver };
  }

  #heldPick() {
    const pick = this.#held && pickAt(this.#held.slot);
    return pick && codeOf(pick.card) === this.#held?.code ? pick : null;
  }
}
