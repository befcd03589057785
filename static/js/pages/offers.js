// An offer is made only once, so it is asked for only where it fits and can be seen.
import { closest } from "../dom.js";

document.addEventListener("htmx:configRequest", (event) => {
  const place = closest(event, ".offer");
  if (!place || !(event instanceof CustomEvent)) return;
  const isInstallable = matchMedia("(pointer: coarse) and (display-mode: browser)").matches;
  const { next, asked } = place.dataset;
  const isLeft = next === "save" || (next === "home-screen" && isInstallable);
  const { top, bottom } = place.getBoundingClientRect();
  if (asked || !isLeft || bottom <= 0 || top > innerHeight) return event.preventDefault();
  place.dataset.asked = "true";
  if (isInstallable) event.detail.parameters.installable = 1;
});
