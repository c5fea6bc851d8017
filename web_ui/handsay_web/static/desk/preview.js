// The mirror: the camera's picture with each hand's skeleton and box, and a box round the face.

import { live, on } from "../live.js";
import { follow } from "../stream.js";
import "../views.js";

const HEIGHT = 480;
const USUAL_ASPECT = 4 / 3;
const WIDE_ASPECT = 16 / 9;
const FINGERS = [
  [0, 1, 2, 3, 4],
  [5, 6, 7, 8],
  [9, 10, 11, 12],
  [13, 14, 15, 16],
  [17, 18, 19, 20],
];
const PALM = [0, 5, 9, 13, 17, 0];
const ACCENT = "#3ee0cd";
const BOX_MARGIN = 0.035; // Like every length here, in picture heights.

const figure = document.querySelector("#preview");
const canvas = figure.querySelector("canvas");
const pen = canvas.getContext("2d");
let aspect = USUAL_ASPECT;
let drawing = false;

function stroke(colour, width) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

function drawBox(left, top, right, bottom, colour) {
  pen.beginPath();
  pen.roundRect(left, top, right - left, bottom - top, 0.025);
  stroke(colour, 0.005);
}

function drawHand(points) {
  pen.beginPath();
  for (const [first, ...rest] of [PALM, ...FINGERS]) {
    pen.moveTo(...points[first]);
    for (const point of rest) pen.lineTo(...points[point]);
  }
  stroke("#0008", 0.009);
  stroke("#fff", 0.005);
  pen.fillStyle = ACCENT;
  for (const [x, y] of points) {
    pen.beginPath();
    pen.arc(x, y, 0.008, 0, 2 * Math.PI);
    pen.fill();
  }
  const xs = points.map(([x]) => x);
  const ys = points.map(([, y]) => y);
  const [left, top] = [Math.min(...xs) - BOX_MARGIN, Math.min(...ys) - BOX_MARGIN];
  drawBox(left, top, Math.max(...xs) + BOX_MARGIN, Math.max(...ys) + BOX_MARGIN, ACCENT);
}

function drawHead([x, y, height]) {
  drawBox(x - height / 2, y - height / 2, x + height / 2, y + height / 2, "#fff9");
}

function draw(picture, hands, head) {
  // A recording does not state its picture's width, so a point beyond the edge widens it.
  const reach = Math.max(aspect, ...hands.flat().map(([x]) => x));
  aspect = picture ? picture.width / picture.height : reach > aspect ? WIDE_ASPECT : aspect;
  const width = Math.round(HEIGHT * Math.min(aspect, 4));
  if (canvas.width !== width || canvas.height !== HEIGHT) {
    Object.assign(canvas, { width, height: HEIGHT });
    figure.style.setProperty("--aspect", width / HEIGHT);
  }
  pen.setTransform(-HEIGHT, 0, 0, HEIGHT, width, 0);
  pen.lineCap = pen.lineJoin = "round";
  pen.clearRect(0, 0, aspect, 1);
  if (picture) pen.drawImage(picture, 0, 0, aspect, 1);
  if (head) drawHead(head);
  hands.forEach(drawHand);
  figure.dataset.shows = picture ? "picture" : hands.length || head ? "skeleton" : "nothing";
  figure.dataset.hands = hands.length;
}

function decoded(jpeg) {
  const bytes = Uint8Array.from(atob(jpeg), (character) => character.charCodeAt(0));
  return createImageBitmap(new Blob([bytes], { type: "image/jpeg" }));
}

async function showView({ jpeg, hands, head }) {
  if (drawing) return; // A slow screen drops pictures and does not lag.
  drawing = true;
  try {
    const picture = jpeg && (await decoded(jpeg));
    draw(picture, hands, head);
    picture?.close();
  } finally {
    drawing = false;
  }
}

// The box encodes pictures only while someone is watching.
const reconsider = follow("/api/preview", {
  names: ["view"],
  heard: (_, view) => showView(view),
  lost: () => draw(null, [], null),
  wanted: () => !document.hidden && live.view === "talk",
});
on("view", reconsider);
