// Alerts, and the one place that decides what the phone is sounding.

import { api } from "../api.js";
import { button, element, find, onClick, showList } from "../elements.js";
import { icon } from "../icons.js";
import { isBlind, isLost, live, on } from "../live.js";
import { timeOf } from "../words.js";
import { keepSounding } from "./sound.js";

const TEST_MS = 4000;
const GRACE_MS = 3000; // Trouble shows at once, but a connection that comes straight back wakes no one.
const dismissed = new Set();
let testing = false;
let troubled = false;
let hushed = false; // By "Silence", until the trouble changes.
let trouble = "";
let graceTimer, testTimer;

const open = (tier) =>
  live.alerts.alerts.filter((alert) => alert.state === "open" && alert.tier === tier);

function headline({ label, possible }) {
  return label === "CALL"
    ? `${possible ? "Possible call" : "Call"} for help`
    : `${possible ? "Possible " : ""}${label}`;
}

function alertBanner(alert) {
  const facts = [
    alert.count > 1 && `${alert.count} times`,
    alert.possible && "not confirmed",
    !alert.saved && "not saved",
  ];
  const kind = alert.tier === "emergency" ? "Emergency" : "Request";
  const detail = element(
    "span",
    "",
    `${kind} · `,
    timeOf(alert.time),
    ...facts.map((fact) => fact && ` · ${fact}`),
  );
  if (alert.state === "open") {
    const words = element("p", "", element("strong", "", headline(alert)), detail);
    const answer = button("", () => api("POST", `alerts/${alert.id}/acknowledge`), "I’m coming");
    return element("div", `banner ${alert.tier}`, icon("bell"), words, answer);
  }
  const outcome =
    alert.state === "cancelled" ? "The signer cancelled it" : `${alert.acknowledged_by} is going`;
  const words = element(
    "p",
    "",
    element("strong", "", outcome),
    element("span", "", headline(alert)),
  );
  const dismiss = () => {
    dismissed.add(alert.id);
    show();
  };
  return element("div", "banner coming", icon("check"), words, button("", dismiss, "OK"));
}

function sound() {
  const [emergencies, requests] = [open("emergency"), open("request")];
  const raised = (alerts) => String(alerts.map(({ id, count }) => [id, count]));
  if (testing) keepSounding("emergency");
  else if (hushed && isLost())
    keepSounding(null); // An alert cannot be answered from here now.
  else if (emergencies.length) keepSounding("emergency");
  else if (requests.length) keepSounding("request", raised(requests));
  else keepSounding(troubled && !hushed ? "trouble" : null);
  find("#silence").hidden = !trouble || hushed;
}

function show() {
  const ended = live.alerts.alerts.filter(({ state }) => state !== "open").slice(-1);
  const raised = [...open("emergency"), ...open("request")];
  showList(
    find("#alerts"),
    [...raised, ...ended.filter(({ id }) => !dismissed.has(id))],
    alertBanner,
  );
  document.body.classList.toggle("alarmed", open("emergency").length > 0);
  sound();
}

function test(starting) {
  testing = starting;
  find("#testing").hidden = !testing;
  clearTimeout(testTimer);
  if (testing) testTimer = setTimeout(test, TEST_MS, false);
  sound();
}

on("alerts", show);
on("connection health", () => {
  const now = isLost() ? "lost" : isBlind() ? "blind" : "";
  if (now === trouble) return;
  [trouble, troubled, hushed] = [now, false, false];
  clearTimeout(graceTimer);
  if (trouble) graceTimer = setTimeout(() => sound((troubled = true)), GRACE_MS);
  sound();
});
onClick("#silence", () => sound((hushed = true)));
onClick("#test-alarm", () => test(true));
