// Shares a field's link by the best means that the browser has, and never claims more than it did.
import { closest, setText } from "./dom.js";

document.addEventListener("click", async (event) => {
  const button = closest(event, "[data-shares]");
  const field = document.getElementById(button?.dataset.shares ?? "");
  const status = button?.nextElementSibling;
  if (!button || !(field instanceof HTMLInputElement) || !(status instanceof HTMLElement)) return;
  try {
    if (navigator.share) return await navigator.share({ url: field.value });
    await navigator.clipboard.writeText(field.value);
    setText(status, button.dataset.copied ?? "");
  } catch {
    field.focus();
    field.select();
    setText(status, button.dataset.selected ?? "");
  }
});
