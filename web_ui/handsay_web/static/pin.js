// The owner's PIN: a pad to enter it, and a short memory of it.

import { api } from "./api.js";
import { ask, confirmed } from "./dialogs.js";
import { button, element, toast } from "./elements.js";
import { live, on } from "./live.js";

const HELD_MS = 120000; // Since it was last used. It is also forgotten back at the conversation.
let held = "";
let timer;

function hold(pin) {
  held = pin;
  clearTimeout(timer);
  timer = setTimeout(() => (held = ""), HELD_MS);
}

// Gives the PIN once `check` has let it pass, or nothing if the user gives up.
function enter(title, advice, check) {
  return ask(title, (finish) => {
    const field = Object.assign(element("input"), { type: "password", maxLength: 12 });
    field.autocomplete = "off";
    field.inputMode = "none";
    field.setAttribute("aria-label", "PIN");
    const note = element("p", "note", advice);
    note.setAttribute("role", "status");
    const accept = element("button", "primary", "OK");
    const digit = (number) =>
      button("", () => (field.value = (field.value + number).slice(0, 12)), number);
    const rub = button("", () => (field.value = field.value.slice(0, -1)), "⌫");
    rub.setAttribute("aria-label", "Delete a digit");
    const pad = element("div", "pad", ...[..."123456789"].map(digit), rub, digit("0"), accept);
    const form = element(
      "form",
      "pin",
      note,
      field,
      pad,
      button("", () => finish(), "Cancel"),
    );
    form.onsubmit = async (event) => {
      event.preventDefault();
      const pin = field.value;
      accept.disabled = true;
      try {
        if (!/^[0-9]{4,12}$/.test(pin)) throw new Error("A PIN has 4 to 12 digits.");
        await check(pin);
        finish(pin);
      } catch (error) {
        note.textContent = error.message;
        note.classList.add("wrong");
        field.value = "";
        accept.disabled = false;
        field.focus();
      }
    };
    return [form];
  });
}

export async function choosePin() {
  const advice = "4 to 12 digits. It guards pairing, settings and erasing.";
  const first = await enter("Choose a PIN", advice, () => {});
  const saved =
    first &&
    (await enter("Enter it again", "To be sure that it is the one you meant.", (pin) => {
      if (pin !== first) throw new Error("That is not the same. Try again, or cancel.");
      return api("POST", "pin", { pin }, held);
    }));
  if (saved) hold(saved);
  return Boolean(saved);
}

// Whether the owner is here.
export async function unlocked() {
  if (!live.audience.has_pin && !held) return choosePin();
  const advice = "Forgotten? Run “handsay pin” on the box.";
  hold(
    held || (await enter("Enter the owner’s PIN", advice, (pin) => api("GET", "devices", {}, pin))),
  );
  return Boolean(held);
}

// A request that needs the PIN. Gives nothing if the user gives up.
export async function asOwner(method, path, body) {
  if (!(await unlocked())) return null;
  try {
    return await api(method, path, body, held);
  } catch (error) {
    if (error.status === 403) held = "";
    throw error;
  } finally {
    if (live.view === "talk") held = "";
  }
}

export async function eraseAll() {
  const consequence = "They go from the box and from every phone, and cannot be brought back.";
  if (!(await confirmed("Erase all messages?", consequence, "Erase all"))) return;
  if (await asOwner("DELETE", "messages")) toast("All messages were erased.");
}

on("view", (name) => name === "talk" && (held = ""));
