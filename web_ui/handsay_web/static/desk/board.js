// The picture board: a tab for each group of tiles. A tap sends the tile's words.

import { send } from "../compose.js";
import { button, element, find, showList } from "../elements.js";
import { icon } from "../icons.js";
import { live, on } from "../live.js";

let chosen;

function tab(group) {
  return button("tab", () => show(group), group);
}

function tile({ picture, label, text, alert }) {
  const image = element("span", "picture", picture);
  image.setAttribute("aria-hidden", "true");
  return button(
    `tile ${alert ?? ""}`,
    () => send(text, alert ? { alert } : {}),
    image,
    label,
    alert && icon("bell"),
  );
}

function show(group) {
  const { board } = live.preferences;
  const groups = [...new Set(board.map((each) => each.group))];
  chosen = groups.includes(group) ? group : groups[0];
  showList(find("#groups"), groups, tab);
  for (const each of find("#groups").children)
    each.setAttribute("aria-pressed", each.textContent === chosen);
  showList(
    find("#tiles"),
    board.filter((each) => each.group === chosen),
    tile,
  );
}

on("preferences", () => show(chosen));
