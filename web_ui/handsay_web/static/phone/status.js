// Whether this phone can be relied on at this moment, and if not, why.

import { api } from "../api.js";
import { confirmed } from "../dialogs.js";
import { find, onClick, write } from "../elements.js";
import { faults, isBlind, isLost, live, on } from "../live.js";
import { isAudible } from "./sound.js";

// The word in the header, its tone, and the banner's headline and detail.
function condition() {
  if (isLost()) {
    const advice =
      "No message or alarm can reach this phone. Check the Wi-Fi and the box. If this goes on, reload.";
    return ["Not connected", "bad", "Not connected", advice];
  }
  if (!live.connection) return ["Connecting", "warning"];
  if (isBlind())
    return ["Cannot see", "bad", "The box cannot see", `Signing is not being read. ${faults()}`];
  if (live.controls.paused) {
    return [
      "Paused",
      "warning",
      "The signer paused the camera",
      `Signing is not being read. They can still type and call. ${faults()}`,
    ];
  }
  return faults()
    ? ["Listening", "warning", "The box needs attention", faults()]
    : ["Listening", "good"];
}

function show() {
  const [word, tone, headline = "", detail = ""] = condition();
  write(find("#condition"), word);
  find("#condition").className = tone;
  write(find("#trouble strong"), headline);
  write(find("#trouble span"), detail);
  find("#trouble").hidden = !headline;
  find("#trouble").className = `banner ${tone === "bad" ? "fault" : "notice"}`;
  find("#reload").hidden = !isLost();
  const calling = live.alerts.alerts.some(({ state }) => state === "open");
  document.title = [calling ? "Alert" : headline, live.hello.box ?? "handsay"]
    .filter(Boolean)
    .join(" · ");
}

function showReadiness() {
  find("#muted").hidden = isAudible();
  find("#may-sleep").hidden = live.awake !== false || !isAudible();
}

on("connection health controls alerts", show);
on("audible awake connection", showReadiness);
on("hello", ({ box, name }) => {
  write(find("#box"), box);
  write(find("#paired-as"), `Paired with ${box} as ${name}.`);
  if (location.hash) history.replaceState(null, "", "/");
});

// A browser's exception for the box's certificate runs out, and only a reload asks for it again.
onClick("#reload", () => location.reload());
onClick("#unpair", async () => {
  if (!(await confirmed("Unpair this phone?", "It will get no more messages or alarms.", "Unpair")))
    return;
  await api("DELETE", "pair");
  location.reload();
});
