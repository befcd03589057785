// What every page runs.
import "./forms.js";
import "./kept-moves.js";
import "./live-region.js";
import "./masthead.js";
import "./preferences.js";
import "./share.js";
import "./trophy-news.js";

window.addEventListener("load", () => {
  // Only the offline page depends on it, and browsers refuse it in private windows.
  navigator.serviceWorker?.register("/service-worker.js").catch(() => {});
});
