// Making a sample from a show, and saying what became of it.

import { api } from "../design/api.js";
import { refresh } from "../design/live.js";
import { toast } from "../design/page.js";
import { pickSpeaker } from "./picker.js";

const POLL_MS = 1000;

/** A toast beside those that are there: one of them may offer to undo a review. */
function tell(...message) {
  const others = [...document.querySelector(".toasts").children];
  const element = toast(...message);
  element.before(...others);
  return element;
}

/** Say that a sample waits, and then whether it could be used. */
export async function followSample(sample, name) {
  const waiting = tell(`The sample of ${name} is waiting to be heard.`, "info", 60);
  while (sample?.status === "queued") {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    sample = await api(`GET /samples/${sample.id}`).catch(() => null);
  }
  waiting.remove();
  if (!sample) return;
  const link = Object.assign(document.createElement("a"), { className: "link nowrap", href: `/speakers/${sample.speaker_id}`, textContent: "Open their page" });
  if (sample.status === "failed") tell(`The sample of ${name} could not be used. ${sample.error}`, "error", 60).append(link);
  else tell(`${name} is enrolled with this sample, and is being looked for in every show.`, "info", 15).append(link);
  await refresh();
}

/** Keep `times` of a show as a sample of `name`, asking first if that is a speaker already. False when dismissed. */
export async function enrol(showPath, name, times) {
  const keep = (who) => api(`POST ${showPath}/enrolments`, { ...who, ...times });
  const sample = await keep({ name }).catch(async (refusal) => {
    if (refusal.code !== "name_taken") throw refusal;
    const choice = await pickSpeaker(`${name} is a speaker already. Add this sample to them?`, { orNew: true, typed: name });
    name = choice?.name;
    return choice && keep(choice.id ? { speaker_id: choice.id } : { name });
  });
  if (sample) followSample(sample, name);
  return Boolean(sample);
}

/** A speaker who was added in the picker gets the segment just confirmed for them as their first sample. */
export async function enrolIfNew(choice, segment) {
  if (choice.id) return;
  try {
    followSample(await api(`POST /segments/${segment.id}/sample`), choice.name);
  } catch ({ message }) {
    tell(`${choice.name} has no sample yet, and so is not looked for. ${message}`, "error", 60);
  }
}
