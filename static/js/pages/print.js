import { one } from "../dom.js";

one(document, "[data-print]").addEventListener("click", () => window.print());
