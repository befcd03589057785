// How long the player really waited for a new card. The server gives that back, within limits.

// Nobody answers a card sooner than this, so a quicker move was made without waiting for it.
const REACTION_MS = 100;

export class Waiting {
  #since = performance.now();
  #shownAt = 0;
  #isDown = false;
  #hadOutage = false;

  cardShown() {
    this.#shownAt = performance.now();
  }

  /** Someone who picks a card before the new one has shown has not been waiting until now. */
  cardPicked() {
    if (this.#shownAt < this.#since) this.#since = performance.now();
  }

  /** @param {boolean} isDown One can think through an outage, so it spoils the wait. */
  setLineDown(isDown) {
    this.#isDown = isDown;
    this.#hadOutage ||= isDown;
  }

  /**
   * Ends the wait, since the player has made an input.
   * @param {boolean} isAnswered Whether all their earlier ones are.
   */
  end(isAnswered) {
    const now = performance.now();
    const didWait = isAnswered && !this.#hadOutage && now - this.#shownAt >= REACTION_MS;
    const ms = didWait ? Math.max(0, Math.floor(this.#shownAt - this.#since)) : 0;
    [this.#since, this.#hadOutage] = [now, this.#isDown];
    return ms;
  }
}
