// The menu of a row of segments; macros/segments.html has its markup.

import { api, attempt } from "../design/api.js";
import { refresh } from "../design/live.js";
import { on, toast } from "../design/page.js";
import { pickSpeaker } from "../speakers/picker.js";
import { announce, speakerId } from "./review.js";

const menu = document.getElementById("segment-menu");
const item = (action) => menu.querySelector(`[data-action=${action}]`);
let row;

on("click", "[popovertarget=segment-menu]", (opener) => {
  const element = opener.closest("[data-segment]");
  row = element.dataset;
  item("open").href = item("link").dataset.copy = element.querySelector("[data-step]").dataset.show;
  item("clip").href = `/segments/${row.segment}/clip`;
  for (const each of menu.querySelectorAll("[data-when]")) each.hidden = !each.dataset.when.includes(row.status);
  if (item("photo") && !element.querySelector(".thumbnail img")) item("photo").hidden = true;
});

const review = async (speaker, message) =>
  announce(message, await api(`PUT /segments/${row.segment}/review`, { speaker_id: speaker }));

const actions = {
  confirm: () => review(Number(row.speaker), "Confirmed."),
  reject: () => review(null, "Rejected."),
  async reassign() {
    const choice = await pickSpeaker("Who speaks here?", { orNew: true, except: row.speaker });
    if (choice) await review(await speakerId(choice), `Assigned to ${choice.name}.`);
  },
  async sample() {
    await api(`POST /segments/${row.segment}/sample`);
    await refresh();
    toast("Added as a sample.");
  },
  async photo() {
    await api(`PUT /speakers/${row.speaker}/photo/frame`, { segment_id: Number(row.segment) });
    await refresh();
    toast("The photo was saved.");
  },
};
on("click", "#segment-menu button", (button) => attempt(button, async () => actions[button.dataset.action]?.()));
