// The buttons that open a dialog or fill the screen, and the receipts that a page arrives with.
import { closest } from "../dom.js";

document.documentElement.toggleAttribute("data-no-full-screen", !document.fullscreenEnabled);

document.addEventListener("click", (event) => {
  const dialog = document.getElementById(closest(event, "[data-opens]")?.dataset.opens ?? "");
  if (dialog instanceof HTMLDialogElement) dialog.showModal();
  else if (closest(event, "[data-full-screen]")) toggleFullScreen();
  else if (event.target instanceof HTMLDialogElement) closeIfOutside(event.target, event);
});

// A receipt gives its place back to the game's own messages once play goes on. Keys click too.
document.addEventListener("click", (event) => {
  if (closest(event, "#board button")) document.querySelector("#board .notices")?.remove();
});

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
