// The signer's buttons. One with `data-control` sends that action to the box.

import { api } from "../api.js";
import { find, onClick, reporting, toast, write } from "../elements.js";
import { icon } from "../icons.js";
import { isKiosk, live, on } from "../live.js";
import { asOwner } from "../pin.js";
import { goHome } from "../views.js";
import { hasWords } from "../words.js";

const MODES = { auto: "Auto", letters: "Letters", digits: "Digits", signs: "Signs" };

export const control = (action, body) => api("POST", `controls/${action}`, body);

// A request that teaches the box, which in a kiosk only the owner may do.
export const asTeacher = (...request) => (isKiosk() ? asOwner : api)(...request);

for (const each of document.querySelectorAll("[data-control]")) {
  each.addEventListener(
    "click",
    reporting(() => control(each.dataset.control)),
  );
}

for (const each of document.querySelectorAll("[data-mode]")) {
  each.addEventListener(
    "click",
    reporting(async () => {
      await control("mode", { mode: each.dataset.mode });
      goHome();
    }),
  );
}

onClick("#pause", () => control("pause", { paused: !live.controls.paused }));
onClick("#resume", () => control("pause", { paused: false }));
onClick("#remember", async () => {
  const label = live.draft.corrected;
  if (await asTeacher("POST", "controls/remember"))
    toast(`Remembered as your way to sign ${label}.`);
});

on("controls", ({ mode, paused }) => {
  write(find("#mode-name"), MODES[mode]);
  for (const each of document.querySelectorAll("[data-mode]")) {
    each.setAttribute("aria-pressed", each.dataset.mode === mode);
  }
  find("#pause").replaceChildren(
    icon(paused ? "camera" : "camera-off"),
    paused ? "Resume" : "Pause",
  );
});

on("draft", (draft) => {
  find("[data-control=clear]").disabled = find("[data-control=send]").disabled = !hasWords(draft);
  find("[data-control=question]").setAttribute("aria-pressed", Boolean(draft.question));
});

on("sent", goHome);
