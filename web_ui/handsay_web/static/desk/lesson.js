// Teaching a sign. The box leads the lesson, and this shows each step beside the mirror.

import { ACTIONS } from "../actions.js";
import { api } from "../api.js";
import { element, find, onClick, onSubmit, toast, write } from "../elements.js";
import { live, on } from "../live.js";
import { goHome, onOpen, openView } from "../views.js";
import { signList } from "../words.js";
import { asTeacher } from "./controls.js";

const TAKES = 3;
const CALL_SIGN = "CALL SIGN"; // Not CALL, which is a sign of its own.

const form = find("#teach form");
let asked; // The lesson that this page began, for another try.

export function offerLesson(name = "", action = "") {
  form.elements.name.value = name;
  form.elements.action.value = action;
  openView("teach");
}

async function begin(lesson) {
  asked = lesson;
  if (await asTeacher("POST", "lesson", lesson)) goHome();
}

function words({ step, name, seconds, heard }) {
  const last = heard.at(-1);
  const verdict =
    last?.label === name && last.sure ? "✓ Recognised" : last ? "Not this time" : "Now try it";
  return {
    countdown: [String(seconds), "Get ready, with your hands down."],
    recording: ["Sign now", "Once, then lower your hands."],
    checking: ["Checking…", ""],
    trying: [verdict, last ? "" : "It is saved. Sign it to see how it is read. Nothing is sent."],
    failed: ["That did not work", ""],
  }[step];
}

function show(lesson) {
  if (lesson.step === "none") return;
  const { step, name, take } = lesson;
  const [prompt, advice] = words(lesson);
  const taking = step === "countdown" || step === "recording";
  find("#lesson").dataset.step = step;
  write(find("#lesson-title"), taking ? `${name} · take ${take} of ${TAKES}` : name);
  write(find("#lesson-prompt"), prompt);
  write(find("#lesson-advice"), advice);
  find("#lesson-heard").replaceChildren(signList(lesson.heard));
  find("#lesson-remarks").replaceChildren(
    ...lesson.remarks.map((remark) => element("li", "", remark)),
  );
  find("#lesson-keep").hidden = step !== "trying";
  find("#lesson-again").hidden = step !== "failed";
  write(find("#lesson-stop"), step === "trying" ? "Discard" : "Cancel");
}

form.elements.action.append(
  ...Object.entries(ACTIONS).map(([action, does]) => new Option(does, action)),
);
onOpen("teach", ({ action }) => offerLesson(action ? CALL_SIGN : "", action));
onSubmit(form, () =>
  begin({ name: form.elements.name.value, action: form.elements.action.value || undefined }),
);
onClick("#lesson-again", () => begin(asked ?? { name: live.lesson.name }));
onClick("#lesson-stop", () => {
  const saved = ["checking", "trying"].includes(live.lesson.step);
  return saved ? asTeacher("DELETE", "lesson", { forget: true }) : api("DELETE", "lesson");
});
onClick("#lesson-keep", async () => {
  const { name } = live.lesson;
  await api("DELETE", "lesson");
  toast(`${name} is learnt.`);
});
on("lesson", show);
