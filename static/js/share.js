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
    if (navigator.share) return await navigator.share({ text: field.value });
    await navigator.clipboard.writeText(field.value);
    say(button.dataset.copied);
  } catch {
    field.hidden = false;
    field.focus();
    field.select();
    say(button.dataset.selected);
  }
});

// Skill and luck come after the result has been drawn, and join its text before the address.
document.addEventListener("assessed", () => {
  const field = document.getElementById("share-text");
  const line = document.getElementById("skill-line")?.textContent ?? "";
  if (field instanceof HTMLTextAreaElement && !field.defaultValue.includes(line))
    field.value = field.defaultValue = field.defaultValue.replace(/.*$/, `${line}\n$&`);
});
