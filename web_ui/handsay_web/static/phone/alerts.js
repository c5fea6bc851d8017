// Alerts, and the one place that decides what the phone is sounding.

import { api } from "../api.js";
import { button, element, find, onClick, showList } from "../elements.js";
import { icon } from "../icons.js";
import { isBlind, isLost, live, on } from "../live.js";
import { timeOf } from "../words.js";
import { keepSounding } from "./sound.js";

const TEST_MS = 4000;
const GRACE_MS = 3000; // Trouble shows at once, but sounds only if it lasts this long.
const dismissed = new Set();
let testing = false;
let troubled = false;
let hushed = false; // By "Silence", until the trouble changes.
let trouble = "";
let graceTimer, testTimer;

const open = (tier) =>
  live.alerts.alerts.filter((alert) => alert.state === "open" && alert.tier === tier);

const hasEnded = (alert) => alert.state !== "open";

function headline({ label, possible }) {
  return label === "CALL"
    ? `${possible ? "Possible call" : "Call"} for help`
    : `${possible ? "Possible " : ""}${label}`;
}

// Whoever comes answers the waiting requests too. Each emergency needs its own tap.
function acknowledge({ id }) {
  const ids = new Set([id, ...open("request").map((request) => request.id)]);
  return Promise.all([...ids].map((each) => api("POST", `alerts/${each}/acknowledge`)));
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
  const words = element("p", "", element("strong", "", headline(alert)), detail);
  const answer = button("", () => acknowledge(alert), "I’m coming");
  return element("div", `banner ${alert.tier}`, icon("bell"), words, answer);
}

// For alerts that ended in the same way.
function endedBanner(alerts) {
  const { state, acknowledged_by: name } = alerts[0];
  const outcome = state === "cancelled" ? "The signer cancelled it" : `${name} is going`;
  const words = element(
    "p",
    "",
    element("strong", "", outcome),
    element("span", "", alerts.map(headline).join(" · ")),
  );
  const dismiss = () => {
    for (const { id } of live.alerts.alerts.filter(hasEnded)) dismissed.add(id);
    show();
  };
  return element("div", "banner coming", icon("check"), words, button("", dismiss, "OK"));
}

function sound() {
  const [emergencies, requests] = [open("emergency"), open("request")];
  const raised = (alerts) => String(alerts.map(({ id, count }) => [id, count]));
  const unanswerable = isLost(); // Only then may "Silence" stop an alert.
  if (testing) keepSounding("emergency");
  else if (hushed && unanswerable) keepSounding(null);
  else if (emergencies.length) keepSounding("emergency");
  else if (requests.length) keepSounding("request", raised(requests));
  else keepSounding(troubled && !hushed ? "trouble" : null);
  find("#silence").hidden = !trouble || hushed;
}

function show() {
  const raised = [...open("emergency"), ...open("request")];
  const ended = live.alerts.alerts.filter((alert) => hasEnded(alert) && !dismissed.has(alert.id));
  const latest = ended.filter((alert) => alert.acknowledged_by === ended.at(-1).acknowledged_by);
  // "Is going" must not seem to answer a call that is still open.
  if (raised.length) showList(find("#alerts"), raised, alertBanner);
  else showList(find("#alerts"), latest.length ? [latest] : [], endedBanner);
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
  if (trouble)
    graceTimer = setTimeout(() => {
      troubled = true;
      sound();
    }, GRACE_MS);
  sound();
});
onClick("#silence", () => {
  hushed = true;
  sound();
});
onClick("#test-alarm", () => test(true));
