// Steps through a review. A tap counts from the step last asked for, which may still be on its way.
import { closest, moveTo, one, setText } from "../dom.js";

const PLAYBACK_MS = 750;
const PATIENCE_MS = 15_000;

/** @type {{ step: number, plays: boolean } | null} */
let wanted = null;
let timer = 0;
let requests = 0;
let hasStepped = false;
/** Replacing a control while it is pressed would lose the click or the drag. */
let released = Promise.resolve();

const review = () => one(document, "#review");
const scrubber = () => /** @type {HTMLInputElement} */ (one(document, "#scrubber"));
const latest = () => wanted?.step ?? Number(review().dataset.step);

document.addEventListener("click", (event) => {
  const button = closest(event, "#review :is([data-by], [data-to])");
  if (!button) return;
  const { by, to, plays } = button.dataset;
  goTo(to ? Number(to) : latest() + Number(by), plays !== undefined);
});

document.addEventListener("input", (event) => {
  if (event.target === scrubber()) goTo(scrubber().valueAsNumber, false);
});

document.addEventListener("pointerdown", (event) => {
  if (event.button || !closest(event, "#review :is(button, input, a)")) return;
  released = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"])
      document.addEventListener(end, () => setTimeout(resolve), { once: true });
  });
});

// The coach may know a better moment to open on. Whoever has moved on stays where they are.
// A step that is on its way may lack the marks, so it is asked for again.
document.addEventListener("assessed", () => {
  if (!hasStepped) show(location.href);
  else if (wanted) wanted = { ...wanted };
  else if (!review().hasAttribute("data-playing")) goTo(latest(), false);
});

playOn();

/**
 * @param {number} step
 * @param {boolean} plays
 */
async function goTo(step, plays) {
  clearTimeout(timer);
  hasStepped = true;
  const isFetching = wanted !== null;
  wanted = { step: Math.max(0, Math.min(step, Number(scrubber().max))), plays };
  if (isFetching) return;
  for (let shown = null; shown !== wanted; scrubber().valueAsNumber = wanted.step) {
    shown = wanted;
    await show(`${location.pathname}?step=${shown.step}${shown.plays ? "&play" : ""}`);
  }
  wanted = null;
  playOn();
  moveTo(`${location.pathname}?step=${latest()}`);
}

/** @param {string} address */
async function show(address) {
  const asked = ++requests;
  try {
    const response = await fetch(address, {
      headers: { "HX-Request": "true" },
      cache: "no-store",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (!response.ok) return location.replace(address); // For a page that says what is wrong.
    const html = await response.text();
    await released;
    if (asked === requests) htmx.swap(review(), html, { swapStyle: "outerHTML" });
  } catch {
    const caption = one(document, "#caption");
    setText(caption, caption.dataset.offline ?? "");
  }
}

function playOn() {
  if (review().hasAttribute("data-playing"))
    timer = setTimeout(() => goTo(latest() + 1, true), PLAYBACK_MS);
}
