// The menu of a row of segments; macros/segments.html has its markup.

import { api, attempt } from "../design/api.js";
import { refresh } from "../design/live.js";
import { on, toast } from "../design/page.js";
import { enrolIfNew, followSample } from "../speakers/enrolling.js";
import { pickSpeaker } from "../speakers/picker.js";
import { announce, saveReview, speakerId } from "./review.js";

const menu = document.getElementById("segment-menu");
const item = (action) => menu.querySelector(`[data-action=${action}]`);
let row;
let name;

on("click", "[popovertarget=segment-menu]", (opener) => {
  const element = opener.closest("[data-segment]");
  row = element.dataset;
  name = element.querySelector("[data-step]").dataset.title;
  item("open").href = item("link").dataset.copy = element.querySelector("[data-step]").dataset.show;
  item("clip").href = `/segments/${row.segment}/clip`;
  for (const each of menu.querySelectorAll("[data-when]")) each.hidden = !each.dataset.when.includes(row.status);
  if (item("photo") && !element.querySelector(".thumbnail img")) item("photo").hidden = true;
});

async function review(speaker, message) {
  const segment = await saveReview(row.segment, Number(row.review), { speaker_id: speaker });
  await announce(message, segment);
  return segment;
}

const actions = {
  confirm: () => review(Number(row.speaker), "Confirmed."),
  reject: () => review(null, "Rejected."),
  async reassign() {
    const choice = await pickSpeaker("Who speaks here?", { orNew: true, except: row.speaker });
    if (choice) await enrolIfNew(choice, await review(await speakerId(choice), `Assigned to ${choice.name}.`));
  },
  async sample() {
    followSample(await api(`POST /segments/${row.segment}/sample`), name);
    await refresh();
  },
  async photo() {
    await api(`PUT /speakers/${row.speaker}/photo/frame`, { segment_id: Number(row.segment) });
    await refresh();
    toast("The photo was saved.");
  },
};
on("click", "#segment-menu button", (button) => attempt(button, async () => actions[button.dataset.action]?.()));
