// The owner's lists: alert signs, bound signs, the picture board and quick replies.
//
// Each is a list of rows under a form for one row, and every change is saved at once.

import { ACTIONS } from "./actions.js";
import { element, find, iconButton, onClick, onSubmit, showList } from "./elements.js";
import { announce, live, on } from "./live.js";
import { asOwner, unlocked } from "./pin.js";
import { onOpen, openView } from "./views.js";

const TIERS = { request: "Request", emergency: "Emergency" };
const SIGN = { label: "Sign", longest: 80 };

const signOf = (row) => row.sign.toUpperCase().split(/\s+/).join(" ");
const signsIn = (rows, tier) => rows.filter((row) => row.tier === tier).map(signOf);

const LISTS = {
  alerts: {
    title: "Alert signs",
    about: "A request chimes. An emergency sounds on every phone until someone answers.",
    fields: { sign: SIGN, tier: { label: "Raises", options: TIERS } },
    read: (all) =>
      ["emergency", "request"].flatMap((tier) =>
        all[`${tier}_signs`].map((sign) => ({ sign, tier })),
      ),
    write: (rows) => ({
      request_signs: signsIn(rows, "request"),
      emergency_signs: signsIn(rows, "emergency"),
    }),
    describe: (row) => [row.sign, TIERS[row.tier]],
  },
  bindings: {
    title: "Signs as buttons",
    about: "A bound sign works a button, and no longer appears in messages.",
    fields: { sign: SIGN, action: { label: "Does", options: ACTIONS } },
    read: (all) => Object.entries(all.bindings).map(([sign, action]) => ({ sign, action })),
    write: (rows) => ({
      bindings: Object.fromEntries(rows.map((row) => [signOf(row), row.action])),
    }),
    describe: (row) => [row.sign, ACTIONS[row.action]],
  },
  board: {
    title: "Picture board",
    about: "A picture is an emoji or a few characters. A new group makes a new tab.",
    ordered: true,
    fields: {
      group: { label: "Group", longest: 40 },
      picture: { label: "Picture", longest: 16, optional: true },
      label: { label: "Label", longest: 40 },
      text: { label: "Sends", longest: 200 },
      alert: { label: "Alert", options: { "": "None", ...TIERS } },
    },
    read: (all) => all.board,
    write: (rows) => ({ board: rows.map((row) => ({ ...row, alert: row.alert || null })) }),
    describe: (row) => [
      `${row.picture} ${row.label}`,
      [row.group, row.text, TIERS[row.alert]].filter(Boolean).join(" · "),
    ],
  },
  replies: {
    title: "Quick replies",
    about: "Every phone offers these, to send with one tap.",
    ordered: true,
    fields: { text: { label: "Reply", longest: 200 } },
    read: (all) => all.quick_replies.map((text) => ({ text })),
    write: (rows) => ({ quick_replies: rows.map((row) => row.text) }),
    describe: (row) => [row.text],
  },
};

const form = find("#editor form");
const fields = find("#editor-fields");
let list; // The one on show.
let editing = null; // The row in the form, unless it is a new one.

const rows = () => [...list.read(live.preferences)];
const placeOf = (row) => rows().findIndex((other) => JSON.stringify(other) === JSON.stringify(row));

function save(changed) {
  return asOwner("PATCH", "preferences", list.write(changed));
}

function field([name, { label, longest, optional, options }]) {
  const choices = Object.entries(options ?? {}).map(([value, words]) => new Option(words, value));
  const control = options ? element("select", "", ...choices) : element("input");
  if (!options) Object.assign(control, { type: "text", required: !optional, maxLength: longest });
  control.name = name;
  return element("label", `field ${name}`, label, control);
}

function edit(row) {
  editing = row;
  form.reset();
  for (const [name, value] of Object.entries(row ?? {})) form.elements[name].value = value ?? "";
  find("#editor-save").textContent = row ? "Save" : "Add";
  find("#editor-cancel").hidden = !row;
  if (row) form.querySelector("input").focus();
}

function moveUp(row) {
  const [all, place] = [rows(), placeOf(row)];
  const above = all.findLastIndex((other, at) => at < place && other.group === row.group);
  if (above < 0) return;
  [all[above], all[place]] = [row, all[above]];
  return save(all);
}

function rowItem(row) {
  const [name, detail] = list.describe(row);
  return element(
    "li",
    "",
    element("p", "", element("b", "", name), detail && element("small", "", detail)),
    list.ordered && iconButton("up", `Move up ${name}`, () => moveUp(row)),
    iconButton("edit", `Edit ${name}`, () => edit(row)),
    iconButton("trash", `Remove ${name}`, () =>
      save(rows().filter((_, at) => at !== placeOf(row))),
    ),
  );
}

function showRows() {
  if (list) showList(find("#editor-rows"), rows(), rowItem);
}

onOpen("editor", async (data) => {
  if (!(await unlocked())) return;
  list = LISTS[data.list];
  find("#editor-about").textContent = list.about;
  fields.replaceChildren(...Object.entries(list.fields).map(field));
  edit(null);
  showRows();
  openView("editor", list.title);
});

onSubmit(form, async () => {
  const row = Object.fromEntries(
    [...new FormData(form)].map(([name, value]) => [name, value.trim()]),
  );
  const place = placeOf(editing);
  const all = rows();
  all[place < 0 ? all.length : place] = row;
  const rival = (other) => other !== row && row.sign && signOf(other) === signOf(row);
  if (!(await save(all.filter((other) => !rival(other))))) return;
  edit(null);
  announce("edited", row);
});

onClick("#editor-cancel", () => edit(null));
on("preferences", showRows);
