// Line icons on a 24 by 24 grid. An element with `data-icon` gets one in front of its text.

const SVG = "http://www.w3.org/2000/svg";
const CAMERA =
  "M5 6h9a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2zm11 5 5-3v8l-5-3";
const PATHS = {
  back: "m15 5-7 7 7 7",
  bell: "M4 17h16l-2-3v-4a6 6 0 0 0-12 0v4zm6 3.5h4",
  board: "M4 4h6v6H4zm10 0h6v6h-6zM4 14h6v6H4zm10 0h6v6h-6z",
  book: "M12 7C10 5 7 5 3 5v13c4 0 7 0 9 2 2-2 5-2 9-2V5c-4 0-7 0-9 2v13",
  camera: CAMERA,
  "camera-off": `${CAMERA}M3 3l16 18`,
  check: "m5 13 4 4L19 7",
  close: "M6 6l12 12M18 6 6 18",
  download: "M12 4v11m-5-5 5 5 5-5M5 20h14",
  edit: "m4 20 1-5L16 4l4 4L9 19z",
  hand: "M9 13V5m4 7V3m4 9V5m3.5 3v7a7 7 0 0 1-13 3.5L4 13",
  keyboard: "M3 6h18v12H3zm4 4h0m3.3 0h0m3.4 0h0m3.3 0h0M8 14h8",
  leave: "M10 4H5v16h5m0-8h10m-4-4 4 4-4 4",
  lock: "M5 11h14v9H5zm3 0V8a4 4 0 0 1 8 0v3",
  menu: "M4 7h16M4 12h16M4 17h16",
  mode: "M4 8h15m-4-4 4 4-4 4m5 4H5m4-4-4 4 4 4",
  phone: "M9 3h6a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H9a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zm2 14h2",
  question: "M8 8.5a4 4 0 1 1 6 3.5c-1.3.7-2 1.5-2 3m0 4.5v0",
  reply: "M4 5h16v11H9l-5 4z",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zm5 12 5 5",
  send: "M4 4l17 8-17 8 3-8zm3 8h6",
  sound: "M4 9h4l5-4v14l-5-4H4zm12.5 0a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  undo: "M9 4 4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  up: "M12 19V5m-6 6 6-6 6 6",
};

export function icon(name) {
  const picture = document.createElementNS(SVG, "svg");
  picture.classList.add("icon");
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return picture;
}

for (const each of document.querySelectorAll("[data-icon]")) each.prepend(icon(each.dataset.icon));
