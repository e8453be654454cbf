// The dialog in which a speaker is chosen by name: macros/speakers.html has its markup.

import { on } from "../design/page.js";

let answer = () => {};

/** Resolves to {id, name}; to {name} alone for somebody new, when `orNew`; or to null when dismissed. */
export function pickSpeaker(title, { orNew = false, except = "", typed = "" } = {}) {
  const dialog = document.getElementById("picker");
  const form = dialog.querySelector("form");
  dialog.querySelector("h2").textContent = title;
  form.reset();
  form.elements.q.value = typed;
  form.elements.or_new.value = orNew;
  form.elements.without.value = except;
  dialog.querySelector(".choices").replaceChildren();
  dialog.showModal();
  showChoices(form);
  return new Promise((resolve) => {
    answer = resolve;
    dialog.onclose = () => dialog.open || resolve(null);
  });
}

function showChoices(form) {
  return htmx.ajax("GET", `/speakers/choices?${new URLSearchParams(new FormData(form))}`, "#picker .choices");
}

on("input", "#picker form", showChoices);

on("click", "#picker [data-name]", (choice) => {
  answer({ id: Number(choice.value) || undefined, name: choice.dataset.name });
  choice.closest("dialog").close();
});

// Enter takes the first choice, but only once the list is that of what was typed.
on("submit", "#picker form", (form, event) => {
  event.preventDefault();
  const takeFirst = () => {
    const list = document.querySelector("#picker [data-query]");
    if (list?.dataset.query === form.elements.q.value.trim().normalize()) list.querySelector("button")?.click();
    else if (form.closest("dialog").open) setTimeout(takeFirst, 50);
  };
  if (form.elements.q.value.trim()) takeFirst();
});

on("keydown", "#picker", (dialog, event) => {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  const stops = [...dialog.querySelectorAll("[type=search], [data-name]")];
  stops[stops.indexOf(document.activeElement) + by]?.focus();
});
