// A win: the cards open into a sun around the prize, turn, and scatter as the prize takes its place
// in the result. Each piece is drawn once, and only transforms move it.
import { cardFor } from "../board/faces.js";
import { animate, centre, likenessOf } from "../board/motion.js";
import { slotNamed } from "../board/slots.js";
import { all, one } from "../dom.js";

const RAYS = 28;
const [STAGGER_MS, OPEN_MS, SCATTER_MS, RESULT_MS, LANDING_MS] = [14, 750, 1550, 2000, 450];
const BUZZ_MS = [20, 70, 20, 70, 50];
const PRIZE = "#panel :is(.medal, .stars, .emblem)";

// Here, so that no page carries them, and they can't arrive later than the code.
const STAGE = `position: fixed; inset: 0; z-index: 9; display: grid; grid-template: 100% / 100%;
  place-items: center; overflow: clip`;
const BEHIND = "z-index: -1; pointer-events: none";
const SUN = `aspect-ratio: 1; background: radial-gradient(closest-side, var(--sun) 45%, transparent 0),
  repeating-conic-gradient(var(--sun) 0 7.5deg, transparent 0 15deg); border-radius: 50%;
  -webkit-mask: radial-gradient(closest-side, #000 55%, transparent)`;
const WREATH = `--card-width: min(10vw, 6.5vh, 2.75rem); display: grid; place-content: start center;
  height: 0`;

/**
 * Shows the result as the last cards leave, or at a tap or a key.
 * @param {HTMLElement} board
 * @param {string[]} seen
 */
export async function flyCards(board, seen) {
  const holdsResult = board.hasAttribute("data-celebrating");
  const stage = document.body.appendChild(
    piece("celebration", holdsResult ? STAGE : `${STAGE}; ${BEHIND}`),
  );
  setTimeout(() => stage.remove(), RESULT_MS + LANDING_MS);
  const bounds = stage.getBoundingClientRect();
  const radius = Math.min(bounds.width * 0.47, bounds.height * 0.4);
  const width = radius * 0.35;
  const source = onto(slotNamed(board, "discard").getBoundingClientRect(), bounds, width);
  const reach = Math.hypot(bounds.width, bounds.height) / 2 + width;
  stage.style.setProperty("--card-width", `${width}px`);

  raiseSun(lay(stage, piece("", SUN), Math.min(10, bounds.height / width)));
  const cards = inOrder(seen.slice(0, RAYS));
  for (const [index, code] of cards.entries()) {
    const card = lay(stage, likenessOf(cardFor(code)));
    fly(card, source, index / cards.length, radius * 0.75, reach);
  }
  if (!holdsResult) return;
  const prize = present(board, stage);
  const fading = all(board, ".spread, .actions, .tally, .clues, .count").map((part) =>
    part.animate({ opacity: 0 }, { delay: 200, duration: 400, fill: "forwards" }),
  );
  if (document.documentElement.dataset.buzz && navigator.userActivation?.hasBeenActive)
    navigator.vibrate?.(BUZZ_MS);
  await untilOverOrSkipped(stage);

  for (const fade of fading) fade.cancel();
  stage.style.pointerEvents = "none";
  board.removeAttribute("data-celebrating");
  showStill(board, seen);
  if (prize?.isConnected) land(prize, board, bounds);
}

/**
 * What stays, and all that reduced motion gets: the top of the pyramid, beside the prize.
 * @param {HTMLElement} board
 * @param {string[]} seen
 */
export function showStill(board, seen) {
  const prize = board.querySelector(PRIZE);
  if (!prize) return;
  const wreath = piece("wreath", WREATH);
  const show = () => board.querySelector(".result")?.prepend(wreath);
  show();
  for (const [index, code] of seen.slice(0, 4).entries()) {
    const card = lay(wreath, likenessOf(cardFor(code)));
    const [side, outer] = [index < 2 ? -1 : 1, index % 3 ? 0 : 1];
    const gap = Math.min(prize.getBoundingClientRect().width, wreath.offsetWidth * 0.45);
    const out = gap / card.offsetWidth / 2 + 0.75 + outer * 0.6;
    const turn = side * (8 + outer * 16);
    card.style.transform = `translate(${side * out * 100}%, ${8 + outer * 12}%) rotate(${turn}deg)`;
  }
  // A push may draw the result anew.
  new MutationObserver(show).observe(one(board, "#panel"), { childList: true });
}

/**
 * @param {HTMLElement} card
 * @param {string} source
 * @param {number} share How far round the sun it goes. The top card leads.
 * @param {number} radius
 * @param {number} reach Beyond the window's corners.
 */
function fly(card, source, share, radius, reach) {
  const at = (/** @type {number} */ turn, /** @type {number} */ out) =>
    `translate(0, 0) scale(1) rotate(${share * 360 + turn}deg) translateY(${-out}px)`;
  const delay = (1 - share) * RAYS * STAGGER_MS;
  const duration = RESULT_MS + delay / 2 - delay;
  const scatters = SCATTER_MS + delay / 2 - delay;
  const turned = (/** @type {number} */ ms) => (ms + delay) * 0.04;
  const keyframes = [
    { transform: `${source} rotate(0) translateY(0)`, easing: "cubic-bezier(0.3, 0, 0.3, 0.96)" },
    { transform: at(turned(OPEN_MS), radius), offset: OPEN_MS / duration },
    {
      transform: at(turned(scatters), radius),
      offset: scatters / duration,
      easing: "cubic-bezier(0.5, 0, 0.9, 0.6)",
    },
    { transform: at(turned(duration) + 45, reach) },
  ];
  animate(card, keyframes, { delay, duration, easing: "linear", fill: "both" });
}

/** @param {HTMLElement} sun */
function raiseSun(sun) {
  const keyframes = [
    { transform: "rotate(0) scale(0)", easing: "ease-out" },
    { transform: "rotate(-10deg) scale(1)", offset: 0.35 },
    { transform: "rotate(-25deg) scale(1)", offset: SCATTER_MS / RESULT_MS, easing: "ease-in" },
    { transform: "rotate(-40deg) scale(0)" },
  ];
  animate(sun, keyframes, { duration: RESULT_MS, easing: "linear", fill: "both" });
}

/**
 * A likeness of the result's medal, stars or emblem.
 * @param {HTMLElement} board
 * @param {HTMLElement} stage
 */
function present(board, stage) {
  const prize = board.querySelector(PRIZE)?.cloneNode(true);
  if (!(prize instanceof HTMLElement || prize instanceof SVGElement)) return undefined;
  const keyframes = [{ transform: "rotate(-50deg) scale(0)" }, { transform: "rotate(0) scale(1)" }];
  const easing = "cubic-bezier(0.3, 1.5, 0.6, 1)";
  animate(lay(stage, prize, 2.4), keyframes, { delay: 550, duration: 550, easing });
  return prize;
}

/**
 * @param {Element} likeness
 * @param {HTMLElement} board
 * @param {DOMRect} stage
 */
function land(likeness, board, stage) {
  const prize = board.querySelector(PRIZE);
  if (!prize) return;
  const transform = onto(
    prize.getBoundingClientRect(),
    stage,
    likeness.getBoundingClientRect().width,
  );
  animate(likeness, [{ transform }], { duration: LANDING_MS, fill: "forwards" });
  animate(prize, [{ opacity: 0 }, { opacity: 0 }], { duration: LANDING_MS - 50 });
  animate(one(board, "#panel"), [{ opacity: 0 }, { opacity: 1 }], { duration: LANDING_MS });
}

/**
 * The stage takes the whole of a tap, so nothing under it is pressed.
 * @param {HTMLElement} stage
 */
async function untilOverOrSkipped(stage) {
  const listening = new AbortController();
  await new Promise((resolve) => {
    const skip = () => resolve(stage.remove());
    /** @param {KeyboardEvent} event */
    function onKey(event) {
      event.stopPropagation();
      if (["Enter", " "].includes(event.key)) event.preventDefault();
      if (!event.repeat) skip(); // The key that won may still be down.
    }
    stage.addEventListener("click", skip);
    window.addEventListener("keydown", onKey, { capture: true, signal: listening.signal });
    setTimeout(resolve, RESULT_MS);
  });
  listening.abort();
}

/**
 * By suit and value, as a new pack lies.
 * @param {string[]} codes
 */
function inOrder(codes) {
  const key = (/** @type {string} */ code) =>
    "SHCD".indexOf(code[1]) * 13 + Number(cardFor(code).dataset.value);
  return [...codes].sort((a, b) => key(a) - key(b));
}

/**
 * The transform that lays a piece from the middle of the stage onto a place.
 * @param {DOMRect} place
 * @param {DOMRect} stage
 * @param {number} width The piece's own.
 */
function onto(place, stage, width) {
  const [to, from] = [centre(place), centre(stage)];
  return `translate(${to.x - from.x}px, ${to.y - from.y}px) scale(${place.width / width})`;
}

/**
 * @param {string} className
 * @param {string} style
 */
function piece(className, style) {
  const element = Object.assign(document.createElement("div"), { className, ariaHidden: "true" });
  element.style.cssText = style;
  return element;
}

/**
 * Puts an element in the middle, over those before it.
 * @template {HTMLElement | SVGElement} Piece
 * @param {HTMLElement} host
 * @param {Piece} element
 * @param {number} width In cards.
 */
function lay(host, element, width = 1) {
  element.style.cssText += `position: relative; grid-area: 1 / 1; margin: 0; height: auto;
    width: calc(var(--card-width) * ${width})`;
  return host.appendChild(element);
}
