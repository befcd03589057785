// For a page that shows what the next one changes: Back must not bring it as it was.
import { isReturn } from "../dom.js";

window.addEventListener("pageshow", (event) => {
  // Not reload(), which would send a POST again.
  if (isReturn(event)) location.replace(location.pathname + location.search);
});
