// What the signer needs to know of the box: who reads, how they are framed, and what is wrong.

import { find, write } from "../elements.js";
import { faults, isKiosk, isLost, live, on } from "../live.js";
import { inWords } from "../words.js";

const LOST = "Not connected. Nothing you sign or tap is sent. Trying again…";
const COLOURS = ["red", "green", "blue"];
const HINTS = {
  dark: "Too dark. Turn on a light",
  far: "Too far. Come closer",
  edge: "Keep your hands in the picture",
  "no face": "Show your face too",
};

// The bulb shows the LED's three pins, not what they are meant to be.
function showLamp() {
  const pins = isLost() ? { signal: "not connected" } : live.lamp;
  const lamp = find("#lamp");
  lamp.dataset.lit = COLOURS.filter((colour) => pins[colour]).join(" ");
  lamp.classList.toggle("buzzing", Boolean(pins.buzzer));
  write(find("#lamp-meaning"), pins.signal ?? "connecting");
}

function showTrouble() {
  const words = isLost() ? LOST : faults();
  write(find("#trouble-words"), words);
  find("#trouble").hidden = !words;
  find("#reload").hidden = !isLost() || location.protocol !== "https:";
  const { paused, waking_sign: waking } = live.controls;
  const camera =
    paused && !waking ? "The camera is off." : (live.health.parts.camera?.detail ?? "");
  write(find("#camera-state"), isLost() ? "" : camera);
  write(
    find("#paused-how"),
    waking
      ? `Sign ${waking} to go on. Only that and your call sign are read.`
      : "The camera is off. You can still type, use pictures and call.",
  );
}

function showAudience() {
  const { paired, listening } = live.audience;
  const names = new Set(listening);
  const who = names.size > 2 ? `${names.size} phones` : inWords(names);
  const audience = find("#audience");
  write(
    audience,
    names.size ? `${who} ${names.size > 1 ? "are" : "is"} listening` : "No phone is listening",
  );
  audience.hidden = isLost();
  audience.className = names.size ? "good" : "warning";
  const readers = paired.length
    ? `${inWords(paired)} can read what you sign.`
    : "What you sign is shown on this screen.";
  const kept = isKiosk() ? "It leaves this screen when you go, and is kept for a day." : "";
  write(find("#readers"), `${readers} ${kept}`.trim());
}

function showFraming() {
  const watching = !live.controls.paused && !isLost();
  write(find("#hint"), (watching && HINTS[live.framing.hint]) || "");
  find("#preview").classList.toggle("vacant", watching && !live.framing.present);
}

on("lamp connection", showLamp);
on("health controls connection", showTrouble);
on("audience connection", showAudience);
on("framing controls connection", showFraming);
find("#reload").addEventListener("click", () => location.reload());
