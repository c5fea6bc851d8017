// The large text: a reply, the message as it forms, the one just sent, or else the invitation.

import { api } from "../api.js";
import { send } from "../compose.js";
import { button, element, find, onClick, showList, write } from "../elements.js";
import { live, on } from "../live.js";
import { fromSigner, receipt } from "../messages.js";
import { goHome } from "../views.js";
import { hasWords, markedText, wording } from "../words.js";
import { control } from "./controls.js";

const LINGER_MS = 45000; // A message stays up this long after its last news, to be checked.
const SAVING_MS = 300; // The draft waits this long for its message, so that it does not blink.
const SCALES = [1, 0.8, 0.64, 0.5, 0.4, 0.3];

const stage = find("#stage");
let draft = live.draft;
let lingering = null; // The id of the message on show.
let lingerTimer, savingTimer;

const unseenReplies = () =>
  live.messages.filter((each) => !fromSigner(each) && !each.seen_by.length);

// The largest text that shows everything: a line that scrolls away may hold its "not".
function fit() {
  for (const scale of SCALES) {
    stage.style.setProperty("--scale", scale);
    stage.classList.toggle("crowded", scale < 0.5);
    if (stage.scrollHeight <= stage.clientHeight) break;
  }
}

function outcome(message) {
  if (receipt(message)) return [receipt(message), message.retracted ? "warning" : "good"];
  if (live.audience.listening.length) return ["Sent. Not seen yet", ""];
  return ["No phone is listening. Only this screen shows it for now", "warning"];
}

function choiceButton([label, place, start]) {
  const number = element("span", "number", String(place + 1));
  return button("choice", () => control("choose", { start, label }), number, " ", label);
}

function replyItem([name, text]) {
  return element("div", "", element("p", "from", `${name} says`), markedText(text));
}

function stageName(replies, sent) {
  if (live.lesson.step !== "none") return "lesson";
  if (hasWords(draft)) return "forming";
  if (replies.length) return "reply";
  if (sent) return "sent";
  return live.controls.paused ? "paused" : "idle";
}

// What the signer can do about the words on show.
function showOffers(own) {
  write(find("#completions"), draft.completions.join(" · "));
  const choices = (draft.choice?.labels ?? []).map((label, place) => [
    label,
    place,
    draft.choice.start,
  ]);
  find("#choice").hidden = !choices.length;
  showList(find("#choices"), choices, choiceButton);
  const isCorrected = ({ kind, label }) => kind === "sign" && label === draft.corrected;
  find("#remember").hidden = !own?.tokens.some(isCorrected);
  write(find("#corrected"), draft.corrected ?? "");
}

// Another view may hide the stage, but never that a reply waits or that signing is being read.
function showInOtherViews(unseen) {
  const signing = hasWords(draft) ? `Signing: ${draft.text.replace(/\.$/, "")}` : "";
  write(find("#news"), unseen.length ? `${unseen.at(-1).name} replied` : signing);
  const last = live.messages.at(-1);
  write(find("#answering"), last && !fromSigner(last) ? `${last.name}: ${last.text}` : "");
}

function show() {
  const message = live.messages.find(({ id }) => id === lingering);
  const unseen = unseenReplies();
  const replies = unseen.length || !message || fromSigner(message) ? unseen : [message];
  const sent = message && fromSigner(message) ? message : null;
  const name = stageName(replies, sent);
  stage.dataset.stage = document.body.dataset.stage = name;

  document.body.classList.toggle("unread", unseen.length > 0);
  find("#reply").hidden = !replies.length || name === "lesson";
  find("#got-it").hidden = !unseen.length;
  showList(
    find("#replies"),
    replies.map((each) => [each.name, each.text]),
    replyItem,
  );

  const own = { forming: draft, sent }[name];
  find("#own").replaceChildren(...(own ? wording(own) : []));
  find("#own").classList.toggle("retracted", Boolean(own?.retracted));
  const [words, tone] = name === "sent" ? outcome(sent) : ["", ""];
  write(find("#outcome"), own?.saved === false ? `${words} · Not saved` : words);
  find("#outcome").className = tone;

  showOffers(own);
  showInOtherViews(unseen);
  fit();
}

function linger(id) {
  lingering = id;
  clearTimeout(lingerTimer);
  if (id) lingerTimer = setTimeout(linger, LINGER_MS, null);
  show();
}

function takeDraft() {
  clearTimeout(savingTimer);
  draft = live.draft;
  show();
}

on("draft", (next) => {
  clearTimeout(savingTimer);
  if (hasWords(draft) && !hasWords(next)) savingTimer = setTimeout(takeDraft, SAVING_MS);
  else takeDraft();
});
on("arrived retracted", (message) => {
  draft = live.draft;
  linger(message.id);
});
on("changed", ({ id }) => id === live.messages.at(-1)?.id && linger(id));
on("controls", ({ paused }) => (paused ? linger(null) : show()));
on("messages audience lesson", show);
new ResizeObserver(fit).observe(stage, { box: "border-box" });

onClick("#got-it", () => api("POST", "messages/seen", { upto: unseenReplies().at(-1).id }));
onClick("#interpreter", () => send("I need an interpreter.", { alert: "request" }));
onClick("#news", goHome);
