// Sending typed or tapped words. They leave the box for typing only once they have arrived.

import { api } from "./api.js";
import { find, onSubmit, toast } from "./elements.js";
import { announce, live } from "./live.js";

const form = find("#compose");
const field = form.elements.text;
const sending = new Set();
let unsure = null; // The last try, if it may have arrived. Its key makes another try harmless.
let visit; // The visit during which the typing began: a reply must not reach the next visitor.

const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export async function send(text, extra = {}) {
  if (sending.has(text)) return;
  const typed = () => field.value.trim() === text;
  const key = unsure?.text === text ? unsure.key : newKey();
  sending.add(text);
  try {
    const during = (typed() ? visit : null) ?? live.visit.number;
    await api("POST", "messages", { text, key, visit: during, ...extra });
  } catch (error) {
    unsure = { text, key };
    if (!field.value && !extra.alert) field.value = text;
    if (error.status) visit = null;
    else visit ??= live.visit.number;
    error.message = `Not sent. ${error.message}`;
    throw error;
  } finally {
    sending.delete(text);
  }
  unsure = null;
  if (typed()) [field.value, visit] = ["", null];
  toast("");
  announce("sent", text);
}

field.addEventListener("input", () => {
  unsure = null;
  visit = field.value ? (visit ?? live.visit.number) : null;
});
onSubmit(form, () => field.value.trim() && send(field.value.trim()));
