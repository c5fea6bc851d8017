// The time that is left before the draft is sent.

import { find, write } from "../elements.js";
import { on } from "../live.js";

const TICK_MS = 80;
const SAME_END_MS = 500; // A draft that repeats its deadline does not refill the bar.

const bar = find("#countdown progress");
let end = 0;
let timer;

function tick() {
  bar.value = Math.max(0, end - performance.now()) / 1000;
  write(find("#countdown-words"), `Sending in ${Math.max(1, Math.ceil(bar.value))}`);
}

on("draft", ({ send_in: seconds }) => {
  clearInterval(timer);
  find("#countdown").classList.toggle("running", seconds !== null);
  if (seconds === null) return;
  const before = end;
  end = performance.now() + seconds * 1000;
  if (Math.abs(end - before) > SAME_END_MS) bar.max = Math.max(seconds, 0.1);
  timer = setInterval(tick, TICK_MS);
  tick();
});
