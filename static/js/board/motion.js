// The movements that cards make. Only cards move: their slots stay put and keep taking input.

const EASING = "cubic-bezier(0.2, 0.7, 0.3, 1)";
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
/** @type {WeakMap<Element, Animation>} */
const latest = new WeakMap();

/**
 * Resolves when it is over, however it ended.
 * @param {Element} element
 * @param {Keyframe[]} keyframes
 * @param {KeyframeAnimationOptions} options
 */
export async function animate(element, keyframes, options) {
  if (reducedMotion.matches) return;
  const animation = element.animate(keyframes, { easing: EASING, fill: "backwards", ...options });
  latest.set(element, animation);
  await animation.finished.catch(() => {});
}

/**
 * Lets the server's card finish the movement of the foreseen one that it replaces.
 * @param {Element | undefined} old
 * @param {Element | undefined} card
 */
export function handOver(old, card) {
  const animation = old && old !== card ? latest.get(old) : undefined;
  if (!card || !(animation?.effect instanceof KeyframeEffect)) return;
  animation.effect.target = card;
  latest.set(card, animation);
}

/**
 * Brings a card from somewhere else to where it now lies.
 * @param {HTMLElement} card
 * @param {DOMRect} from
 * @param {{ delay?: number, duration?: number, turning?: boolean, to?: DOMRect }} [options]
 */
export function flyFrom(card, from, options = {}) {
  const { delay = 0, duration = 280, turning = false, to = card.getBoundingClientRect() } = options;
  const [x, y] = [centre(from).x - centre(to).x, centre(from).y - centre(to).y];
  const scale = from.height / to.height;
  const transform = `translate(${x}px, ${y}px) scale(${turning ? 0.1 : scale}, ${scale})`;
  return animate(card, [{ transform }, { transform: "none" }], { delay, duration });
}

/** @param {HTMLElement} card */
export const turnOver = (card) =>
  animate(card, [{ transform: "scaleX(0.05)" }, { transform: "none" }], { duration: 240 });

/** @param {HTMLElement} card */
export function shake(card) {
  const keyframes = [0, -7, 6, -4, 0].map((x) => ({ transform: `translateX(${x}%)` }));
  return animate(card, keyframes, { duration: 300, easing: "linear" });
}

/**
 * A picture of a card that nothing will take for the card itself.
 * @param {Element} card
 */
export function likenessOf(card) {
  const likeness = document.createElement("span");
  likeness.className = card.classList.contains("back") ? "card back" : "card";
  const face = card.querySelector("svg");
  if (face) likeness.append(face.cloneNode(true));
  return likeness;
}

/** @param {DOMRect} rect */
export const centre = (rect) => ({ x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 });
