// A setting shows at once, as an attribute of the root element; htmx saves it meanwhile. Only what
// was changed here is saved, and what was changed in another tab or before Back is fetched.
import { all, closest, isReturn, one } from "./dom.js";

const FORM = "[data-preferences]";
const SAVED_MS = 2000;
const STALE = 409;
const root = document.documentElement;
const attributeOf = (/** @type {string} */ name) => `data-${name.replaceAll("_", "-")}`;

/** The names of the settings that wait to be sent, and of those that are on their way.
 * @type {Set<string>[]} */
const [unsent, sent] = [new Set(), new Set()];
let edits = 0;
let fading = 0;
let tabs = listen();

const canBuzz = "vibrate" in navigator && navigator.maxTouchPoints > 0;
document.documentElement.toggleAttribute("data-can-buzz", canBuzz);

// In the capture phase, so that it comes before htmx sends the form.
document.addEventListener(
  "change",
  (event) => {
    const input = event.target;
    if (!(input instanceof HTMLInputElement) || !closest(event, FORM)) return;
    edits += 1;
    unsent.add(input.name);
    show(input.name, input.checked && input.value);
  },
  true,
);

document.addEventListener("htmx:configRequest", (event) => {
  if (!closest(event, FORM) || !(event instanceof CustomEvent)) return;
  for (const name of unsent) sent.add(name);
  unsent.clear();
  event.detail.parameters.changed = [...sent];
  // A board has two such forms, and this may not be the one that has the field.
  for (const name of sent)
    event.detail.parameters[name] = root.getAttribute(attributeOf(name)) ?? "";
});

document.addEventListener("htmx:afterRequest", (event) => {
  const form = closest(event, FORM);
  if (!form || !(event instanceof CustomEvent)) return;
  const receipt = one(form, "[data-saved]");
  receipt.textContent = receipt.dataset[event.detail.successful ? "saved" : "failed"] ?? "";
  clearTimeout(fading);
  if (event.detail.xhr.status === STALE) {
    // A dialog says that nothing changed, so nothing may look changed.
    receipt.replaceChildren();
    sent.clear();
    catchUp();
  }
  if (!event.detail.successful) return; // It goes again with the next change, or the network.
  fading = setTimeout(() => receipt.replaceChildren(), SAVED_MS);
  sent.clear();
  tabs.postMessage("saved");
});

window.addEventListener("online", () => {
  if (sent.size) htmx.trigger(one(document, FORM), "change");
});

// New game's answer says so when it has saved the way of playing.
document.addEventListener("preferences-saved", () => {
  catchUp();
  tabs.postMessage("saved");
});

// A message to a page in the back-forward cache would evict it.
window.addEventListener("pagehide", () => tabs.close());
window.addEventListener("pageshow", (event) => {
  if (event.persisted) tabs = listen();
  if (isReturn(event)) catchUp();
});

function listen() {
  const channel = new BroadcastChannel("preferences");
  channel.addEventListener("message", catchUp);
  return channel;
}

async function catchUp() {
  const editsBefore = edits;
  const stored = await fetch("/settings/", { headers: { Accept: "application/json" } })
    .then((response) => response.json())
    .catch(() => ({}));
  if (edits !== editsBefore) return catchUp(); // The answer may be older than that edit.
  for (const [name, value] of Object.entries(stored)) {
    if (!unsent.has(name) && !sent.has(name)) show(name, value === true ? "on" : value);
  }
}

/**
 * @param {string} name
 * @param {string | false} value
 */
function show(name, value) {
  if (value) root.setAttribute(attributeOf(name), value);
  else root.removeAttribute(attributeOf(name));
  // The daily's board, with its form, waits in a template.
  const waiting = [...document.querySelectorAll("template")].map(({ content }) => content);
  for (const part of [document, ...waiting]) {
    for (const input of all(part, `.preferences [name=${name}]`)) {
      if (input instanceof HTMLInputElement)
        input.checked = input.defaultChecked = input.value === value;
    }
  }
}
