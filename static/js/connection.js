// Keeps one htmx websocket alive. The extension swaps in what arrives, but it has no heartbeat,
// reconnects only after some kinds of close, and backs off for up to a minute.

const HEARTBEAT_MS = 3000;
const SLOW_MS = 2500;
const DEAD_MS = 6000;
const LONGEST_RETRY_MS = 4500;
const NEW_IDENTITY = 4401;
const GONE = 4404;
const OVER_LIMIT = 4429;
const RESTORING = 4502;
const CHECK_PATH = "/ws/check/";

/**
 * @typedef {"connecting" | "live" | "struggling" | "refused" | "restoring" | "gone"} Health
 * @typedef {object} Listener
 * @property {() => Record<string, string>} [query] Asked anew for each attempt.
 * @property {() => void} [beforeMessage]
 * @property {(isFirst: boolean) => void} afterMessage
 * @property {(health: Health) => void} onHealth
 */

export class Connection {
  #host;
  #listener;
  #ended = new AbortController();
  /** @type {HTMLElement | undefined} */
  #link;
  /** @type {{ send(text: string): void } | undefined} */
  #socket;
  /** @type {Health} */
  #health = "connecting";
  #hasHeard = false;
  #hasOpened = false;
  #heardAt = 0;
  #failures = 0;
  #retryAt = 0;
  /** When we began waiting for an answer, through any reconnects. */
  #waitingSince = Infinity;

  /**
   * @param {HTMLElement} host Its `data-socket` is the address, read anew for each attempt.
   *   Its `data-patience-ms`, if any, is how long the first message may take.
   * @param {Listener} listener
   */
  constructor(host, listener) {
    this.#host = host;
    this.#listener = listener;
    const { signal } = this.#ended;
    const timer = setInterval(() => this.#tick(), 200);
    signal.addEventListener("abort", () => clearInterval(timer));
    document.addEventListener("visibilitychange", () => this.#wake(), { signal });
    window.addEventListener("online", () => this.reopen(), { signal });
    window.addEventListener("offline", () => this.#report("struggling"), { signal });
    window.addEventListener("pageshow", (event) => event.persisted && this.reopen(), { signal });
    // An open socket would keep the page out of the browser's back-and-forward cache.
    window.addEventListener("pagehide", () => this.#drop(), { signal });
    // Not from within htmx's own swap, which is how a host often arrives.
    queueMicrotask(() => signal.aborted || this.reopen());
  }

  /**
   * Drops the text if there is no socket; whoever needs it to arrive sends it again.
   * @param {string} text
   */
  send(text) {
    if (!this.#socket || !this.#hasHeard) return;
    const now = performance.now();
    this.#waitingSince = Math.min(this.#waitingSince, now);
    this.#retryAt = Math.min(this.#retryAt, now + DEAD_MS);
    this.#socket.send(text);
  }

  /**
   * Sends what expects no answer, and may be lost.
   * @param {string} text
   */
  reply(text) {
    this.#socket?.send(text);
  }

  reopen() {
    this.#drop();
    const now = performance.now();
    this.#waitingSince = Math.min(this.#waitingSince, now);
    this.#retryAt = now + LONGEST_RETRY_MS;
    // So long that the extension's own reconnect never comes.
    htmx.config.wsReconnectDelay = () => 2 ** 31 - 1;
    htmx.createWebSocket = createSocket;
    const link = document.createElement("div");
    link.hidden = true;
    link.setAttribute("hx-ext", "ws");
    link.setAttribute("ws-connect", this.#address());
    this.#on(link, "htmx:wsOpen", ({ socketWrapper }) => {
      this.#socket = socketWrapper;
      this.#hasOpened = true;
      this.#retryAt = performance.now() + Number(this.#host.dataset.patienceMs ?? DEAD_MS);
    });
    this.#on(link, "htmx:wsBeforeMessage", () => this.#listener.beforeMessage?.());
    this.#on(link, "htmx:wsAfterMessage", () => this.#heard());
    this.#on(link, "htmx:wsClose", ({ event }) => this.#closed(event.code));
    this.#link = link;
    this.#host.append(link);
    htmx.process(link);
  }

  end() {
    this.#ended.abort();
    this.#drop();
  }

  #address() {
    const url = new URL(this.#host.dataset.socket ?? "", location.href);
    const query = { lang: document.documentElement.lang, ...this.#listener.query?.() };
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    return url.pathname + url.search;
  }

  /**
   * @param {HTMLElement} link
   * @param {string} name
   * @param {(detail: any) => void} handle
   */
  #on(link, name, handle) {
    link.addEventListener(name, (event) => {
      if (link === this.#link && event instanceof CustomEvent) handle(event.detail);
    });
  }

  #heard() {
    const isFirst = !this.#hasHeard;
    this.#hasHeard = true;
    this.#heardAt = performance.now();
    this.#waitingSince = this.#retryAt = Infinity;
    this.#failures = 0;
    this.#report("live");
    this.#listener.afterMessage(isFirst);
  }

  /** @param {number} code */
  #closed(code) {
    this.#drop();
    if (code === GONE) {
      this.end();
      this.#report("gone");
      return;
    }
    const now = performance.now();
    if (code === OVER_LIMIT) {
      this.#report("refused");
      this.#retryAt = now + LONGEST_RETRY_MS;
      return;
    }
    if (code === RESTORING) this.#report("restoring");
    if (!this.#hasOpened && !this.#failures && navigator.onLine) askWhatIsWrong();
    // Random, so that a restarted server doesn't get everybody back in the same instant.
    const backOff = Math.random() * Math.min(LONGEST_RETRY_MS, 1000 * 2 ** this.#failures++);
    // A log-in's new cookie may still be on its way to this browser.
    const delay = code === NEW_IDENTITY ? 1000 : backOff;
    this.#waitingSince = Math.min(this.#waitingSince, now);
    this.#retryAt = Math.min(this.#retryAt, now + delay);
  }

  #drop() {
    const link = this.#link;
    this.#link = this.#socket = undefined;
    this.#hasHeard = false;
    if (this.#health === "live") this.#report("connecting");
    if (!link) return;
    htmx.trigger(link, "htmx:beforeCleanupElement"); // The extension's cue to close the socket.
    link.remove();
  }

  #tick() {
    const now = performance.now();
    const isExplained = this.#health === "refused" || this.#health === "restoring";
    if (now - this.#waitingSince > SLOW_MS && !isExplained) this.#report("struggling");
    const isQuiet = this.#waitingSince === Infinity && now - this.#heardAt > HEARTBEAT_MS;
    if (now >= this.#retryAt) this.reopen();
    else if (isQuiet && !document.hidden) this.send("ping");
  }

  /** After a sleep the socket may look open and be dead, so give it little time to answer. */
  #wake() {
    if (document.hidden) return;
    this.send("ping");
    this.#retryAt = Math.min(this.#retryAt, performance.now() + SLOW_MS);
  }

  /** @param {Health} health */
  #report(health) {
    if (health === this.#health) return;
    this.#health = health;
    this.#listener.onHealth(health);
  }
}

/**
 * A close follows every error. The extension would also log one for a socket that we dropped.
 * @param {string} address
 */
function createSocket(address) {
  const socket = new WebSocket(address);
  socket.addEventListener("error", (event) => event.stopImmediatePropagation());
  return socket;
}

/** The site knows if a socket failed because of its proxy, and has a page that says so. */
async function askWhatIsWrong() {
  const answer = await fetch(CHECK_PATH, { method: "HEAD" }).catch(() => undefined);
  if (answer && !answer.ok && answer.headers.has("Pyramide-Mistake")) location.assign(CHECK_PATH);
}
