// Lays a forecast over the server's cards. Those stay as they are until its answer replaces them.
import { all, setText } from "../dom.js";
import { cardFor, FACE_DOWN } from "./faces.js";
import { slotNamed } from "./slots.js";

export class Anticipation {
  #slots;
  #waste;
  /** A frame refills a pile without its caption, which is put back. */
  #captions;

  /** @param {HTMLElement} board */
  constructor(board) {
    this.#slots = all(board, "[data-slot]");
    this.#waste = slotNamed(board, "w");
    this.#captions = new Map(
      all(board, ".pile > .caption").map((each) => [each.parentElement, each]),
    );
  }

  /**
   * @param {import("./memory.js").Forecast | undefined} forecast
   * @param {boolean} isPlaying Otherwise only its counts hold.
   */
  show(forecast, isPlaying) {
    const faces = isPlaying ? forecast : undefined;
    for (const slot of this.#slots) {
      const card = slot.querySelector("[data-card]");
      const code = card?.getAttribute("data-card") ?? "";
      const name = slot.dataset.slot ?? "";
      const expected = faces?.tops[name] ?? code;
      const wasCovered = card?.hasAttribute("data-covered") ?? false;
      const isCovered = faces?.covered.includes(name) ?? wasCovered;
      const differs = expected !== code || isCovered !== wasCovered;
      card?.classList.toggle("leaving", differs);
      overlay(slot, "expected", differs ? expected : "");
      slot.classList.toggle("covered", isCovered);
    }
    overlay(this.#waste, "beneath", faces?.beneath ?? "");
    this.#waste.toggleAttribute("data-awaiting", faces?.tops.w === FACE_DOWN);
    for (const [pile, caption] of this.#captions) {
      if (!pile?.querySelector(".caption")) pile?.prepend(caption);
      const count = pile?.querySelector("b");
      if (count && forecast)
        setText(count, String(pile === this.#waste ? forecast.waste : forecast.stock));
    }
  }
}

/**
 * @param {HTMLElement} slot
 * @param {"expected" | "beneath"} kind
 * @param {string} code Empty for none.
 */
function overlay(slot, kind, code) {
  const old = slot.querySelector(`.${kind}`);
  if ((old?.getAttribute("data-next") ?? "") === code) return;
  old?.remove();
  if (!code) return;
  const card = document.importNode(cardFor(code), true);
  card.classList.add(kind);
  card.dataset.next = code;
  if (kind === "beneath") slot.prepend(card);
  else slot.append(card);
}
