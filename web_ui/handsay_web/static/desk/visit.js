// A kiosk's visit: touching the screen keeps it going, and its end wipes the page.

import { isKiosk, on } from "../live.js";
import { control } from "./controls.js";

const STAY_EVERY_MS = 1000;
let visit;
let stayed = -Infinity;

function touched() {
  if (isKiosk() && performance.now() - stayed > STAY_EVERY_MS) {
    stayed = performance.now();
    control("stay").catch(() => {}); // The banner tells of a lost connection.
  }
}

on("hello", ({ profile }) => (document.body.dataset.profile = profile));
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
