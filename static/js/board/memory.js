// What the server has told this page: the cards that the player has seen, and where all cards lie.
// From that it foresees what unanswered inputs will show. It only ever guesses; see docs/protocol.md.
import { cardFor, FACE_DOWN, readCovers } from "./faces.js";
import { areMarkedToGo } from "./slots.js";

const UNKNOWN = -1;
const STEPS_KEPT = 200;
const STEPS = ["remove", "draw", "recycle", "restart", "undo", "redo"];

/**
 * @typedef {import("../kept-moves.js").Input} Input
 * @typedef {import("./status.js").Packed} Packed
 * @typedef {{ left: number, waste: number[], stock: number[], discard: string, recycles?: number }} Layout
 * @typedef {{ now: Layout, past: Layout[], future: Layout[] }} History Nearest first.
 * @typedef {object} Forecast
 * @property {Record<string, string>} tops
 * @property {string[]} covered The slots whose cards show but can't be played.
 * @property {string} beneath
 * @property {number} stock
 * @property {number} waste
 */

export class Memory {
  #covers = readCovers();
  /** Card codes, by number.
   * @type {Record<number, string>} */
  #seen = {};
  /** @type {Layout | undefined} */
  #start;
  /** @type {History | undefined} */
  #history;
  #moves = 0;
  #isOpenPyramid = false;
  #stockSlot;

  /** @param {string} stockSlot `s` if the stock's top card shows. */
  constructor(stockSlot) {
    this.#stockSlot = stockSlot;
  }

  /** The pyramid's come first. */
  get seenCards() {
    return Object.values(this.#seen);
  }

  /** @param {import("./status.js").Status} status */
  hear({ layout, start, seen, moves, did, open, recycles }) {
    this.#isOpenPyramid = open ?? this.#isOpenPyramid;
    // A connection is told every seen card anew, and a restored backup may have fewer.
    if (start) [this.#start, this.#seen] = [this.#unpack(start), {}];
    Object.assign(this.#seen, seen);
    const [history, made] = [this.#history, moves - this.#moves];
    this.#moves = moves;
    if (!layout) return;
    const now = { ...this.#unpack(layout), recycles };
    let kept;
    if (made === 0 || (made === 1 && did === "hint")) kept = history;
    else if (history && made === 1 && STEPS.includes(did)) kept = stepped(history, did, now);
    // Otherwise another tab has moved, or a rewind, and what undo would show is not known.
    this.#history = { past: [], future: [], ...kept, now };
  }

  /**
   * @param {Input[]} pending
   * @param {boolean} isSure False if some of them may have been applied already.
   * @returns {Forecast | undefined}
   */
  foresee(pending, isSure) {
    let history = this.#history;
    if (!history) return undefined;
    for (const input of pending) {
      /** @type {Layout | undefined} */
      const next = history.now.left ? this.#after(history, input, isSure) : history.now;
      if (!next) isSure = false;
      else if (next !== history.now) history = stepped(history, input.do, next);
    }
    return this.#faces(history.now);
  }

  /**
   * The same layout if nothing should change, and none if there is no telling.
   * @param {History} history
   * @param {Input} input
   * @param {boolean} isSure
   */
  #after({ now, past, future }, input, isSure) {
    if (input.cards) return this.#without(now, input.do.split("+"), input.cards.split(" "));
    if (input.do === "stock")
      return turned(isSure ? now : { ...now, stock: now.stock.map(() => UNKNOWN) });
    if (!isSure) return undefined;
    const restart = this.#start && { ...this.#start };
    return { hint: now, undo: past[0], redo: future[0], restart }[input.do];
  }

  /**
   * @param {Layout} layout
   * @param {string[]} slots
   * @param {string[]} codes
   */
  #without(layout, slots, codes) {
    const { tops, covered } = this.#faces(layout);
    const areThere = slots.every((slot, n) => tops[slot] === codes[n] && !covered.includes(slot));
    if (!areThere || !areMarkedToGo(codes.map((code) => ({ card: cardFor(code) })))) return layout;
    const places = slots.filter((slot) => slot[0] === "p").map((slot) => Number(slot.slice(1)));
    return {
      ...layout,
      left: places.reduce((left, place) => left ^ (1 << place), layout.left),
      waste: slots.includes("w") ? layout.waste.slice(0, -1) : layout.waste,
      stock: layout.stock.slice(slots.includes("s") ? 1 : 0),
      discard: places.length
        ? this.#seen[Math.max(...places)]
        : (codes[slots.indexOf("w")] ?? codes[0]),
    };
  }

  /**
   * @param {Layout} layout
   * @returns {Forecast}
   */
  #faces({ left, waste, stock, discard }) {
    const face = (/** @type {number | undefined} */ number) =>
      number === undefined ? "" : (this.#seen[number] ?? FACE_DOWN);
    /** @type {Record<string, string>} */
    const tops = { w: face(waste.at(-1)), discard };
    tops[this.#stockSlot] = stock.length && this.#stockSlot !== "s" ? FACE_DOWN : face(stock[0]);
    const covered = [];
    for (const [place, covers] of this.#covers.entries()) {
      const isThere = (left >> place) & 1;
      const isFaceDown = left & covers && !this.#isOpenPyramid;
      tops[`p${place}`] = isThere ? (isFaceDown ? FACE_DOWN : face(place)) : "";
      if (isThere && left & covers && !isFaceDown) covered.push(`p${place}`);
    }
    return { tops, covered, beneath: face(waste.at(-2)), stock: stock.length, waste: waste.length };
  }

  /**
   * @param {Packed} packed
   * @returns {Layout}
   */
  #unpack([left, spare, drawn, discard]) {
    const bits = [...spare.toString(2)].reverse();
    const cards = bits.flatMap((bit, index) => (bit === "1" ? this.#covers.length + index : []));
    return { left, waste: cards.slice(0, drawn), stock: cards.slice(drawn), discard };
  }
}

/** @param {Layout} layout */
function turned(layout) {
  const { waste, stock, recycles } = layout;
  if (stock.length) return { ...layout, waste: [...waste, stock[0]], stock: stock.slice(1) };
  if (!waste.length || recycles === 0) return layout;
  return { ...layout, waste: [], stock: waste, recycles: recycles && recycles - 1 };
}

/**
 * @param {History} history
 * @param {string} how
 * @param {Layout} next
 * @returns {History}
 */
function stepped({ now, past, future }, how, next) {
  if (how === "undo") return { now: next, past: past.slice(1), future: [now, ...future] };
  const earlier = [now, ...past.slice(0, STEPS_KEPT)];
  return { now: next, past: earlier, future: how === "redo" ? future.slice(1) : [] };
}
