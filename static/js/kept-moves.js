// Unanswered inputs in localStorage, which outlives the tab. Each page's have a key of their own,
// since tabs have no lock to share one under. A browser may refuse to store, and the game goes on.

const PREFIX = "outbox:";
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;
const MOST_BATCHES = 20;
const MOST_INPUTS = 500;

/**
 * @typedef {{ do: string, cards?: string, waited?: number, warn?: boolean }} Wish
 * @typedef {Wish & { n: number }} Input
 * @typedef {object} Batch One page's inputs.
 * @property {string} page
 * @property {number} acked
 * @property {Input[]} pending
 * @property {number} at When the first of them was made.
 * @property {string} [game] Its socket.
 * @property {number} [since] The mark of the board that they were made on.
 * @property {string} [after] The pages whose unanswered inputs that board showed.
 */

/** @returns {Batch[]} Oldest first. */
export function keptBatches() {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX))
      .map((key) => JSON.parse(localStorage[key]))
      .sort((one, other) => one.at - other.at);
  } catch {
    return [];
  }
}

/**
 * Returns false if its inputs last only as long as the page.
 * @param {Batch} batch
 */
export function keep(batch) {
  const [key, pending] = [PREFIX + batch.page, batch.pending.slice(0, MOST_INPUTS)];
  try {
    if (pending.length) localStorage.setItem(key, JSON.stringify({ ...batch, pending }));
    else localStorage.removeItem(key);
    return pending.length === batch.pending.length;
  } catch {
    return !pending.length;
  }
}

const hasDeletedData = document.querySelector(".notices .data-deleted");
for (const [newer, batch] of keptBatches().reverse().entries()) {
  const hasExpired = Math.abs(Date.now() - batch.at) > KEPT_MS;
  if (hasDeletedData || hasExpired || newer >= MOST_BATCHES) keep({ ...batch, pending: [] });
}
