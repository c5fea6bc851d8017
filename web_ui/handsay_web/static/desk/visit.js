// Being left alone: the desk goes back to the conversation, and a kiosk forgets its visitor.

import { isKiosk, live, on } from "../live.js";
import { goHome } from "../views.js";
import { control } from "./controls.js";

const IDLE_MS = 180000;
const STAY_EVERY_MS = 1000;
let visit, idleTimer;
let stayed = -Infinity;

function touched() {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => live.view !== "pairing" && goHome(), IDLE_MS);
  if (isKiosk() && performance.now() - stayed > STAY_EVERY_MS) {
    stayed = performance.now();
    control("stay").catch(() => {}); // The banner tells of a lost connection.
  }
}

on("hello", ({ profile }) => (document.body.dataset.profile = profile));
on("view", touched);
on("visit", ({ number }) => {
  // A new page is the one way to be sure that nothing is left: no text, PIN or undo history.
  if (isKiosk() && visit !== undefined && number !== visit) {
    document.body.hidden = true;
    location.replace("/");
  }
  visit = number;
});

document.addEventListener("pointerdown", touched);
document.addEventListener("keydown", touched);
