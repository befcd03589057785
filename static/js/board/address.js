// The front page deals anew once its game has ended. So a result takes the game's own address,
// where Back and a reload find it, and the next game gives the address back. A deal's link
// deals anew too, so it gives way to the game's address at once.
import { all, moveTo, one } from "../dom.js";

/** @param {HTMLElement} board */
export function keepAddress(board) {
  const home = board.dataset.current && one(document, ".brand").getAttribute("href");
  const key = location.pathname === "/play/" && board.dataset.socket?.split("/ws/game/")[1];
  const address =
    all(board, "#panel [data-address]").at(0)?.dataset.address ?? (key ? `/play/${key}` : home);
  if (!address || address === location.pathname) return;
  moveTo(address);
  const canonical = /** @type {HTMLLinkElement} */ (one(document, "link[rel=canonical]"));
  canonical.href = new URL(address, canonical.href).href;
}
