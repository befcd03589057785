// The sounds of cards, synthesised so that there is nothing to download. Paper is filtered noise.

/** A major pentatonic scale, in hertz, so that notes that ring together agree. */
const SCALE = [392, 440, 494, 587, 659, 784, 880, 988, 1175, 1319, 1568];
const SILENT = 0.0001;

/** @type {AudioContext | undefined} */
let speakers;
let pairs = 0;

/** @param {string} name An input's word, `remove`, `wrong`, `deal` or `win`. */
export function play(name) {
  speakers ??= new AudioContext();
  speakers.resume();
  compose(speakers, name, pairs);
  if (name !== "hint") pairs = name === "remove" ? pairs + 1 : 0;
}

/**
 * @param {BaseAudioContext} audio
 * @param {string} name
 * @param {number} run The pairs in a row before this one.
 */
export function compose(audio, name, run) {
  const now = audio.currentTime;
  if (name === "stock") {
    flick(audio, now);
  } else if (name === "remove") {
    slide(audio, now, 1400, 3200);
    note(audio, now + 0.02, SCALE[Math.min(run, SCALE.length - 1)], 0.3);
  } else if (name === "undo" || name === "rewind") {
    slide(audio, now, 2800, 1000);
  } else if (name === "redo") {
    slide(audio, now, 1000, 2800);
  } else if (name === "wrong") {
    for (const delay of [0, 0.11]) knock(audio, now + delay);
  } else if (["deal", "recycle", "restart"].includes(name)) {
    shuffle(audio, now, 12);
  } else if (name === "win") {
    shuffle(audio, now + 0.1, 20);
    for (const [n, step] of [3, 5, 7, 8].entries())
      note(audio, now + 0.3 + n * 0.11, SCALE[step], 0.4);
    for (const step of [5, 7, 10]) note(audio, now + 0.8, SCALE[step], 1.2);
  }
}

/**
 * @param {BaseAudioContext} audio
 * @param {number} at
 */
function flick(audio, at, level = 0.55) {
  rustle(audio, at, { from: 3600, to: 1800, attack: 0.003, length: 0.08, level });
}

/**
 * @param {BaseAudioContext} audio
 * @param {number} at
 * @param {number} from
 * @param {number} to
 */
function slide(audio, at, from, to) {
  rustle(audio, at, { from, to, attack: 0.05, length: 0.24, level: 0.25 });
}

/**
 * @param {BaseAudioContext} audio
 * @param {number} at
 */
function knock(audio, at) {
  rustle(audio, at, { from: 600, to: 300, attack: 0.004, length: 0.11, level: 1.1 });
}

/**
 * @param {BaseAudioContext} audio
 * @param {number} at
 * @param {number} cards
 */
function shuffle(audio, at, cards) {
  for (let card = 0; card < cards; card++) {
    const swell = Math.sin((Math.PI * (card + 1)) / (cards + 1));
    flick(audio, at + card * 0.03 + Math.random() * 0.008, 0.1 + 0.25 * swell);
  }
}

/**
 * Noise through a band that moves between two pitches. No two are quite alike.
 * @param {BaseAudioContext} audio
 * @param {number} at
 * @param {{ from: number, to: number, attack: number, length: number, level: number }} shape
 */
function rustle(audio, at, { from, to, attack, length, level }) {
  const buffer = audio.createBuffer(1, length * audio.sampleRate, audio.sampleRate);
  const samples = buffer.getChannelData(0);
  samples.set(samples.map(() => Math.random() * 2 - 1));
  const noise = new AudioBufferSourceNode(audio, { buffer });
  const band = new BiquadFilterNode(audio, { type: "bandpass", Q: 0.9 });
  band.frequency.setValueAtTime(from, at).exponentialRampToValueAtTime(to, at + length);
  noise.connect(band).connect(envelope(audio, at, attack, length, level));
  noise.start(at);
}

/**
 * A soft mallet: the octave above dies first.
 * @param {BaseAudioContext} audio
 * @param {number} at
 * @param {number} pitch
 * @param {number} length
 */
function note(audio, at, pitch, length) {
  for (const partial of [1, 2]) {
    const tone = new OscillatorNode(audio, { frequency: pitch * partial });
    tone.connect(envelope(audio, at, 0.006, (1.5 * length) / partial, 0.13 / partial ** 2));
    tone.start(at);
    tone.stop(at + 1.5 * length);
  }
}

/**
 * @param {BaseAudioContext} audio
 * @param {number} at
 * @param {number} attack
 * @param {number} length
 * @param {number} level
 */
function envelope(audio, at, attack, length, level) {
  const volume = new GainNode(audio, { gain: 0 });
  volume.gain
    .setValueAtTime(0, at)
    .linearRampToValueAtTime(level, at + attack)
    .exponentialRampToValueAtTime(SILENT, at + length);
  volume.connect(audio.destination);
  return volume;
}
