// Keeps cards that are typed but not sent, and their rules, through a change of language or a reload.
import { closest, one } from "../dom.js";

const KEY = "typed-deal";
const field = /** @type {HTMLTextAreaElement} */ (one(document, "#deal"));
const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);
const rules = /** @type {RadioNodeList} */ (field.form?.elements.namedItem("rules"));
let changesLanguage = false;

document.addEventListener("submit", (event) => {
  changesLanguage = closest(event, 'form[action="/language/"]') !== null;
});

window.addEventListener("pagehide", () => {
  withStorage((storage) =>
    storage.setItem(KEY, JSON.stringify([field.value, changesLanguage, rules.value])),
  );
});

// By now htmx listens, and the browser has put back what it remembers after Back.
window.addEventListener("pageshow", () => {
  withStorage((storage) => {
    const [text, changedLanguage, chosen] = JSON.parse(storage.getItem(KEY) ?? "[]");
    storage.removeItem(KEY);
    if (!changedLanguage && arrival?.type !== "reload") return;
    if (text) field.value = text;
    if (chosen) rules.value = chosen;
  });
  if (field.value !== field.defaultValue) field.dispatchEvent(new Event("input"));
});

// The picture says whether the corrected text is still at fault.
field.addEventListener("input", () => field.removeAttribute("aria-invalid"));

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // A browser that refuses cookies refuses this too.
  }
}
