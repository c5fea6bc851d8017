// The lamp, and the banner that says what is wrong.

const LOST = "Not connected. Nothing you sign is shown here. Trying again…";
const COLOURS = ["red", "green", "blue"];

const lamp = document.querySelector("#lamp");
const meaning = document.querySelector("#lamp-meaning");
const trouble = document.querySelector("#trouble");
const cameraState = document.querySelector("#camera-state");

function warn(words) {
  if (trouble.textContent !== words) trouble.textContent = words;
  trouble.hidden = !words;
}

// The bulb shows the LED's three pins, not what they are meant to be.
export function showLamp(pins) {
  lamp.dataset.signal = pins.signal;
  lamp.dataset.lit = COLOURS.filter((colour) => pins[colour]).join(" ");
  lamp.classList.toggle("buzzing", pins.buzzer);
  meaning.textContent = pins.signal;
}

export function showHealth(health) {
  const failing = Object.values(health.parts).filter((part) => !part.ok);
  warn(failing.map((part) => part.detail).join(" "));
  cameraState.textContent = health.parts.camera?.detail ?? "";
}

export function showConnection(state) {
  document.body.dataset.connection = state;
  if (state === "lost") {
    showLamp({ signal: "not connected", buzzer: false });
    cameraState.textContent = "";
    warn(LOST);
  }
}
