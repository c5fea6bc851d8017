// The guide: every sign and letter that the box knows, shown by the drawn signer.

import { api } from "../api.js";
import { confirmed } from "../dialogs.js";
import { button, element, find, onClick, reporting, showList, toast, write } from "../elements.js";
import { on } from "../live.js";
import { asOwner } from "../pin.js";
import { onOpen, openView } from "../views.js";
import { offerLesson } from "./lesson.js";

const PAGE = 120;
const SLOWLY = 2.5;

const search = find("#guide-search");
const picture = find("#film");
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
let entries = [];
let kind = "sign"; // What is listed until something is searched for.
let most = PAGE;
let chosen, film, timer;
let frame = 0;

const pressed = (selector) => find(selector).getAttribute("aria-pressed") === "true";

function matches() {
  const wanted = search.value.trim().toUpperCase();
  if (!wanted)
    return entries
      .filter((entry) => entry.kind === kind)
      .sort((a, b) => Boolean(b.taught) - Boolean(a.taught));
  const tests = [
    (name) => name === wanted,
    (name) => name.startsWith(wanted),
    (name) => name.includes(wanted),
  ];
  const found = tests.flatMap((test) =>
    entries.filter((entry) => [entry.label, ...entry.also].some(test)),
  );
  return [...new Set(found)];
}

function entryButton(entry) {
  const made = button(
    "entry",
    () => choose(entry),
    entry.label,
    entry.taught && element("small", "", "taught"),
  );
  return Object.assign(made, { entry });
}

function showEntries() {
  const found = matches();
  showList(find("#entries"), found.slice(0, most), entryButton);
  for (const each of find("#entries").children) {
    each.setAttribute(
      "aria-pressed",
      each.entry.label === chosen?.label && each.entry.kind === chosen.kind,
    );
  }
  find("#kinds").hidden = Boolean(search.value.trim());
  for (const each of find("#kinds").children)
    each.setAttribute("aria-pressed", each.value === kind);
  find("#more-entries").hidden = found.length <= most;
  find("#no-entries").hidden = found.length > 0;
}

function play(playing) {
  clearTimeout(timer);
  write(find("#film-play"), playing ? "Stop" : "Play");
  timer = null;
  if (!film) return;
  picture.src = `data:image/jpeg;base64,${film.frames[frame]}`;
  if (!playing) return;
  const wait = film.frame_seconds * 1000 * (pressed("#film-slow") ? SLOWLY : 1);
  timer = setTimeout(() => {
    frame = (frame + 1) % film.frames.length;
    play(true);
  }, wait);
}

async function choose(entry) {
  [chosen, film] = [entry, null];
  play(false);
  showEntries();
  find("#guide").classList.toggle("chosen", Boolean(entry));
  picture.hidden = true;
  if (!entry) return;
  write(find("#entry-name"), entry.label);
  const facts = [
    entry.also.length && `Also ${entry.also.join(", ")}.`,
    entry.taught && `Taught here, from ${entry.taught} ${entry.taught > 1 ? "takes" : "take"}.`,
    !entry.film && "There is no drawing of it.",
  ];
  write(find("#entry-facts"), facts.filter(Boolean).join(" "));
  find("#entry-forget").hidden = !entry.taught;
  find("#film-play").hidden = find("#film-slow").hidden = !entry.film;
  if (!entry.film) return;
  const fetched = await api("GET", "guide/film", { kind: entry.kind, label: entry.label });
  if (chosen !== entry) return;
  film = fetched;
  frame = stillness.matches ? Math.floor(film.frames.length / 2) : 0;
  picture.alt = `The drawn signer makes ${entry.label}`;
  picture.hidden = false;
  play(!stillness.matches);
}

async function fetchEntries() {
  ({ entries } = await api("GET", "guide"));
  await choose(null);
}

onOpen("guide", async () => {
  [search.value, most] = ["", PAGE];
  await fetchEntries();
  openView("guide");
});
on("view", () => play(false));

// An alert or a button on a sign that the box never reads would fail without a word.
on(
  "edited",
  reporting(async ({ sign }) => {
    if (!sign) return;
    const name = sign.toUpperCase();
    const signs = (await api("GET", "guide")).entries.filter(({ kind }) => kind === "sign");
    const known = (word) => signs.some(({ label }) => label === word);
    if (known(name) || name.split(/\s+/).every(known)) return;
    const same = signs.find(({ also }) => also.includes(name));
    toast(
      same
        ? `The box calls that sign ${same.label}. Use that name.`
        : `The box knows no sign ${name}. Teach it, or it will not be read.`,
    );
  }),
);

search.addEventListener("input", () => {
  most = PAGE;
  showEntries();
});
onClick("#kinds", ({ target }) => {
  kind = target.value ?? kind;
  showEntries();
});
onClick("#more-entries", () => {
  most += PAGE;
  showEntries();
});
onClick("#film-play", () => play(!timer));
onClick("#film-slow", () =>
  find("#film-slow").setAttribute("aria-pressed", !pressed("#film-slow")),
);
onClick("#entry-teach", () => offerLesson(chosen.label));
onClick("#teach-missing", () => offerLesson(search.value.trim()));
onClick("#entry-forget", async () => {
  const name = chosen.label;
  if (
    !(await confirmed(`Forget ${name}?`, "Everything that was taught for it is erased.", "Forget"))
  )
    return;
  if (await asOwner("DELETE", "signs", { name })) await fetchEntries();
});
