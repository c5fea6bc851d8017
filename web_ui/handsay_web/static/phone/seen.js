// Telling the signer that a message was seen, and only when that is true.
//
// It must have been on the screen, with someone at the phone: one that lies awake on a table has
// shown it to no one.

import { api } from "../api.js";
import { find, onClick, write } from "../elements.js";
import { live, on } from "../live.js";
import { fromSigner } from "../messages.js";
import { goHome } from "../views.js";

const ATTENTION_MS = 60000; // How long a touch vouches for a reader.
const READING_MS = 10000; // After a touch, a new message does not move the log for this long.

const log = find("#log");
const viewed = new Set();
let touched = performance.now();
let told = 0;

const sinceTouch = () => performance.now() - touched;
const itemOf = ({ id }) => find(`#messages [data-id="${id}"]`);
const awaited = (message) => fromSigner(message) && !message.retracted && !message.seen_by.length;
const unread = () => live.messages.filter((message) => awaited(message) && !viewed.has(message.id));

function isOnScreen(message) {
  const frame = log.getBoundingClientRect();
  const { top, bottom, height } = itemOf(message).getBoundingClientRect();
  const showing = Math.min(bottom, frame.bottom) - Math.max(top, frame.top);
  return showing > 20 && showing > 0.8 * Math.min(height, frame.height);
}

function look() {
  const fresh = live.messages.filter(
    (each) => fromSigner(each) && !each.seen_by.includes(live.hello.name),
  );
  if (!document.hidden && sinceTouch() < ATTENTION_MS && !find("dialog")) {
    for (const message of fresh.filter(isOnScreen)) viewed.add(message.id);
  }
  const waiting = unread();
  write(find("#unread"), waiting.length ? `${waiting.length} unread` : "");
  // The box marks all before an id as seen too, so stop short of the first that no one has seen.
  const first = waiting[0]?.id ?? Infinity;
  const upto = fresh.findLast(({ id }) => viewed.has(id) && id < first)?.id ?? 0;
  if (upto <= told) return;
  told = upto;
  api("POST", "messages/seen", { upto }).catch(() => (told = 0));
}

function attend() {
  if (!document.hidden) touched = performance.now();
  look();
}

on("hello", () => (told = 0));
on("messages", (messages) => {
  for (const id of viewed) if (!messages.some((message) => message.id === id)) viewed.delete(id);
  look();
});
on("arrived", () => sinceTouch() > READING_MS && (log.scrollTop = 0));
new ResizeObserver(look).observe(log);
log.addEventListener("scroll", look);
for (const name of ["click", "touchmove", "wheel", "keydown", "visibilitychange"]) {
  document.addEventListener(name, attend, { passive: true });
}
onClick("#unread", () => {
  goHome();
  if (unread().length) itemOf(unread()[0]).scrollIntoView();
});
