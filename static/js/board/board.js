// The board's element, which lives for one game.
import "./new-game.js";
import "./tools.js";
import { wasLoadedFromHistory } from "../dom.js";
import { Game } from "./game.js";

class GameBoard extends HTMLElement {
  /** @type {Game | undefined} */
  #game;

  connectedCallback() {
    // The Back button may bring a stored page, from before a new game was dealt.
    if (wasLoadedFromHistory() && this.dataset.current) this.dataset.socket = this.dataset.current;
    // Its own styles stay, so that the next board doesn't wait for them.
    const styles = this.querySelector("link");
    if (styles && !document.head.innerHTML.includes(styles.outerHTML))
      document.head.append(styles.cloneNode());
    this.#game = new Game(this);
    // So that the keys work at once. A board that this one replaces has gone by then.
    queueMicrotask(() => {
      if (document.activeElement === document.body && !location.hash)
        this.focus({ preventScroll: true });
    });
  }

  disconnectedCallback() {
    this.#game?.end();
  }
}

customElements.define("game-board", GameBoard);
