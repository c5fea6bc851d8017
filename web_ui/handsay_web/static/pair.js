// The pairing page. A scanned link brings its code after the #, which is sent to no server.

import { api } from "./api.js";
import { find, onSubmit } from "./elements.js";

const form = find("form");
const problem = find("#problem");

function readLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", "/");
  if (link.has("unpaired"))
    problem.textContent = "This device is no longer paired. It gets no messages and no alarms.";
  if (link.has("code")) {
    form.elements.code.value = link.get("code");
    form.elements.name.focus();
  }
}

onSubmit(form, async () => {
  find("button").disabled = true;
  try {
    await api("POST", "pair", Object.fromEntries(new FormData(form)));
    location.reload();
  } catch (error) {
    problem.textContent = error.message;
    find("button").disabled = false;
  }
});

window.addEventListener("hashchange", readLink);
readLink();
