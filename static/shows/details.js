// The part of a show's page that is there with or without results.

import { api, fieldValues, onSubmit, visit } from "../design/api.js";
import { on } from "../design/page.js";

// A show without results has no player yet, so its page is loaded afresh when they come.
on("redrawn", "[data-analysed]", () => document.querySelector(".stage") ?? location.reload());

onSubmit("#details", async (form) => {
  const { title, channel, ...airTime } = fieldValues(form);
  // An air time that nobody touched keeps the zone it was given in.
  const retimed = [...form.querySelectorAll("[name=aired_at], [name=zone]")].some((field) => field.dataset.touched);
  if ("dateOnly" in form.elements.aired_at.dataset) airTime.aired_at &&= airTime.aired_at.replace(/T00:00(:00)?$/, "");
  await api(`PATCH /shows/${form.dataset.show}`, { title, channel, ...(retimed && airTime) });
  visit("", "Saved.");
});
on("input", "#details input", (field) => (field.dataset.touched = true));
