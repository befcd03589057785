// Fetches ../effects/ only when it is wanted. Play goes on without what fails to arrive.
import { closest } from "../dom.js";
import { reducedMotion } from "./motion.js";

const PATIENCE_MS = 300;
const chosen = document.documentElement.dataset;
const ignore = () => undefined;

/** @type {typeof import("../effects/sound.js") | undefined} */
let sound;
/** @type {typeof import("../effects/one-tap.js") | undefined} */
export let oneTap;

async function fetchChosen() {
  if (chosen.oneTap) oneTap = await import("../effects/one-tap.js").catch(ignore);
  if (chosen.sound) sound = await import("../effects/sound.js").catch(ignore);
}

fetchChosen();
new MutationObserver(fetchChosen).observe(document.documentElement, { attributes: true });
document.addEventListener("change", (event) => {
  if (closest(event, "[name=sound]")) fetchChosen().then(() => signal("deal"));
});

export const fetchCelebration = () => import("../effects/celebration.js").catch(ignore);

/** @param {string} name */
export function signal(name) {
  if (navigator.userActivation?.hasBeenActive === false) return;
  if (chosen.sound) sound?.play(name);
  if (chosen.buzz && name === "remove") navigator.vibrate?.(12);
}

/**
 * @param {HTMLElement} board
 * @param {string[]} seen
 */
export async function celebrate(board, seen) {
  signal("win");
  if (reducedMotion.matches) return (await fetchCelebration())?.showStill(board, seen);
  // A race goes on, so there the cards fly behind its standings.
  board.toggleAttribute("data-celebrating", !board.closest("race-room"));
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  try {
    await (await Promise.race([fetchCelebration(), late]))?.flyCards(board, seen);
  } finally {
    board.removeAttribute("data-celebrating");
  }
}
