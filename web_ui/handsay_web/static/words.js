// Text and signs as elements. What people sign or teach only ever becomes text nodes.

const DOUBT_MARKS = /(\S*\(\?\)|\[(?:not)?\?\])/;
const UNREAD = "[?]";

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function markedText(text) {
  return text.split(DOUBT_MARKS).map((part, n) => (n % 2 ? element("mark", "", part) : part));
}

export function signItem(token) {
  const item = element("li", token.kind, element("b", "", token.label));
  const others = token.alternatives.map((other) => other.label);
  if (token.head_shake) item.append(element("small", "", "head shook: “not”?"));
  if (token.label === UNREAD) {
    item.classList.add("unread");
    item.append(element("small", "", others.length ? `maybe ${others.join(", ")}` : "not read"));
  } else if (!token.sure) {
    item.append(element("small", "", others.length ? `or ${others.join(", ")}` : "not sure"));
  }
  item.classList.toggle("doubtful", !token.sure || token.head_shake);
  return item;
}
