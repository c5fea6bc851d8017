// The conversation on a phone: the live draft, and quick replies.

import { send } from "../compose.js";
import { button, find, showList } from "../elements.js";
import { isKiosk, live, on } from "../live.js";
import { fromSigner } from "../messages.js";
import { hasWords, wording } from "../words.js";
import { playOnce } from "./sound.js";

on("draft", (draft) => {
  find("#draft").hidden = !hasWords(draft);
  find("#draft-words").replaceChildren(...wording(draft));
});

on("preferences", ({ quick_replies: replies }) => {
  showList(find("#quick"), replies, (text) => button("", () => send(text), text));
});

on("arrived", (message) => fromSigner(message) && playOnce("message"));
on("sent", () => (find("#log").scrollTop = 0)); // The log is reversed, so that is its end.

// In a kiosk, a line shows that the person who wrote the messages above it has gone.
let visit;
let lastOfVisit = null;

function markVisit() {
  for (const item of find("#messages").children) {
    item.classList.toggle("ends-visit", Number(item.dataset.id) === lastOfVisit);
  }
}

on("visit", ({ number }) => {
  if (isKiosk() && visit !== undefined && number !== visit) lastOfVisit = live.messages.at(-1)?.id;
  visit = number;
  markVisit();
});
on("messages", markVisit);
