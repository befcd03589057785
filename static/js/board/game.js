// One game on the board: gestures go to the outbox, and the server's frames come back to the page.
import { Connection } from "../connection.js";
import { closest, one } from "../dom.js";
import { whose } from "../forms.js";
import { keepAddress } from "./address.js";
import { Anticipation } from "./anticipation.js";
import { animateChanges, animateDeal, animateDiscard, takePicture } from "./changes.js";
import { Clock } from "./clock.js";
import { celebrate, fetchCelebration, signal } from "./effects.js";
import { addFaces } from "./faces.js";
import { repairFocus } from "./focus.js";
import { watchKeys } from "./keyboard.js";
import { Memory } from "./memory.js";
import { reducedMotion, shake } from "./motion.js";
import { dismissExplanation, expireRefusal, explainSlowLine, showHealth } from "./notices.js";
import { Outbox } from "./outbox.js";
import { Picking } from "./picking.js";
import { watchPointers } from "./pointer.js";
import { areMarkedToGo, codeOf, keepUnchanged, markOpenSlots, stockOf } from "./slots.js";
import { readStatus, showStatus } from "./status.js";
import { Waiting } from "./waiting.js";
import { drawAttention, markWarned, wantsWarnings, watchAnswers } from "./warning.js";

export class Game {
  #board;
  #clock;
  #picking;
  #anticipation;
  #connection;
  #memory;
  #waiting = new Waiting();
  #outbox = new Outbox((text) => this.#connection.send(text));
  #before;
  /** @type {Element | null} */
  #focused = null;
  #frame = -1;
  #pageOfSocket = "";
  /** What the server said of another page's inputs, while we reconnect under the next id.
   * @type {Element | null} */
  #note = null;

  /** @param {HTMLElement} board */
  constructor(board) {
    this.#board = board;
    this.#memory = new Memory(stockOf(board).dataset.slot ?? "");
    this.#before = takePicture(board);
    this.#clock = new Clock(one(board, "[data-clock]"));
    this.#picking = new Picking(board, (picks) => this.#remove(picks));
    this.#anticipation = new Anticipation(board);
    this.#outbox.hear(readStatus(board));
    this.#outbox.inherit(board.dataset.socket ?? "");
    this.#connection = new Connection(board, {
      query: () => {
        this.#outbox.inherit(board.dataset.socket ?? "");
        this.#pageOfSocket = this.#outbox.page;
        const build = one(document, "#blanks").dataset.build ?? "";
        return { page: this.#pageOfSocket, build, renumbers: "1" };
      },
      beforeMessage: () => this.#beforeFrame(),
      afterMessage: (isFirst) => this.#afterFrame(isFirst),
      onHealth: (health) => this.#showHealth(health),
    });
    watchPointers(board, {
      tap: (slot) => (slot.dataset.slot === "stock" ? this.#do("stock") : this.#pick(slot)),
      drop: (picks, from) => {
        this.#picking.clear();
        this.#remove(picks, from);
      },
    });
    watchKeys(board, () => this.#picking.clear());
    watchAnswers(board, (word, picks) => {
      this.#picking.clear();
      if (picks.length) this.#remove(picks, undefined, true);
      else this.#do(word, true);
    });
    board.addEventListener("click", (event) => {
      const button = closest(event, "[data-do]");
      // A dimmed button may be about to wake up, if an input is on its way.
      const isIdle = button?.ariaDisabled && !this.#outbox.pending.length;
      if (button?.dataset.do && !isIdle) this.#do(button.dataset.do);
    });
    board.addEventListener("htmx:oobBeforeSwap", keepUnchanged);
    const slowMark = one(board, ".slow-mark");
    slowMark.addEventListener("click", () => explainSlowLine(board, slowMark));
    this.#show(readStatus(board));
  }

  end() {
    for (const part of [this.#connection, this.#outbox, this.#clock]) part.end();
  }

  /** @param {HTMLElement} slot */
  #pick(slot) {
    this.#waiting.cardPicked();
    this.#picking.tap(slot);
  }

  /**
   * @param {string} word
   * @param {boolean} [insists]
   */
  #do(word, insists) {
    // The second half of a double tap would only be refused, and that would cover the first's line.
    if (word === "rewind" && this.#outbox.pending.at(-1)?.do === word) return;
    this.#picking.clear();
    const isRecycling = word === "stock" && stockOf(this.#board).hasAttribute("data-cleared");
    const before = this.#send({ do: word }, insists);
    animateDiscard(this.#board, before, animateChanges(this.#board, before, word));
    signal(isRecycling ? "recycle" : word);
  }

  /**
   * A wrong pair is sent too, since it is the server that says what is wrong with it.
   * @param {import("./slots.js").Pick[]} picks
   * @param {DOMRect} [droppedAt]
   * @param {boolean} [insists]
   */
  #remove(picks, droppedAt, insists) {
    const [names, codes] = [
      picks.map(({ slot }) => slot.dataset.slot),
      picks.map(({ card }) => codeOf(card)),
    ];
    const before = this.#send({ do: names.join("+"), cards: codes.join(" ") }, insists);
    const goes = areMarkedToGo(picks);
    signal(goes ? "remove" : "wrong");
    if (!goes) {
      for (const { card } of picks.slice(droppedAt ? 1 : 0)) shake(card);
      return;
    }
    const flights = picks.map(({ slot, card }) => ({ card, from: slot.getBoundingClientRect() }));
    if (droppedAt) flights[0].from = droppedAt;
    animateChanges(this.#board, before, "remove");
    animateDiscard(this.#board, before, flights);
  }

  /**
   * Returns the board as it was before.
   * @param {import("../kept-moves.js").Wish} wish
   * @param {boolean} [insists] The player has been warned already.
   */
  #send(wish, insists) {
    const before = takePicture(this.#board);
    dismissExplanation(this.#board);
    this.#note = null;
    const waited = this.#waiting.end(!this.#outbox.pending.length);
    const warn = !insists && wantsWarnings(this.#board);
    this.#outbox.add({ ...wish, ...(waited && { waited }), ...(warn && { warn }) });
    this.#markSlots();
    // The focus on the waste waits for the card that is being turned.
    if (wish.cards) repairFocus(this.#board, this.#focusedWithin());
    return before;
  }

  #beforeFrame() {
    this.#before = takePicture(this.#board);
    // One that a swap took away is remembered until the focus has been given a new place.
    if (this.#focused?.isConnected ?? true) this.#focused = this.#focusedWithin();
  }

  /** @param {boolean} isSnapshot */
  #afterFrame(isSnapshot) {
    const board = this.#board;
    const status = readStatus(board);
    if (status.probe) this.#connection.reply(`pong ${status.frame}`);
    const isAwaited = status.did || board.dataset.status === "dealing";
    if (status.seen && isAwaited) this.#waiting.cardShown();
    const hasSent = this.#outbox.pending.length > 0;
    const hasJustWon = status.status === "won" && board.dataset.status !== "won";
    // A snapshot may tell of an old win, to a page that Back has brought.
    const isNews = !document.hidden && (!isSnapshot || (this.#frame >= 0 && hasSent));
    const missedAFrame = status.frame !== (isSnapshot ? 0 : this.#frame + 1);
    this.#frame = status.frame;
    if (status.socket) board.dataset.socket = status.socket;
    this.#outbox.hear(status);
    if (status.socket) this.#outbox.inherit(status.socket);
    const note = isSnapshot ? this.#note : null;
    if (note) one(board, "#refusal").replaceChildren(note);
    this.#show(status);
    // The page was drawn before its game was dealt, by other rules.
    if (status.socket && status.rules !== board.dataset.rules) return location.reload();
    if (hasJustWon && isNews) celebrate(board, this.#memory.seenCards);
    if (!this.#outbox.pending.length || hasJustWon) {
      repairFocus(board, this.#focusedWithin() ?? this.#focused);
      this.#focused = null;
    }
    if (status.did === "give-up") one(board, "#panel [data-focus]").focus();
    if (status.did === "warned" || note?.matches(".warning")) drawAttention(board);
    expireRefusal(board);
    if (board.hasAttribute("data-fresh")) animateDeal(board);
    else animateDiscard(board, this.#before, animateChanges(board, this.#before, status.did));
    board.removeAttribute("data-fresh");
    // While the line is up, since a browser remembers a module that failed to load.
    if (status.did && !reducedMotion.matches) fetchCelebration();
    const changesId = this.#pageOfSocket !== this.#outbox.page;
    this.#note = changesId ? board.querySelector("#refusal > *") : null;
    if (missedAFrame || changesId) this.#connection.reopen();
    else if (isSnapshot) this.#outbox.resend();
  }

  /** @param {import("./status.js").Status} status */
  #show(status) {
    showStatus(this.#board, status);
    addFaces(this.#board);
    this.#memory.hear(status);
    this.#clock.set(status);
    keepAddress(this.#board);
    this.#markSlots();
  }

  #markSlots() {
    const { pending, hasInherited } = this.#outbox;
    const isPlaying = this.#board.dataset.status === "playing";
    this.#anticipation.show(
      this.#memory.foresee(isPlaying ? pending : [], !hasInherited),
      isPlaying,
    );
    this.#clock.awaitAnswer(pending.length > 0);
    markOpenSlots(this.#board);
    markWarned(this.#board);
    this.#picking.show();
  }

  /** @param {import("../connection.js").Health} health */
  #showHealth(health) {
    showHealth(this.#board, health);
    markWarned(this.#board);
    this.#waiting.setLineDown(health !== "live");
    if (health !== "gone") return;
    this.#outbox.forget();
    // It went with a log-out or a deletion. A page that never connected has no cookies instead.
    if (this.#frame < 0) return;
    const game = this.#board.dataset.socket?.split("/")[3];
    location.replace(`/play/closed/?from=${location.pathname}&game=${game}&was=${whose()}`);
  }

  #focusedWithin() {
    return this.#board.contains(document.activeElement) ? document.activeElement : null;
  }
}
