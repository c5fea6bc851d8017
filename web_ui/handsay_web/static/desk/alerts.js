// Alerts, as the signer sees them: asked about, under way, or answered.

import { api } from "../api.js";
import { button, element, find, showList } from "../elements.js";
import { icon } from "../icons.js";
import { live, on } from "../live.js";

const dismissed = new Set();

const answer =
  ({ id }, yes) =>
  () =>
    api("POST", `alerts/${id}/answer`, { yes });

function banner(tone, picture, headline, detail, ...buttons) {
  const words = element(
    "p",
    "",
    element("strong", "", headline),
    detail && element("span", "", detail),
  );
  return element("div", `banner ${tone}`, icon(picture), words, ...buttons);
}

function dismiss(alert) {
  dismissed.add(alert.id);
  show();
}

function alertBanner([alert, heard]) {
  if (alert.state === "acknowledged") {
    const coming = `${alert.acknowledged_by} is coming`;
    return banner(
      "coming",
      "check",
      coming,
      "",
      button("", () => dismiss(alert), "OK"),
    );
  }
  if (alert.state === "asking") {
    return banner(
      "request",
      "question",
      alert.label === "CALL" ? "Did you call for help?" : `Did you sign ${alert.label}?`,
      "Tap, or hold up 1 or 2. It calls after 10 seconds.",
      button("", answer(alert, true), "1  Yes, call"),
      button("", answer(alert, false), "2  No"),
    );
  }
  const what =
    alert.label === "CALL"
      ? "Calling for help"
      : `Calling: ${alert.possible ? "possible " : ""}${alert.label}`;
  const detail = heard ? "No one has answered yet." : "No phone is listening.";
  return banner(
    alert.tier,
    "bell",
    what,
    detail + (alert.saved ? "" : " Not saved."),
    button("", answer(alert, false), "Cancel"),
  );
}

function show() {
  const { alerts } = live.alerts;
  // "Is coming" must not seem to answer a later call.
  const answered = alerts
    .filter(({ state }) => state !== "cancelled")
    .slice(-1)
    .filter(({ state }) => state === "acknowledged");
  const shown = [
    ...alerts.filter(({ state }) => state === "asking"),
    ...alerts.filter(({ state, tier }) => state === "open" && tier === "emergency"),
    ...answered.filter(({ id }) => !dismissed.has(id)),
    ...alerts.filter(({ state, tier }) => state === "open" && tier === "request").reverse(),
  ];
  const heard = live.audience.listening.length > 0;
  showList(
    find("#alerts"),
    shown.map((alert) => [alert, heard]),
    alertBanner,
  );
}

on("alerts audience", show);
