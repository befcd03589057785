// The buttons that open a dialog or fill the screen, and the receipts that a page arrives with.
import { all, closest, one } from "../dom.js";
import { cardFor, FACE_DOWN } from "./faces.js";

document.documentElement.toggleAttribute("data-no-full-screen", !document.fullscreenEnabled);

document.addEventListener("click", (event) => {
  // First, so that the next dialog gives the focus back to More.
  closest(event, ".tools button:not([aria-disabled])")?.closest("dialog")?.close();
  const dialog = document.getElementById(closest(event, "[data-opens]")?.dataset.opens ?? "");
  if (dialog instanceof HTMLDialogElement) open(dialog);
  else if (closest(event, "[data-full-screen]")) toggleFullScreen();
  else if (event.target instanceof HTMLDialogElement) closeIfOutside(event.target, event);
});

// A receipt gives its place back to the game's own messages once play goes on. Keys click too.
document.addEventListener("click", (event) => {
  if (closest(event, "#board button")) document.querySelector("#board .notices")?.remove();
});

/** @param {HTMLDialogElement} dialog */
function open(dialog) {
  if (dialog.id === "more") fillSheet(dialog);
  drawPictures(dialog);
  dialog.showModal();
}

/** @param {HTMLElement} within */
export function drawPictures(within) {
  for (const picture of all(within, "[data-draw]:empty")) {
    for (const [index, rank] of [...(picture.dataset.draw ?? "")].entries())
      picture.append(cardFor(rank === "?" ? FACE_DOWN : rank + "HS"[index % 2]).cloneNode(true));
  }
}

/**
 * Borrows the buttons that the board has no room for, so that the page has each only once.
 * @param {HTMLDialogElement} sheet
 */
function fillSheet(sheet) {
  const [spare, choice] = [one(document, ".spare"), sheet.querySelector(".tools small")];
  if (!one(spare, "button").offsetWidth)
    one(sheet, ".tools > button:not([data-opens=ways])").before(spare);
  sheet.onclose = () => sheet.open || sheet.parentNode?.querySelector(".actions > *")?.after(spare);
  const chosen = all(document, "#ways label:has(:checked)").filter(
    (each) => getComputedStyle(each).display !== "none",
  );
  if (choice)
    choice.textContent = chosen
      .map((each) => one(each, "span").firstChild?.textContent)
      .join(" · ");
}

// What is ticked but not dealt is not chosen.
document.addEventListener(
  "close",
  (event) => {
    const form = closest(event, "#ways")?.querySelector("#new-way");
    if (form instanceof HTMLFormElement) form.reset();
  },
  true,
);

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

/**
 * @param {HTMLDialogElement} dialog
 * @param {MouseEvent} click
 */
function closeIfOutside(dialog, { clientX, clientY }) {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  if (clientX < left || clientX > right || clientY < top || clientY > bottom) dialog.close();
}
