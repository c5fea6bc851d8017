// The list of messages, oldest first.

import { element, markedText, signItem } from "./words.js";

const PAGE = 50;
const MOST_SHOWN = 200; // A page that stays open for months must not grow.

const list = document.querySelector("#messages");
const earlier = document.querySelector("#earlier");
const idOf = (item) => Number(item.dataset.id);
let arrivals = null; // Messages that came while the list was being loaded.

function timeOf(message) {
  const date = new Date(message.time * 1000);
  const day = date.toDateString() === new Date().toDateString() ? undefined : "medium";
  const time = element("time", "", date.toLocaleString([], { dateStyle: day, timeStyle: "short" }));
  time.dateTime = date.toISOString();
  return time;
}

function messageItem(message) {
  const text = element("p", "text", ...markedText(message.text));
  text.dir = "auto";
  const signs = element("ul", "signs", ...message.tokens.map(signItem));
  const item = element("li", "message", text, timeOf(message), signs);
  if (!message.saved) item.append(element("strong", "unsaved", "Not saved"));
  item.dataset.id = message.id;
  return item;
}

async function fetchPage(query = "") {
  const response = await fetch(`/api/messages?limit=${PAGE}${query}`);
  if (!response.ok) throw new Error((await response.json()).error);
  const page = await response.json();
  earlier.hidden = !page.more;
  return page.messages.map(messageItem);
}

// Returns whether the message is new.
export function showMessage(message) {
  arrivals?.push(message);
  const known = list.querySelector(`[data-id="${message.id}"]`);
  if (known) known.replaceWith(messageItem(message));
  else list.append(messageItem(message));
  while (list.children.length > MOST_SHOWN) {
    list.firstElementChild.remove();
    earlier.hidden = false;
  }
  return !known;
}

// Starts afresh, so that nothing is missing or doubled after a break in the connection.
export async function loadMessages() {
  const meanwhile = (arrivals = []);
  list.replaceChildren(...(await fetchPage().finally(() => (arrivals = null))));
  meanwhile.forEach(showMessage);
}

earlier.addEventListener("click", async () => {
  const first = list.firstElementChild;
  const items = await fetchPage(`&before=${idOf(first)}`);
  if (first === list.firstElementChild) list.prepend(...items);
});
