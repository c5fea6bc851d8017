// The history: search it, and erase from it. Newest first.

import { api } from "../api.js";
import { confirmed } from "../dialogs.js";
import { find, iconButton, onClick, reporting, showList } from "../elements.js";
import { on } from "../live.js";
import { isErased, messageItem } from "../messages.js";
import { asOwner, eraseAll } from "../pin.js";

const PAGE = 50;
const TYPING_MS = 150;

const search = find("#history-search");
let found = [];
let searches = 0;
let timer;

function foundItem(message) {
  const item = messageItem(message);
  const erase = async () => {
    if (await confirmed("Erase this message?", message.text, "Erase"))
      await asOwner("DELETE", `messages/${message.id}`);
  };
  item.append(iconButton("trash", `Erase “${message.text}”`, erase));
  return item;
}

function show(messages) {
  found = messages;
  showList(find("#found"), found, foundItem);
  find("#none-found").hidden = found.length > 0;
}

async function fetchPage(kept) {
  const mine = ++searches;
  const query = { limit: PAGE };
  if (search.value.trim()) query.q = search.value.trim();
  if (kept.length) query.before = kept.at(-1).id;
  const page = await api("GET", "messages", query);
  if (mine !== searches) return; // The answer to an older search came late.
  find("#more-found").hidden = !page.more;
  show([...kept, ...page.messages.reverse()]);
}

const refresh = reporting(() => fetchPage([]));

search.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(refresh, TYPING_MS);
});
on("view", (name) => name === "history" && refresh());
on("changed", (message) => show(found.map((old) => (old.id === message.id ? message : old))));
on("erased", (erased) => show(found.filter((message) => !isErased(message, erased))));
onClick("#more-found", () => fetchPage(found));
onClick("#erase-all", eraseAll);
