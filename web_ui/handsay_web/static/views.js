// One view at a time fills the page, under a header and banners that never go away.
//
// A button with `data-opens` opens the view with that id. Announces `view`.

import { find, onClick, reporting, toast } from "./elements.js";
import { announce, live } from "./live.js";

const HOME = "talk";
const IDLE_MS = 180000; // Left alone, a page goes back to the conversation.
const openers = {};
let trail = [];
let idleTimer;
live.view = HOME;

function waitForIdleness() {
  clearTimeout(idleTimer);
  if (live.view !== HOME && !find(`#${live.view}[data-stays]`))
    idleTimer = setTimeout(goHome, IDLE_MS);
}

function show(name, title) {
  for (const view of document.querySelectorAll(".view")) view.hidden = view.id !== name;
  const moved = name !== live.view;
  document.body.dataset.view = name;
  find("#title").textContent = title;
  if (moved) (find(`#${name} [data-first]`) ?? find("h1")).focus();
  if (moved) toast("");
  // So that a phone's own back button closes the view, and not the page with its alarm.
  if (name !== HOME && !history.state) history.pushState("in a view", "");
  announce("view", name);
  waitForIdleness();
}

export function openView(name, title = find(`#${name}`).dataset.title) {
  const visited = trail.findIndex(([earlier]) => earlier === name);
  trail = [...(visited < 0 ? trail : trail.slice(0, visited)), [name, title]];
  find(`#${name}`).scrollTop = 0;
  show(name, title);
}

export function goHome() {
  trail = [];
  show(HOME, "");
}

export function goBack() {
  trail.pop();
  if (trail.length) show(...trail.at(-1));
  else goHome();
}

// For a view that has something to do first, such as asking for the PIN.
export function onOpen(name, open) {
  openers[name] = open;
}

document.addEventListener(
  "click",
  reporting(({ target }) => {
    const data = target.closest("[data-opens]")?.dataset;
    if (data) return openers[data.opens] ? openers[data.opens](data) : openView(data.opens);
  }),
);
document.addEventListener("keydown", ({ key }) => key === "Escape" && !find("dialog") && goBack());
for (const name of ["pointerdown", "keydown"]) document.addEventListener(name, waitForIdleness);
window.addEventListener("popstate", () => {
  find("dialog")?.close();
  goBack();
});
onClick("#back", goBack);
