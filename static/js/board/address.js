// The front page deals anew once its game has ended. So a result takes the game's own address,
// where Back and a reload find it, and the next game gives the address back.
import { all } from "../dom.js";

/** @param {HTMLElement} board */
export function keepAddress(board) {
  const home = board.dataset.current && "/";
  const address = all(board, "#panel [data-address]").at(0)?.dataset.address ?? home;
  if (!address || address === location.pathname) return;
  history.replaceState(null, "", address);
  for (const field of all(document, ".masthead [name=next]")) field.setAttribute("value", address);
}
