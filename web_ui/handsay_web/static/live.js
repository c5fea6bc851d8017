// What the box last said of each thing, and who on the page wants to know.

import { api } from "./api.js";
import { follow } from "./stream.js";

const SEEING_PARTS = ["camera", "pipeline"];
const FAIR_SKEW_SECONDS = 90;
const NO_DRAFT = { text: "", tokens: [], forming: [], completions: [], send_in: null };

export const live = {
  hello: {},
  health: { parts: {} },
  draft: NO_DRAFT,
  alerts: { alerts: [] },
  controls: {},
  visit: {},
  preferences: { board: [], bindings: {}, quick_replies: [] },
  audience: { paired: [], listening: [], has_pin: true },
  framing: {},
  lesson: { step: "none" },
  lamp: {},
};
const EVENTS = [...Object.keys(live), "message", "changed", "erased"];
const listeners = {};
let skewSeconds = 0;
let asking = false;

export function on(names, listener) {
  for (const name of names.split(" ")) (listeners[name] ??= []).push(listener);
}

export function announce(name, value) {
  live[name] = value;
  for (const listener of listeners[name] ?? []) listener(value);
}

export const isKiosk = () => live.hello.profile === "kiosk";
export const isLost = () => live.connection === "lost";
export const isBlind = () => SEEING_PARTS.some((name) => live.health.parts[name]?.ok === false);

export function faults() {
  const failing = Object.values(live.health.parts).filter((part) => !part.ok);
  return failing.map((part) => part.detail).join(" ");
}

// A box with no battery for its clock can be days out. The time on this device is the one to show.
export const localDate = (boxSeconds) => new Date((boxSeconds + skewSeconds) * 1000);

function setConnection(state) {
  document.body.dataset.connection = state;
  announce("connection", state);
}

function heard(name, value) {
  if (name === "hello") {
    const skew = Date.now() / 1000 - value.now;
    skewSeconds = Math.abs(skew) > FAIR_SKEW_SECONDS ? skew : 0;
  }
  announce(name, value);
  if (name === "hello") setConnection("live");
}

async function lost() {
  setConnection("lost");
  announce("draft", NO_DRAFT);
  if (asking) return;
  asking = true; // A stream does not say why it failed. A request learns of a revoked pairing.
  await api("GET", "health").catch(() => {});
  asking = false;
}

export function connect(wanted) {
  follow("/api/events", { names: EVENTS, heard, lost, wanted });
}
