// Short questions over the page. One gives way to an alert, and to a minute without a touch.

import { button, element } from "./elements.js";
import { on } from "./live.js";

const IDLE_MS = 60000;
let openAlerts = "";

// `build` gets a function that closes the dialog with an answer, and gives its contents.
export function ask(title, build) {
  return new Promise((resolve) => {
    let answer, timer;
    const dialog = element("dialog", "", element("h2", "", title));
    const finish = (value) => {
      answer = value;
      dialog.close();
    };
    const wait = () => {
      clearTimeout(timer);
      timer = setTimeout(finish, IDLE_MS);
    };
    dialog.setAttribute("aria-label", title);
    dialog.append(...build(finish));
    dialog.onclick = dialog.onkeyup = wait;
    dialog.onclose = () => {
      clearTimeout(timer);
      dialog.remove();
      resolve(answer);
    };
    document.body.appendChild(dialog).showModal();
    wait();
  });
}

export function confirmed(question, consequence, verb) {
  return ask(question, (finish) => [
    element("p", "", consequence),
    element(
      "div",
      "row",
      button("", () => finish(false), "Cancel"),
      button("danger", () => finish(true), verb),
    ),
  ]);
}

on("alerts", ({ alerts }) => {
  const now = alerts.filter(({ state }) => ["asking", "open"].includes(state)).map(({ id }) => id);
  if (now.length && String(now) !== openAlerts) document.querySelector("dialog")?.close();
  openAlerts = String(now);
});
