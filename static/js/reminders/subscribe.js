// Offers a push in place of the calendar entry, where the browser can take one.
import { all, one, setText } from "../dom.js";

const PATIENCE_MS = 20_000;
const page = one(document, "[data-reminder]");
const form = /** @type {HTMLFormElement} */ (one(page, "[data-key]"));
const hour = /** @type {HTMLSelectElement} */ (one(page, "select"));
const button = one(form, "button");
const error = one(page, ".error");
const key = form.dataset.key ?? "";
const hasPush = "PushManager" in window && "Notification" in window && "serviceWorker" in navigator;

showWays();
button.addEventListener("click", async () => {
  if (button.getAttribute("aria-busy") === "true") return;
  button.setAttribute("aria-busy", "true");
  setText(error, "");
  try {
    if ((await Notification.requestPermission()) === "granted") save(await inTime(subscribe()));
    else setText(error, error.dataset.refused ?? "");
  } catch {
    setText(error, error.dataset.broken ?? "");
  }
  button.removeAttribute("aria-busy");
  showWays();
});

function showWays() {
  const isBlocked = hasPush && Notification.permission === "denied";
  const canPush = key !== "" && hasPush && !isBlocked;
  const shown = {
    "with-push": canPush,
    "without-push": !canPush,
    "if-blocked": isBlocked,
    "if-iphone": !hasPush && "standalone" in navigator,
  };
  for (const [name, isShown] of Object.entries(shown))
    for (const element of all(page, `[data-${name}]`)) element.hidden = !isShown;
}

async function subscribe() {
  const { pushManager } = await navigator.serviceWorker.ready;
  const bytes = atob(key.replaceAll("-", "+").replaceAll("_", "/"));
  const applicationServerKey = Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
  const old = await pushManager.getSubscription();
  // While the reminder isn't here, an old subscription may be dead, or made for another key.
  if (page.dataset.reminder !== "here") await old?.unsubscribe();
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
}

/** @param {PushSubscription} subscription */
function save(subscription) {
  const { endpoint = "", keys } = subscription.toJSON();
  for (const [name, value] of Object.entries({ hour: hour.value, endpoint, ...keys }))
    form.querySelector(`[name=${name}]`)?.setAttribute("value", value);
  form.requestSubmit();
}

/**
 * A browser that can't reach its push service may never answer.
 * @template T
 * @param {Promise<T>} work
 * @returns {Promise<T>}
 */
function inTime(work) {
  return Promise.race([work, new Promise((_, reject) => setTimeout(reject, PATIENCE_MS))]);
}
