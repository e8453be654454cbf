// Adding a speaker, and the forms on a speaker's page.

import { api, attempt, fieldValues, fileBody, onSubmit, visit } from "../design/api.js";
import { refresh } from "../design/live.js";
import { on, toast } from "../design/page.js";
import { Refusal } from "../design/problems.js";
import { pickSpeaker } from "./picker.js";

/** Send every chosen file. One that is refused does not hold back the others, and is reported at the end. */
async function sendSamples(form, speakerId) {
  const refusals = [];
  for (const file of form.elements.file.files) {
    const notice = toast(`Sending ${file.name}…`, "info", Infinity);
    await api(`POST /speakers/${speakerId}/samples`, fileBody(file)).catch(({ message }) => refusals.push(`${file.name}: ${message}`));
    notice.remove();
  }
  form.elements.file.value = "";
  form.querySelector(".dropzone").dispatchEvent(new Event("change"));
  return refusals.join(" ");
}

/** Save a speaker. A name that another has is refused once, and taken for a namesake's when it is sent again. */
async function save(form, route, details) {
  const namesake = form.dataset.namesake === details.name;
  return api(route, { ...details, namesake }).catch((refusal) => {
    if (refusal.code !== "name_taken") throw refusal;
    form.dataset.namesake = details.name;
    const message = `${details.name} is a speaker already, and takes more samples on their own page. If this is somebody else, press the button again.`;
    throw new Refusal({ message, fields: [{ field: "name", message }] });
  });
}

onSubmit("#new-speaker", async (form) => {
  const { name, role } = fieldValues(form);
  // After a refused sample the form is sent again, and must not add the speaker twice.
  const { speaker } = form.dataset;
  const { id } = await save(form, speaker ? `PATCH /speakers/${speaker}` : "POST /speakers", { name, role });
  form.dataset.speaker = id;
  const refused = await sendSamples(form, id);
  if (refused) throw new Error(`${name} was added, but not every sample. ${refused}`);
  visit(`/speakers/${id}`, `${name} was added.`);
});

onSubmit("#add-samples", async (form) => {
  const refused = await sendSamples(form, form.dataset.speaker);
  await refresh();
  if (refused) throw new Error(refused);
});

on("click", "[data-rename-sample]", ({ dataset }) => {
  const form = document.querySelector("#rename-sample form");
  form.dataset.api = `PATCH /samples/${dataset.renameSample}`;
  form.elements.filename.value = dataset.name;
  form.closest("dialog").showModal();
});

on("click", "[data-move-sample]", async (button) => {
  const other = await pickSpeaker("Whose voice is it?", { except: button.dataset.speaker });
  if (!other) return;
  attempt(button, async () => {
    await api(`PATCH /samples/${button.dataset.moveSample}`, { speaker_id: other.id });
    await refresh();
    toast(`The sample is now ${other.name}'s.`);
  });
});

onSubmit("#profile", async (form) => {
  const { name, role } = fieldValues(form);
  const rows = [...form.querySelectorAll(".membership")].map(fieldValues);
  const memberships = rows.filter((row) => Object.values(row).some(Boolean));
  if (memberships.some((row) => !row.group)) throw new Error("Name the group that those dates belong to.");
  await save(form, `PATCH /speakers/${form.dataset.speaker}`, { name, role, memberships });
  await refresh();
  toast("Saved.");
});

on("click", "[data-add-membership]", ({ form }) => {
  const list = document.getElementById("memberships");
  list.append(form.querySelector("template").content.cloneNode(true));
  list.lastElementChild.querySelector("input").focus();
});
on("click", "[data-remove-membership]", (button) => button.closest(".membership").remove());

on("click", "[data-merge]", async (button) => {
  const other = await pickSpeaker("Who is the same person?", { except: button.dataset.merge });
  if (!other) return;
  const dialog = document.getElementById("merge");
  dialog.querySelector("[name=source_id]").value = other.id;
  dialog.querySelector("[data-source]").textContent = other.name;
  dialog.showModal();
});
