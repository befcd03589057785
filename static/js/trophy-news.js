// News is handed out only once, so it is asked for only while its line can be seen.
import { closest } from "./dom.js";

document.addEventListener("htmx:beforeRequest", (event) => {
  const slot = closest(event, ".trophy-news");
  if (!slot) return;
  const { top, bottom } = slot.getBoundingClientRect();
  if (slot.dataset.asked || bottom <= 0 || top > innerHeight) event.preventDefault();
  else slot.dataset.asked = "true";
});
