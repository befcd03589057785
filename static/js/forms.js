// Keeps the hidden fields of every form current, and says when an htmx form is refused or fails.
import { all, closest, isReturn, setText } from "./dom.js";

const SHORTEST_KEY = 32;
const TOKEN = new RegExp(`(?:^|; )${document.documentElement.dataset.csrfCookie}=(\\w+)`);

// Logging in from another tab changes the token, so the one in this page's forms may be stale.
// The daily's undealt board, which everybody shares, comes with no token, key or owner.
document.addEventListener("submit", freshen, true);
document.addEventListener("change", freshen, true);

// A form that has been changed or answered, and is still on the page, may be meant again.
document.addEventListener("change", (event) => renewKey(closest(event, "form")), true);
document.addEventListener("htmx:afterRequest", (event) => {
  if (event instanceof CustomEvent && event.detail.successful) renewKey(closest(event, "form"));
});

// So may one that Back returns to, unless that would only make a twin, as with a new club.
window.addEventListener("pageshow", (event) => {
  if (!isReturn(event)) return;
  for (const form of document.forms) if (!form.hasAttribute("data-keeps-key")) renewKey(form);
});

// Saving outdates what a form was about, so a correction after Back would be refused as stale.
let isOutdated = false;
window.addEventListener("submit", (event) => {
  const form = closest(event, "form:has([name=about]):has(input:not([type=hidden]))");
  if (form && !event.defaultPrevented) isOutdated = true;
});
window.addEventListener("pageshow", ({ persisted }) => {
  // Not reload(), which would send a POST again.
  if (persisted && isOutdated) location.replace(location.pathname + location.search);
});

// In the capture phase, before those who would take the refusal for a failure.
document.addEventListener("htmx:responseError", showRefusal, true);
document.addEventListener("htmx:configRequest", (event) => {
  if (!(event instanceof CustomEvent)) return;
  event.detail.headers["Pyramide-Language"] = document.documentElement.lang;
  if (event.detail.verb !== "get") event.detail.parameters.whose ??= whose();
});

for (const type of ["beforeRequest", "responseError", "sendError", "timeout"]) {
  document.addEventListener(`htmx:${type}`, (event) => {
    if (!(event instanceof CustomEvent) || event.detail.requestConfig.verb === "get") return;
    const [notice] = all(closest(event, "form, section") ?? document, "[data-failed]");
    if (notice) setText(notice, type === "beforeRequest" ? "" : (notice.dataset.failed ?? ""));
  });
}

/** The marker of the player that the page was drawn for. */
export function whose() {
  return inputs(document, "whose").find(({ value }) => value)?.value ?? "";
}

/** @param {Event} event */
function showRefusal(event) {
  if (!(event instanceof CustomEvent && event.detail.xhr.getResponseHeader("Pyramide-Stale")))
    return;
  event.stopPropagation();
  document.getElementById("stale")?.remove();
  document.body.insertAdjacentHTML("beforeend", event.detail.xhr.responseText);
  /** @type {HTMLDialogElement} */ (document.getElementById("stale")).showModal();
}

function freshen() {
  for (const input of inputs(document, "whose")) input.value ||= whose();
  const token = document.cookie.match(TOKEN)?.[1];
  for (const input of inputs(document, "csrfmiddlewaretoken")) input.value = token ?? input.value;
  for (const input of inputs(document, "once")) {
    if (input.value.length < SHORTEST_KEY) renewKey(input.form);
  }
}

/** @param {HTMLElement | null} form */
function renewKey(form) {
  for (const input of form ? inputs(form, "once") : []) {
    const digits = crypto.getRandomValues(new Uint8Array(SHORTEST_KEY));
    input.value = Array.from(digits, (digit) => (digit % 16).toString(16)).join("");
  }
}

/**
 * @param {ParentNode} root
 * @param {string} name
 */
function inputs(root, name) {
  return /** @type {HTMLInputElement[]} */ (all(root, `input[name=${name}]`));
}
