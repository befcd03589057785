// The masthead's streak follows the daily's result, which arrives without a new page.
import { one, setText } from "./dom.js";

document.addEventListener("htmx:oobAfterSwap", ({ target }) => {
  const days = /** @type {Element} */ (target)
    .querySelector("[data-streak]")
    ?.getAttribute("data-streak");
  if (!days) return;
  const link = one(document, ".days-in-a-row");
  link.hidden = days === "0";
  setText(one(link, "b"), days);
});
