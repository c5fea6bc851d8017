// Keys on the screen, for a box with a touch screen and no keyboard.
//
// A tablet has better keys of its own, and anyone who presses a real key needs none.

import { button, element, find } from "../elements.js";
import { live, on } from "../live.js";

const ON_THE_BOX = ["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
const LAYOUTS = {
  abc: ["qwertyuiop", "asdfghjkl'", "zxcvbnm,.?"],
  абв: ["йцукенгшщзхъ", "фывапролджэё", "ячсмитьбю,.?"],
  123: ["1234567890", '-/:;()$&@"', "!+=%#éñüçß"],
  "☺": ["🙂😟😢😡😴🤢🥵🥶👍👎", "💧☕🍎🥣💊🚽🚿🪥👓🧦", "📺🎵📖📞💡🚪🌳🐕👪🙏"],
};

const keyboard = find("#keyboard");
let field = null;
let layout = "abc";
let shifted = false;
let realKeys = false;

const isField = (target) => target.matches?.("input:is([type=text], [type=search])");

function replace(text, start = field.selectionStart) {
  const [length, end] = [field.value.length, field.selectionEnd];
  if (field.maxLength >= 0 && length - (end - start) + text.length > field.maxLength) return;
  field.setRangeText(text, start, end, "end");
  if (field.selectionEnd === field.value.length) field.scrollLeft = field.scrollWidth;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  draw(layout, startsSentence());
}

function rubOut() {
  const { value, selectionStart: start, selectionEnd: end } = field;
  const last = start === end ? ([...value.slice(0, start)].at(-1) ?? "") : "";
  replace("", start - last.length);
}

function startsSentence() {
  return field.type === "text" && /(^|[.?!] )$/.test(field.value.slice(0, field.selectionStart));
}

function key(className, face, action, name) {
  const made = button(className, action, face);
  made.tabIndex = -1; // They are for fingers. A real keyboard types by itself.
  if (name) made.setAttribute("aria-label", name);
  return made;
}

function draw(nextLayout, nextShifted) {
  if (keyboard.children.length && nextLayout === layout && nextShifted === shifted) return;
  [layout, shifted] = [nextLayout, nextShifted];
  const character = (each) => {
    const face = shifted && each !== "ß" ? each.toUpperCase() : each;
    return key("", face, () => replace(face));
  };
  const offered = Object.keys(LAYOUTS).filter(
    (name) => name !== layout && (name !== "абв" || live.hello.language === "rsl"),
  );
  const shift = key("special", "⇧", () => draw(layout, !shifted), "Capitals");
  shift.setAttribute("aria-pressed", shifted);
  const last = [
    shift,
    ...offered.map((name) =>
      key("special", name, () => draw(name, shifted), name === "☺" && "Emoji"),
    ),
    key("space", "space", () => replace(" ")),
    key("special", "⌫", rubOut, "Delete"),
    key("special", "▾", hide, "Hide the keys"),
  ];
  const rows = [...LAYOUTS[layout].map((row) => [...row].map(character)), last];
  keyboard.replaceChildren(...rows.map((keys) => element("div", "", ...keys)));
}

function hide() {
  keyboard.hidden = true;
}

function offer({ target }) {
  if (!isField(target) || realKeys) return;
  field = target;
  field.inputMode = "none";
  const letters = live.hello.language === "rsl" ? "абв" : "abc";
  draw(field.name === "picture" ? "☺" : letters, startsSentence());
  keyboard.hidden = false;
  field.scrollIntoView({ block: "nearest" });
}

if (ON_THE_BOX) {
  // The field keeps its caret.
  keyboard.addEventListener("mousedown", (event) => event.preventDefault());
  document.addEventListener("focusin", offer);
  document.addEventListener("pointerdown", (event) => (realKeys &&= event.pointerType === "mouse"));
  // Not when the focus leaves: the page would move between a finger's touch and its lift.
  document.addEventListener("click", (event) => {
    if (isField(event.target)) offer(event);
    else if (!isField(document.activeElement)) hide();
  });
  document.addEventListener("keydown", () => {
    realKeys = true;
    hide();
  });
  on("view", () => isField(document.activeElement) || hide());
  on("edited", hide);
}
