// Text, signs and names as they are shown.

import { element } from "./elements.js";
import { localDate } from "./live.js";

const DOUBT_MARKS = /(\S*\(\?\)|\[(?:not)?\?\])/;
const UNREAD = "[?]";

export const inWords = (names) => new Intl.ListFormat("en").format(new Set(names));

export function markedText(text) {
  const parts = text.split(DOUBT_MARKS);
  const line = element(
    "p",
    "text",
    ...parts.map((part, n) => (n % 2 ? element("mark", "", part) : part)),
  );
  line.dir = "auto";
  return line;
}

function signItem(token, forming) {
  const item = element("li", token.kind, element("b", "", token.label));
  const others = token.alternatives.map((other) => other.label).join(", ");
  if (token.head_shake) item.append(element("small", "", "head shook: “not”?"));
  if (token.label === UNREAD) {
    item.classList.add("unread");
    item.append(element("small", "", others ? `maybe ${others}` : "not read"));
  } else if (!token.sure) {
    item.append(element("small", "", others ? `or ${others}` : "not sure"));
  }
  item.classList.toggle("doubtful", !token.sure || token.head_shake);
  item.classList.toggle("forming", forming);
  return item;
}

export function signList(tokens, forming = []) {
  const items = [...tokens, ...forming].map((token, place) =>
    signItem(token, place >= tokens.length),
  );
  return items.length ? element("ul", "signs", ...items) : "";
}

// The text of a message or a draft, and under it the signs that it was made from.
export function wording({ text, tokens, forming }) {
  return [markedText(forming ? text.replace(/\.$/, "") : text), signList(tokens, forming)];
}

export const hasWords = (draft) => draft.tokens.length + draft.forming.length > 0;

export function timeOf(boxSeconds) {
  const date = localDate(boxSeconds);
  const day = date.toDateString() === new Date().toDateString() ? undefined : "medium";
  const time = element("time", "", date.toLocaleString([], { dateStyle: day, timeStyle: "short" }));
  time.dateTime = date.toISOString();
  return time;
}
