// Set-up and the owner's views: the PIN, pairing, and who is paired.

import { confirmed } from "../dialogs.js";
import { button, element, find, onClick, reporting, showList, toast, write } from "../elements.js";
import { live, on } from "../live.js";
import { asOwner, choosePin, eraseAll, unlocked } from "../pin.js";
import { goBack, onOpen, openView } from "../views.js";
import { timeOf } from "../words.js";

const QR_MARGIN = 4; // Modules of white that a scanner needs round the code.
let expiry;
let pairedBefore = 0;

function showSetUp() {
  const { has_pin: hasPin, paired } = live.audience;
  const { phones } = live.hello;
  const callSign = Object.values(live.preferences.bindings).includes("call");
  for (const [step, done] of Object.entries({
    pin: hasPin,
    phone: paired.length > 0,
    call: callSign,
  })) {
    find(`#step-${step}`).classList.toggle("done", done);
  }
  write(find("#step-pin button"), hasPin ? "Change the PIN" : "Choose a PIN");
  find("#set-up").hidden = hasPin && (paired.length > 0 || !phones);
  find("#no-phones").hidden = phones;
  for (const each of document.querySelectorAll("[data-opens=pairing]")) each.disabled = !phones;
}

function drawQr(rows) {
  const canvas = find("#qr");
  canvas.width = canvas.height = rows.length + 2 * QR_MARGIN;
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = "#000";
  rows.forEach((row, y) => {
    [...row].forEach((dark, x) => Number(dark) && pen.fillRect(x + QR_MARGIN, y + QR_MARGIN, 1, 1));
  });
}

async function offerCode({ role }) {
  const offer = await asOwner("POST", "codes", { role });
  if (!offer) return;
  drawQr(offer.qr);
  write(find("#code"), offer.code);
  write(find("#code-life"), `It works once, for ${Math.round(offer.seconds / 60)} minutes.`);
  find("#addresses").replaceChildren(
    ...offer.addresses.map((address) => element("b", "", address)),
  );
  find("#browser-warning").hidden = !offer.warning;
  write(find("#fingerprint"), offer.fingerprint ?? "");
  pairedBefore = live.audience.paired.length;
  clearTimeout(expiry);
  expiry = setTimeout(
    () => leavePairing("The code has run out. Ask for a new one."),
    offer.seconds * 1000,
  );
  openView("pairing", role === "desk" ? "Pair a tablet as a desk" : "Pair a phone");
}

function leavePairing(why) {
  if (live.view !== "pairing") return;
  goBack();
  toast(why);
}

function deviceItem({ id, name, role, time }) {
  const remove = button(
    "",
    async () => {
      if (
        !(await confirmed(`Remove ${name}?`, "It will get no more messages or alarms.", "Remove"))
      )
        return;
      if (await asOwner("DELETE", `devices/${id}`)) await showDevices();
    },
    "Remove",
  );
  remove.setAttribute("aria-label", `Remove ${name}`);
  const facts = element(
    "small",
    "",
    role === "desk" ? "Desk, paired " : "Phone, paired ",
    timeOf(time),
  );
  return element("li", "", element("p", "", element("b", "", name), facts), remove);
}

async function showDevices() {
  const answer = await asOwner("GET", "devices");
  if (answer) showList(find("#device-list"), answer.devices, deviceItem);
}

for (const name of ["settings", "devices"])
  onOpen(name, async () => (await unlocked()) && openView(name));
onOpen("pairing", offerCode);

async function changePin() {
  if (live.audience.has_pin && !(await unlocked())) return;
  if (await choosePin()) toast("The PIN is set.");
}

onClick("#step-pin button", changePin);
onClick("#change-pin", changePin);
onClick("#erase-all", eraseAll);

on("hello audience preferences", showSetUp);
on(
  "audience",
  ({ paired }) => paired.length > pairedBefore && leavePairing(`${paired.at(-1)} is paired.`),
);
on(
  "view",
  reporting((name) => name === "devices" && showDevices()),
);
