// A few soft notes, synthesised so that there is nothing to download.

/** Pitches in hertz, played one after another.
 * @type {Record<string, number[]>} */
const TUNES = {
  stock: [294],
  remove: [523, 784],
  wrong: [196, 165],
  undo: [392, 294],
  win: [392, 494, 587, 784, 988, 1175],
};
const NOTE_S = 0.08;

/** @type {AudioContext | undefined} */
let context;

/** @param {string} name */
export function playSound(name) {
  if (!document.documentElement.hasAttribute("data-sound") || !TUNES[name]) return;
  context ??= new AudioContext();
  context.resume();
  for (const [index, frequency] of TUNES[name].entries()) {
    const start = context.currentTime + index * NOTE_S;
    const tone = new OscillatorNode(context, { type: "triangle", frequency });
    const volume = new GainNode(context, { gain: 0 });
    volume.gain.setValueAtTime(0, start);
    volume.gain.linearRampToValueAtTime(0.15, start + 0.01);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.25);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + 0.25);
  }
}
