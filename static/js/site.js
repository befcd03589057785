// What every page runs.
import "./count-down.js";
import "./live-region.js";
import "./preferences.js";
import "./share.js";

// Logging in from another tab changes the token, so the one in this page's forms may be stale.
// The daily's undealt board, which everybody shares, comes with none at all.
document.addEventListener("submit", freshenToken, true);
document.addEventListener("change", freshenToken, true);

function freshenToken() {
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  for (const input of document.querySelectorAll("input[name=csrfmiddlewaretoken]")) {
    if (token && input instanceof HTMLInputElement) input.value = token;
  }
}

window.addEventListener("load", () => {
  // Only the offline page depends on it, and browsers refuse it in private windows.
  navigator.serviceWorker?.register("/service-worker.js").catch(() => {});
});
