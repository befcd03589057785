// A race's room. The server refills its regions, and says which board the page should have.
import { showHealth } from "../board/notices.js";
import { drawPictures } from "../board/tools.js";
import { Connection } from "../connection.js";
import { all, one, setText } from "../dom.js";

class RaceRoom extends HTMLElement {
  /** @type {Connection | undefined} */
  #connection;
  #focused = "";
  #isFetching = false;
  #isLeaving = false;

  connectedCallback() {
    this.#connection = new Connection(this, {
      beforeMessage: () => {
        this.#focused = document.activeElement?.id ?? "";
      },
      afterMessage: () => {
        this.#obeySummons();
        this.#putLeadersFirst();
        this.#keepFocus();
      },
      onHealth: (health) => showHealth(one(this, ".lounge"), health),
    });
    this.addEventListener("submit", ({ defaultPrevented, target }) => {
      const { method } = /** @type {HTMLFormElement} */ (target);
      this.#isLeaving ||= !defaultPrevented && method !== "dialog";
    });
    this.addEventListener("input", () => this.#clearReceipt());
    // The Back button may bring a page whose connection ended for good when its seat was left.
    window.addEventListener("pageshow", ({ persisted }) => {
      if (persisted && this.#isLeaving) location.reload();
    });
    this.#putLeadersFirst();
    drawPictures(one(this, ".lounge"));
  }

  disconnectedCallback() {
    this.#connection?.end();
  }

  /** Heartbeats come here too, so a board that failed to arrive is asked for again. */
  async #obeySummons() {
    const { game, go } = one(this, "#room-summons > *").dataset;
    if (go) {
      // Our own form's effect is pushed before its answer comes, and two navigations would race.
      if (!this.#isLeaving) location.replace(go);
      return;
    }
    const table = one(this, "#room-table");
    const held = table.querySelector("#board")?.getAttribute("data-socket") ?? "";
    if (held === game || this.#isFetching) return;
    if (game && document.hidden) this.#callBack();
    this.#isFetching = true;
    try {
      await htmx.ajax("get", this.dataset.board ?? "", { source: table, target: table });
      setText(one(this, "#room-notice"), "");
      this.#clearReceipt();
      all(table, "#board").at(0)?.focus();
      window.scrollTo(0, 0);
    } catch {
      // The connection's notice says why.
    } finally {
      this.#isFetching = false;
    }
  }

  /** A tab in the background says that its race is starting, until it is looked at. */
  #callBack() {
    const [title, calling] = [document.title, `🔔 ${this.dataset.calling}`];
    if (title === calling) return;
    document.title = calling;
    if (document.documentElement.hasAttribute("data-sound")) {
      import("../effects/sound.js").then(({ play }) => play("win")).catch(() => {});
    }
    document.addEventListener("visibilitychange", () => (document.title = title), { once: true });
  }

  #clearReceipt() {
    for (const receipt of all(this, "#nickname-receipt")) setText(receipt, "");
  }

  #putLeadersFirst() {
    for (const rival of all(this, "[data-rival]")) {
      if (rival.parentElement) rival.parentElement.style.order = rival.dataset.left ?? "";
    }
  }

  /** A button that is drawn anew is a new element. */
  #keepFocus() {
    if (!this.#focused || document.activeElement !== document.body) return;
    const next = document.getElementById(this.#focused) ?? one(this, "#room-heading");
    next.focus({ preventScroll: true });
  }
}

customElements.define("race-room", RaceRoom);
