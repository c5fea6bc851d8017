// Reading aloud. Only with a voice on the phone itself: any other would send the words away.

import { find, onClick, write } from "../elements.js";
import { live, on } from "../live.js";
import { fromSigner } from "../messages.js";

const SETTING = "handsay-read-aloud";
const PHRASES = {
  en: {
    doubt: "maybe",
    unread: "an unread sign",
    shake: "possibly not",
    back: "Taken back:",
    ready: "Reading aloud.",
  },
  ru: {
    doubt: "возможно",
    unread: "непонятный жест",
    shake: "возможно, не",
    back: "Отменено:",
    ready: "Читаю вслух.",
  },
};

const toggle = find("#read-aloud");
const language = () => (live.hello.language === "rsl" ? "ru" : "en");
const isWanted = () => localStorage.getItem(SETTING) === "yes";

function voice() {
  const voices = window.speechSynthesis?.getVoices() ?? [];
  const usable = voices.filter((each) => each.localService && each.lang.startsWith(language()));
  return (
    usable.find((each) => each.default) ??
    usable.find((each) => each.lang === navigator.language) ??
    usable[0]
  );
}

// A voice would skip the marks of doubt, and make a guess sound certain.
function spoken(text) {
  const { doubt, unread, shake } = PHRASES[language()];
  return text
    .replaceAll("[not?]", `, ${shake},`)
    .replaceAll("[?]", `, ${unread},`)
    .replace(/(\S*)\(\?\)/g, `, ${doubt} $1,`)
    .replace(/\s*,(\s*,)*/g, ",")
    .replace(/^, |,(?=[.?!]|$)/g, "");
}

function say(text) {
  if (!isWanted() || !voice()) return;
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.voice = voice();
  utterance.lang = voice().lang;
  speechSynthesis.speak(utterance);
}

function show() {
  toggle.disabled = !voice();
  toggle.setAttribute("aria-checked", isWanted() && Boolean(voice()));
  write(
    find("#read-aloud small"),
    voice() ? "Speaks each new message, doubts included" : "This phone has no offline voice",
  );
}

onClick("#read-aloud", () => {
  localStorage.setItem(SETTING, isWanted() ? "no" : "yes");
  speechSynthesis.cancel();
  say(PHRASES[language()].ready);
  show();
});

// An iPhone speaks later only if its first speech followed a tap.
document.addEventListener("click", () => say(" "), { once: true });
window.speechSynthesis?.addEventListener("voiceschanged", show);
on("hello", show);
on("arrived", (message) => {
  if (fromSigner(message) && !message.retracted && !message.seen_by.length)
    say(spoken(message.text));
});
on("retracted", (message) => say(`${PHRASES[language()].back} ${spoken(message.text)}`));
