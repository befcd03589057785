// These buttons put something else under the finger, which the second half of a double tap would
// press. So a shield covers the spot for a moment, on the next page too.
import { closest } from "../dom.js";

const DOUBLE_TAP_MS = 700;
const GUARDED = `#new-game button, #new-way button, [form="new-game"], [data-opens],
  [data-do="give-up"], [data-heed], [data-insist], #board:not([data-against-the-clock]) [data-do="rewind"],
  [data-action$="-computer"], [data-action="person"], [data-action="next-step"], [data-action="pass-over"],
  .journey a[href^="/journey/"]`;
const REACH_PX = 32;

// In the capture phase, since a click may take its button off the page.
document.addEventListener(
  "click",
  (event) => {
    if (!event.detail || !closest(event, GUARDED)) return;
    const tap = { x: event.clientX, y: event.clientY, at: Date.now() };
    try {
      sessionStorage.setItem("tap", JSON.stringify(tap));
    } catch {
      // A browser may refuse to store it. It covers this page only, then.
    }
    cover(tap);
    setTimeout(() => cover(tap)); // Again once the click has opened or closed its dialog.
  },
  true,
);

coverLastTap();
document.addEventListener("htmx:afterSwap", coverLastTap); // A dialog takes its shield with it.

function coverLastTap() {
  try {
    cover(JSON.parse(sessionStorage.tap));
  } catch {
    // None is stored.
  }
}

/** @param {{ x: number, y: number, at: number }} tap */
function cover({ x, y, at }) {
  const passed = Date.now() - at;
  if (passed < 0 || passed >= DOUBLE_TAP_MS) return;
  const shield = document.createElement("div");
  shield.style.cssText = `position: fixed; z-index: 99; left: ${x}px; top: ${y}px;
    margin: -${REACH_PX}px; padding: ${REACH_PX}px; touch-action: none`;
  shield.addEventListener("mousedown", (event) => event.preventDefault()); // Keeps the focus.
  (document.querySelector("dialog[open]") ?? document.body).append(shield);
  setTimeout(() => shield.remove(), DOUBLE_TAP_MS - passed);
}
