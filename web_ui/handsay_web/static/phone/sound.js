// Sounds, made on the spot. Announces `audible`: whether the browser lets them be heard yet.

import { announce } from "../live.js";

const RATE = 16000;
const FADE_SECONDS = 0.01;
const SIREN = [0, 0.25, 0.5, 0.75].map((start, n) => [start, n % 2 ? 1568 : 2093, 0.22]);

// Notes are [start, hertz, seconds]. A sound that stands comes round again after `every` seconds.
const SOUNDS = {
  emergency: { notes: SIREN, volume: 1, every: 1.3, shake: [400, 100, 400] },
  request: {
    notes: [
      [0, 1047, 0.4],
      [0.3, 1319, 0.4],
      [0.6, 1568, 0.9],
    ],
    volume: 0.6,
    every: 30,
    shake: [200, 100, 200],
    rings: true,
  },
  trouble: {
    notes: [
      [0, 784, 0.35],
      [0.35, 523, 0.7],
    ],
    volume: 0.6,
    every: 30,
    shake: [600],
    rings: true,
  },
  message: { notes: [[0, 1175, 0.3]], volume: 0.25, every: 0.3, shake: [60], rings: true },
};

// Without this, an iPhone's silent switch silences the alarm.
if (navigator.audioSession) navigator.audioSession.type = "playback";
const context = new AudioContext();
let standing = {};
let busyUntil = 0;

export const isAudible = () => context.state === "running";

function samples({ notes, volume, every, rings }) {
  const buffer = context.createBuffer(1, every * RATE, RATE);
  const wave = buffer.getChannelData(0);
  for (const [start, hertz, seconds] of notes) {
    for (let n = 0; n < seconds * RATE; n++) {
      const time = n / RATE;
      const edges = Math.min(1, time / FADE_SECONDS, (seconds - time) / FADE_SECONDS);
      const level = volume * edges * (rings ? (1 - time / seconds) ** 2 : 1);
      wave[Math.round(start * RATE) + n] += level * Math.sin(2 * Math.PI * hertz * time);
    }
  }
  return buffer;
}

function shake(name) {
  if (isAudible()) navigator.vibrate?.(SOUNDS[name].shake);
}

function start(name, loop) {
  const source = new AudioBufferSourceNode(context, { buffer: samples(SOUNDS[name]), loop });
  source.connect(context.destination);
  source.start();
  shake(name);
  return source;
}

// Messages that arrive together, as after sleep, make one sound.
export function playOnce(name) {
  if (!isAudible() || context.currentTime < busyUntil) return;
  busyUntil = context.currentTime + SOUNDS[name].every;
  start(name, false);
}

// Repeats one sound, or none, and starts again when `reason` changes. It loops in the audio thread,
// since a hidden page's timers are slowed.
export function keepSounding(name, reason = "") {
  if (name === standing.name && reason === standing.reason) return;
  standing.source?.stop();
  clearInterval(standing.timer);
  standing = { name, reason };
  if (!name) return;
  standing.source = start(name, true);
  standing.timer = setInterval(shake, SOUNDS[name].every * 1000, name);
}

context.onstatechange = () => announce("audible", isAudible());
for (const name of ["click", "keydown", "visibilitychange"]) {
  document.addEventListener(name, () => context.resume());
}
