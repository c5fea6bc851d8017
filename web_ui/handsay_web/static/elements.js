// Building the page. What people sign, type or teach only ever becomes text nodes.

import { icon } from "./icons.js";

const TOAST_MS = 8000;
let toastTimer;

export const find = (selector) => document.querySelector(selector);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

export function button(className, action, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", reporting(action));
  return made;
}

export function iconButton(name, label, action) {
  const made = button("quiet", action, icon(name));
  made.setAttribute("aria-label", label);
  return made;
}

export function onClick(selector, action) {
  find(selector).addEventListener("click", reporting(action));
}

export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    reporting(action)();
  });
}

// Leaves equal text alone, so that a screen reader does not say it again.
export function write(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

// Makes `list` show `values`. Items that did not change stay in place, under a finger or a focus.
export function showList(list, values, build) {
  const keys = values.map((value) => JSON.stringify(value));
  const wanted = new Set(keys);
  for (const item of [...list.children]) if (!wanted.has(item.shows)) item.remove();
  values.forEach((value, place) => {
    const there = list.children[place] ?? null;
    if (there?.shows === keys[place]) return;
    list.insertBefore(Object.assign(build(value), { shows: keys[place] }), there);
  });
  while (list.children.length > values.length) list.lastElementChild.remove();
}

export function toast(words) {
  find("#toast").textContent = words;
  clearTimeout(toastTimer);
  if (words) toastTimer = setTimeout(toast, TOAST_MS, "");
}

// The action, with any failure put into words on the page.
export function reporting(action) {
  return async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      toast(error.message);
      if (!("status" in error)) throw error; // Not a refusal but a fault of the page.
    }
  };
}
