import { isReturn } from "../dom.js";

// The Back button brings the map as it was, without the stars that were won since.
window.addEventListener("pageshow", (event) => isReturn(event) && location.reload());
