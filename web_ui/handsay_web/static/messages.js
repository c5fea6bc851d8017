// The conversation: the messages on show, kept equal to the box's.
//
// Announces `messages` (all of them, oldest first), `arrived` (each new one, once) and `retracted`.

import { api } from "./api.js";
import { element, find, onClick, showList, toast } from "./elements.js";
import { announce, live, on } from "./live.js";
import { inWords, timeOf, wording } from "./words.js";

const PAGE = 50;
const MOST_SHOWN = 200; // A page that stays open for months must not grow.
const RETRY_MS = 3000;

const earlier = find("#earlier");
let newest = null; // The id up to which nothing is news.
let waiting = null; // Changes that came while the list was being fetched.
live.messages = [];

export const fromSigner = (message) => message.sender === "signer";
export const isErased = (message, { id, upto }) =>
  id === null || message.id === id || (upto && message.id < id);

export function receipt(message) {
  if (message.retracted) return "Taken back";
  if (!message.seen_by.length) return fromSigner(message) ? "" : "Not seen yet";
  return fromSigner(message) ? `Seen by ${inWords(message.seen_by)}` : "Seen";
}

export function messageItem(message) {
  const facts = element(
    "p",
    "facts",
    message.name && element("span", "name", message.name),
    timeOf(message.time),
    receipt(message) && element("span", "receipt", receipt(message)),
    !message.saved && element("strong", "unsaved", "Not saved"),
  );
  const item = element("li", `message ${message.sender}`, ...wording(message), facts);
  item.classList.toggle("retracted", message.retracted);
  item.classList.toggle("unseen", !message.seen_by.length && !message.retracted);
  item.dataset.id = message.id;
  return item;
}

function show(messages) {
  const before = new Map(live.messages.map((message) => [message.id, message]));
  showList(find("#messages"), messages, messageItem);
  announce("messages", messages);
  for (const message of messages) {
    if (newest !== null && message.id > newest) announce("arrived", message);
    else if (message.retracted && before.get(message.id)?.retracted === false) {
      announce("retracted", message);
    }
  }
  newest = messages.at(-1)?.id ?? 0;
}

function change(edit) {
  if (waiting) waiting.push(edit);
  else show(edit(live.messages));
}

function withMessage(messages, message) {
  const others = messages.filter((other) => other.id !== message.id);
  if (others.length >= MOST_SHOWN) earlier.hidden = false;
  return [...others, message].sort((a, b) => a.id - b.id).slice(-MOST_SHOWN);
}

// Starts afresh, so that nothing is missing, doubled or out of date after a break.
async function fetchAll() {
  const mine = (waiting = waiting ? [...waiting] : []);
  let messages = live.messages;
  try {
    const page = await api("GET", "messages", { limit: newest === null ? PAGE : MOST_SHOWN });
    messages = page.messages;
    earlier.hidden = !page.more;
  } catch (error) {
    if (error.status) toast(error.message);
    setTimeout(() => live.connection === "live" && fetchAll(), RETRY_MS);
  }
  if (waiting !== mine) return; // A later connection is fetching too.
  waiting = null;
  show(mine.reduce((all, edit) => edit(all), messages));
}

on("hello", () => {
  waiting = null;
  fetchAll();
});
on("message", (message) => change((all) => withMessage(all, message)));
on("changed", (message) =>
  change((all) => all.map((old) => (old.id === message.id ? message : old))),
);
on("erased", (erased) => {
  if (erased.id === null) earlier.hidden = true;
  change((all) => all.filter((message) => !isErased(message, erased)));
});

onClick("#earlier", async () => {
  const first = live.messages[0]?.id;
  const page = await api(
    "GET",
    "messages",
    first ? { limit: PAGE, before: first } : { limit: PAGE },
  );
  if (first !== live.messages[0]?.id) return;
  earlier.hidden = !page.more;
  newest = Math.max(newest, page.messages.at(-1)?.id ?? 0);
  change((all) => [...page.messages, ...all]);
});
