// What every page runs.
import "./forms.js";
import "./kept-moves.js";
import "./live-region.js";
import "./masthead.js";
import "./preferences.js";
import "./share.js";
import "./trophy-news.js";

// Installing it any sooner would compete with the deal.
const WORKER_DELAY_MS = 1500;

// For the offline page and the reminder. Browsers refuse it in private windows.
const register = () => navigator.serviceWorker?.register("/service-worker.js").catch(() => {});
window.addEventListener("load", () => setTimeout(register, WORKER_DELAY_MS));
