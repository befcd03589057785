// Shares a field's text by the best means that the browser has, and never claims more than it did.
import { closest, one, setText } from "./dom.js";

document.addEventListener("click", async (event) => {
  const button = closest(event, "[data-shares]");
  const field = document.getElementById(button?.dataset.shares ?? "");
  const status = button?.nextElementSibling;
  const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (!button || !isField || !(status instanceof HTMLElement)) return;
  // A result is drawn over a socket, which knows its own path but not the site's address.
  const canonical = one(document, "link[rel=canonical]");
  const { origin } = new URL(canonical.getAttribute("href") ?? "");
  const warning = /^\//m.test(field.defaultValue) ? canonical.dataset.warning : "";
  const say = (receipt = "") => setText(status, [receipt, warning].filter(Boolean).join(" "));
  field.value = field.value.replace(/^\//m, `${origin}/`);
  say();
  try {
    await navigator.share({ text: field.value });
    return say(button.dataset.shared);
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return; // They closed it.
  }
  try {
    await navigator.clipboard.writeText(field.value);
    say(button.dataset.copied);
  } catch {
    field.hidden = false;
    field.style.minHeight = `${field.scrollHeight + 4}px`;
    field.focus();
    field.select();
    say(button.dataset.selected);
  }
});
