// The menu opens and closes without this. It adds Escape, closes a menu that has been left,
// and lets the streak follow a result that arrives without a new page.
import { closest, one, setText } from "./dom.js";

const menu = /** @type {HTMLDetailsElement} */ (one(document, ".masthead .menu"));

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !menu.open) return;
  menu.open = false;
  one(menu, "summary").focus();
});

document.addEventListener("focusin", (event) => {
  if (!closest(event, ".masthead")) menu.open = false;
});

document.addEventListener("click", (event) => {
  if (closest(event, ".menu a")) menu.open = false; // The Back button may load nothing.
  if (!closest(event, "a[hreflang]")) return;
  event.preventDefault(); // The switch also remembers the choice.
  one(menu, "[name=language]").click();
});

document.addEventListener("htmx:wsAfterMessage", () => {
  const days = document.querySelector("[data-streak]")?.getAttribute("data-streak");
  if (!days) return;
  const link = one(document, ".days-in-a-row");
  link.hidden = false;
  setText(one(link, "b"), days);
});
