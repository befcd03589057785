// One card being dragged. It holds on to the slot, which outlasts any swap of its contents.
import { all } from "../dom.js";
import { centre, flyFrom, likenessOf } from "./motion.js";
import { areMarkedToGo, codeOf, openPicks, pickAt, slotNamed } from "./slots.js";

/** @typedef {import("./slots.js").Pick} Pick */

// How far from a slot's centre a drop still counts, in widths and heights of the card.
const PARTNER_REACH = 0.95;
const OTHER_REACH = 0.6;

export class Drag {
  #board;
  #pick;
  #home;
  #ghost;
  /** @type {Pick | undefined} */
  #target;

  /**
   * @param {HTMLElement} board
   * @param {Pick} pick
   */
  constructor(board, pick) {
    this.#board = board;
    this.#pick = pick;
    this.#home = pick.slot.getBoundingClientRect();
    this.#ghost = likenessOf(pick.card);
    this.#ghost.classList.add("ghost");
    this.#ghost.style.setProperty("--card-width", `${this.#home.width}px`);
    board.append(this.#ghost);
    pick.slot.toggleAttribute("data-lifted", true);
  }

  /**
   * @param {number} x From where the drag began.
   * @param {number} y
   */
  moveBy(x, y) {
    this.#ghost.style.transform = `translate(${this.#home.x + x}px, ${this.#home.y + y}px)`;
    this.#target = this.#findTarget();
    this.#markTarget(this.#target?.slot);
  }

  /** True for a drag so short that it was a tap by an unsteady hand. */
  get isStillHome() {
    return !this.#target && this.#distanceTo(this.#pick.slot) < 0.35;
  }

  /** @returns {{ picks: Pick[], from: DOMRect }} The cards to play, if it landed anywhere. */
  drop() {
    const from = this.#ghost.getBoundingClientRect();
    const own = pickAt(this.#pick.slot);
    /** @type {Pick[]} */
    let picks = [];
    if (own && codeOf(own.card) === codeOf(this.#pick.card)) {
      const target = this.#findTarget();
      const onDiscard = this.#distanceTo(slotNamed(this.#board, "discard")) < 1.5;
      if (onDiscard && areMarkedToGo([own])) picks = [own];
      else if (target) picks = [own, target];
    }
    this.#ghost.remove();
    this.#markTarget(undefined);
    this.#pick.slot.toggleAttribute("data-lifted", false);
    if (own && !(picks.length && areMarkedToGo(picks))) flyFrom(own.card, from, { duration: 200 });
    return { picks, from };
  }

  #findTarget() {
    const near = openPicks(this.#board)
      .filter(({ slot }) => slot !== this.#pick.slot)
      .map((pick) => ({ pick, distance: this.#distanceTo(pick.slot) }))
      .sort((one, other) => one.distance - other.distance);
    // A neighbour is always within a partner's reach, so the card must have left its own place.
    const reach = Math.min(PARTNER_REACH, this.#distanceTo(this.#pick.slot) * 1.5);
    const partner = near.find(
      (each) => each.distance < reach && areMarkedToGo([this.#pick, each.pick]),
    );
    return (partner ?? near.find((each) => each.distance < Math.min(reach, OTHER_REACH)))?.pick;
  }

  /** @param {HTMLElement} slot */
  #distanceTo(slot) {
    const [own, other] = [this.#ghost.getBoundingClientRect(), slot.getBoundingClientRect()];
    const across = Math.abs(centre(own).x - centre(other).x) / ((own.width + other.width) / 2);
    const down = Math.abs(centre(own).y - centre(other).y) / ((own.height + other.height) / 2);
    return Math.max(across, down);
  }

  /** @param {HTMLElement | undefined} target */
  #markTarget(target) {
    for (const slot of all(this.#board, "[data-slot]")) {
      slot.toggleAttribute("data-target", slot === target);
    }
  }
}
