// A show's page: ties the timeline to the player, and to the panel in which a stretch is corrected or named.

import { api, attempt, onSubmit } from "../design/api.js";
import { clock, parseClock } from "../design/format.js";
import { fetchPage, refresh } from "../design/live.js";
import { on, onKeys, toast } from "../design/page.js";
import { play, toggle, video } from "../design/player.js";
import { announce, speakerId } from "../segments/review.js";
import { pickSpeaker } from "../speakers/picker.js";
import { Timeline } from "./timeline.js";

const NEW_TURN_SECONDS = 5;
const stage = document.querySelector(".stage");
const panel = stage.querySelector(".inspector");
const field = (name) => panel.querySelector(`[name=${name}]`);
const show = `/shows/${stage.dataset.show}`;
const source = `/media${show}`;

/** The chosen stretch: {start, end}, with its `segment` when it is one. */
let chosen = null;

const timeline = new Timeline(stage.querySelector(".timeline"), {
  seek: (seconds) => play(source, seconds),
  choose: playSegment,
  mark: "editable" in stage.dataset && ((start, end, isNew) => choose({ start, end, segment: isNew ? null : chosen.segment })),
});

const isTrimmed = () => chosen.segment && (chosen.start !== chosen.segment.start || chosen.end !== chosen.segment.end);
const times = () => ({ start: chosen.start, end: chosen.end });

function choose(stretch) {
  const before = chosen?.segment;
  chosen = stretch;
  const states = [chosen ? (chosen.segment?.status ?? "stretch") : "nothing"];
  if (states[0] === "confirmed" && isTrimmed()) states.push("trimmed");
  for (const part of panel.querySelectorAll("[data-for]")) {
    part.hidden = !part.dataset.for.split(" ").some((state) => states.includes(state));
  }
  if (!chosen) return timeline.deselect();
  const { start, end, segment } = chosen;
  timeline.select(start, end, segment);
  for (const edge of ["start", "end"]) if (field(edge)) field(edge).value = clock(chosen[edge], 2);
  panel.querySelector("[data-copy]").dataset.copy = `${show}?t=${start.toFixed(2)}&end=${end.toFixed(2)}`;
  if (segment && segment !== before) describe(segment);
}

async function describe(segment) {
  document.getElementById("clip").href = `/segments/${segment.id}/clip`;
  const { body } = await fetchPage(`/segments/${segment.id}/summary`);
  if (chosen?.segment === segment) document.getElementById("summary").replaceChildren(...body.children);
}

const chooseSegment = (segment) => choose(segment ? { start: segment.start, end: segment.end, segment } : null);

function playSegment(segment) {
  chooseSegment(segment);
  play(source, segment.start, segment.end);
}

function step(by) {
  const { segments } = timeline;
  const index = segments.indexOf(chosen?.segment);
  const fromHere = by > 0 ? segments.find((each) => each.end > video.currentTime) : segments.findLast((each) => each.start < video.currentTime);
  const next = index < 0 ? fromHere : segments[index + by];
  if (!next) return;
  timeline.reveal(next);
  playSegment(next);
}

/** Refresh after a review, and keep its segment chosen. */
async function reviewed(message, segment) {
  await announce(message, segment);
  chooseSegment(timeline.blocks.get(segment.id)?.segment);
}

const review = (body) => api(`PUT /segments/${chosen.segment.id}/review`, body);

const edits = {
  clear: () => choose(null),
  replay: () => play(source, chosen.start, chosen.end),
  here: (button) => moveEdge(button.value, video.currentTime),
  mark() {
    choose({ start: video.currentTime, end: Math.min(video.currentTime + NEW_TURN_SECONDS, timeline.duration) });
    field("start").focus();
  },
  confirm: async () => reviewed("Confirmed.", await review({ speaker_id: chosen.segment.speaker, ...times() })),
  reject: async () => reviewed("Rejected.", await review({ speaker_id: null })),
  async assign() {
    const choice = await pickSpeaker("Who speaks here?", { orNew: true, except: chosen.segment?.speaker ?? "" });
    if (!choice) return;
    const body = { speaker_id: await speakerId(choice), ...times() };
    const saved = chosen.segment ? review(body) : api(`POST ${show}/segments`, { ...body, overlaps: field("overlaps").checked });
    await reviewed(`Assigned to ${choice.name}.`, await saved);
  },
  async undo() {
    await api(`DELETE /segments/${chosen.segment.id}/review`);
    await refresh();
  },
  async sample() {
    await api(`POST /segments/${chosen.segment.id}/sample`);
    toast("Added as a sample.");
  },
};

function moveEdge(edge, seconds) {
  if (!(seconds <= timeline.duration)) {
    toast(`Give a time such as 1:05.5, up to ${clock(timeline.duration, 2)}.`, "error");
    return choose(chosen);
  }
  // An edge moved past the other takes it along, so that a stretch can be typed in either order.
  const { start, end } = { ...chosen, [edge]: seconds };
  const length = chosen.end - chosen.start;
  if (start < end) choose({ ...chosen, start, end });
  else if (edge === "start") choose({ ...chosen, start, end: Math.min(start + length, timeline.duration) });
  else choose({ ...chosen, start: Math.max(end - length, 0), end });
}

onSubmit("#enrol", async (form) => {
  const name = field("name").value;
  const sample = await api(`POST ${show}/enrolments`, { name, ...times() });
  form.reset();
  const link = Object.assign(document.createElement("a"), { className: "link nowrap", href: `/speakers/${sample.speaker_id}`, textContent: "Open their page" });
  toast(`${name} is enrolled, and is being looked for in every show.`, "info", 15).append(link);
  await refresh();
});

on("click", "[data-edit]", (button) => attempt(button, async () => edits[button.dataset.edit](button)));
on("change", ".edges input", (input) => moveEdge(input.name, parseClock(input.value)));
on("click", "[data-step-by]", (button) => step(Number(button.dataset.stepBy)));
on("click", "[data-zoom]", (button) => timeline.zoomBy(Number(button.dataset.zoom)));
on("redrawn", "#lanes", (lanes) => {
  if (lanes.dataset.track !== stage.dataset.track) return location.reload(); // The player needs the new sound.
  const edited = chosen && isTrimmed() ? times() : {};
  timeline.draw();
  if (!chosen?.segment) return;
  const segment = timeline.blocks.get(chosen.segment.id)?.segment;
  choose(segment ? { start: segment.start, end: segment.end, ...edited, segment } : null);
});
video.addEventListener("timeupdate", () => timeline.movePlayhead(video.currentTime));
onKeys({
  j: () => step(1),
  k: () => step(-1),
  " ": toggle,
  "+": () => timeline.zoomBy(2),
  "=": () => timeline.zoomBy(2),
  "-": () => timeline.zoomBy(0.5),
  Escape: edits.clear,
});

// A deep link holds times, not an id, so that it outlasts a new analysis.
const asked = new URLSearchParams(location.search);
const [start, end] = ["t", "end"].map((name) => parseClock(asked.get(name) ?? ""));
if (start < end) {
  const segment = timeline.segments.find((each) => Math.abs(each.start - start) + Math.abs(each.end - end) < 0.1);
  if (segment) chooseSegment(segment);
  else choose({ start, end });
  timeline.reveal(segment ?? chosen);
}
play(source, start || 0, end > start ? end : Infinity, !asked.has("t"));
