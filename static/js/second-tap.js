// The second half of a double tap must not press what the first half brought under the finger.
// So for a while after a tap, on the next page too, wherever something else comes to lie at that
// spot it is covered for a moment. Scripts such as Playwright see the cover, and wait for it.
// This imports nothing, so that it can run before the page is first painted.

const WATCH_MS = 2000;
const COVER_MS = 600;
// The spot is three cells each way, so that a neighbour that stayed put is left uncovered.
const [FINGER_CELL_PX, MOUSE_CELL_PX] = [20, 8];
const CONTROLS = "a, button, input, label, select, summary, textarea, dialog";
const SHIELD = "tap-shield";

/**
 * @typedef {{ x: number, y: number, size: number, before: unknown }} Cell
 * @type {(Cell & { latest: unknown, shield?: HTMLElement })[]}
 */
let cells = [];
let timer = 0;
const changes = new MutationObserver(look);

// In the capture phase, before the tap has had any effect.
window.addEventListener(
  "pointerup",
  ({ clientX, clientY, pointerType }) => {
    const tapped = document.elementFromPoint(clientX, clientY);
    if (tapped?.matches(SHIELD)) return;
    const third = pointerType === "mouse" ? MOUSE_CELL_PX : FINGER_CELL_PX;
    // One large cell on the cards, which keeps a move quick.
    const [size, steps] = tapped?.closest(".spread")
      ? [3 * third, [0]]
      : [third, [-third, 0, third]];
    const spot = steps
      .flatMap((across) => steps.map((down) => ({ x: clientX + across, y: clientY + down })))
      .map((point) => ({ ...point, size, before: controlOf(topmostAt(point)) }));
    watch(spot);
    try {
      // Only these keys, so that an element becomes {}, which no control on the next page equals.
      const keys = ["at", "spot", "x", "y", "size", "before"];
      sessionStorage.tap = JSON.stringify({ spot, at: Date.now() }, keys);
    } catch {
      // A browser may refuse to store it. It covers this page only, then.
    }
  },
  true,
);

// Whoever scrolls has moved on.
for (const type of ["wheel", "pointercancel"]) window.addEventListener(type, () => watch([]));
for (const type of ["scroll", "resize"]) window.addEventListener(type, look);
window.addEventListener("pageshow", ({ persisted }) => persisted && resume());
requestAnimationFrame(resume);

function resume() {
  try {
    const { spot, at } = JSON.parse(sessionStorage.tap);
    if (Math.abs(Date.now() - at) < WATCH_MS) watch(spot);
    look();
  } catch {
    // None is stored.
  }
}

/** @param {Cell[]} spot */
function watch(spot) {
  for (const { shield } of cells) shield?.remove();
  cells = spot.map((cell) => ({ ...cell, latest: cell.before }));
  changes.observe(document, {
    subtree: true,
    childList: true,
    attributeFilter: ["open", "hidden"],
  });
  clearTimeout(timer);
  timer = setTimeout(() => {
    changes.disconnect();
    cells = [];
  }, WATCH_MS);
}

function look() {
  // All are read first, since each new shield would cost another layout.
  for (const [index, topmost] of cells.map(topmostAt).entries()) {
    const [cell, control] = [cells[index], controlOf(topmost)];
    if (control === cell.latest) continue;
    cell.latest = control;
    cell.shield?.remove();
    if (control === cell.before) continue;
    // Nothing else can lie over a dialog or a full screen.
    const host = topmost?.closest("dialog, :fullscreen") ?? document.body;
    cell.shield = host?.appendChild(shieldFor(cell));
  }
}

/** @param {{ x: number, y: number }} point */
function topmostAt({ x, y }) {
  return document.elementsFromPoint(x, y).find((element) => !element.matches(SHIELD));
}

/**
 * The cards are one control. One that is drawn anew with the same name has stayed put, as a
 * review's step buttons do, unless it would send a form again.
 * @param {Element} [element]
 */
function controlOf(element) {
  const control = element?.closest(".spread") ?? element?.closest(CONTROLS);
  if (!(control instanceof HTMLElement)) return null;
  if ("form" in control && control.form) return control;
  return control.dataset.do || control.id || control.ariaLabel || control.textContent;
}

/** @param {Cell} cell */
function shieldFor({ x, y, size }) {
  const shield = document.createElement(SHIELD);
  shield.style.cssText = `display: block; position: fixed; z-index: 99; left: ${x}px; top: ${y}px;
    margin: ${-size / 2}px; padding: ${size / 2}px; touch-action: none`;
  shield.addEventListener("mousedown", (event) => event.preventDefault()); // Keeps the focus.
  setTimeout(() => shield.remove(), COVER_MS);
  return shield;
}
