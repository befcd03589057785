// A fountain of suits for a win.
import { animate } from "./motion.js";

const SVG = "http://www.w3.org/2000/svg";
const SUITS = ["hearts", "spades", "diamonds", "clubs"];
const COLOURS = ["#c9453b", "#2b7f88", "#d9a036"];

/** @param {HTMLElement} board */
export function celebrate(board) {
  const { width, height } = board.getBoundingClientRect();
  for (let index = 0; index < 54; index++) {
    const piece = board.appendChild(suit(SUITS[index % 4], COLOURS[index % 3]));
    const [x, rise] = [(Math.random() - 0.5) * width * 1.1, (0.55 + Math.random() * 0.5) * height];
    const spin = (Math.random() - 0.5) * 700;
    const keyframes = [
      { transform: "none", easing: "cubic-bezier(0.1, 0.6, 0.5, 1)" },
      {
        transform: `translate(${x * 0.6}px, ${-rise}px) rotate(${spin / 2}deg)`,
        easing: "ease-in",
      },
      { transform: `translate(${x}px, 0) rotate(${spin}deg)` },
    ];
    const options = { duration: 1700 + Math.random() * 700, delay: index * 18, easing: "linear" };
    animate(piece, keyframes, options).then(() => piece.remove());
  }
}

/**
 * @param {string} name
 * @param {string} colour
 */
function suit(name, colour) {
  const piece = document.createElementNS(SVG, "svg");
  piece.setAttribute("class", "confetti");
  piece.setAttribute("viewBox", "-55 -55 110 110");
  piece.setAttribute("fill", colour);
  piece.ariaHidden = "true";
  piece.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `#art-${name}`);
  return piece;
}
