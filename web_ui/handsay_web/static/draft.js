// The large text. A sent message stays up, for the signer to check, until the next one begins.

import { element, markedText, signItem } from "./words.js";

const SENT_MS = 20000;
const SAVING_MS = 300; // The text waits this long for its message, so that it does not blink.
const SCALES = [1, 0.8, 0.64, 0.5, 0.4, 0.3];

const panel = document.querySelector("#draft");
const text = document.querySelector("#draft-text");
const signs = document.querySelector("#draft-signs");
const completions = document.querySelector("#completions");
let timer;

function show(stage, words = "", items = []) {
  clearTimeout(timer);
  panel.dataset.stage = stage;
  text.replaceChildren(...markedText(words));
  signs.replaceChildren(...items);
  fit();
}

// The largest text that shows the whole message: a line that scrolls away may hold its "not".
function fit() {
  for (const scale of SCALES) {
    panel.style.setProperty("--scale", scale);
    if (panel.scrollHeight <= panel.clientHeight) break;
  }
}

new ResizeObserver(fit).observe(panel, { box: "border-box" });

function clearAfter(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => show("idle"), delay);
}

export function showDraft(draft) {
  completions.replaceChildren(...draft.completions.map((word) => element("span", "", word)));
  const forming = draft.forming.map(signItem);
  for (const item of forming) item.classList.add("forming");
  const items = [...draft.tokens.map(signItem), ...forming];
  if (items.length) show("forming", draft.text.replace(/\.$/, ""), items);
  else if (panel.dataset.stage === "forming") clearAfter(SAVING_MS);
}

export function showSent(message) {
  show("sent", message.text, message.tokens.map(signItem));
  clearAfter(SENT_MS);
}
