// Keeps the screen on. Announces `awake`: whether that is working.

import { announce, live } from "./live.js";

let asking = false;

async function stayAwake() {
  if (live.awake || asking || document.hidden) return;
  asking = true;
  try {
    const lock = await navigator.wakeLock.request("screen");
    lock.onrelease = () => announce("awake", false);
    announce("awake", true);
  } catch {
    announce("awake", false); // Plain HTTP, a battery saver, or Safari before the first tap.
  }
  asking = false;
}

document.addEventListener("visibilitychange", stayAwake);
document.addEventListener("click", stayAwake);
stayAwake();
