// The menu opens and closes without this. It adds Escape, and closes a menu that has been left.
import { closest, one } from "./dom.js";

const menu = /** @type {HTMLDetailsElement} */ (one(document, ".masthead .menu"));

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !menu.open) return;
  menu.open = false;
  one(menu, "summary").focus();
});

document.addEventListener("focusin", (event) => {
  if (!closest(event, ".masthead")) menu.open = false;
});

// The rules are on the front page, so that link may load nothing. Nor may the Back button.
menu.addEventListener("click", (event) => {
  if (closest(event, "a")) menu.open = false;
});
