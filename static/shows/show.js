// A show's page: ties the timeline to the player, and to the panel in which a stretch is corrected or named.

import { api, attempt, onSubmit } from "../design/api.js";
import { clock, parseClock } from "../design/format.js";
import { fetchPage, refresh } from "../design/live.js";
import { askFirst, on, onKeys } from "../design/page.js";
import { play, toggle, video } from "../design/player.js";
import { markField, unmarkField } from "../design/problems.js";
import { announce, saveReview, speakerId, undoReview } from "../segments/review.js";
import { enrol, enrolIfNew, followSample } from "../speakers/enrolling.js";
import { pickSpeaker } from "../speakers/picker.js";
import { Timeline } from "./timeline.js";

const NEW_TURN_SECONDS = 5;
const EDGES = ["start", "end"];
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
const editedEdges = () => EDGES.filter((edge) => field(edge) && field(edge).value !== clock(chosen[edge], 2));
const unmarkEdges = () => panel.querySelectorAll(".edges input").forEach(unmarkField);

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
  for (const edge of EDGES) if (field(edge)) field(edge).value = clock(chosen[edge], 2);
  unmarkEdges();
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

/** An edge that was left alone is not sent, since a colleague's review beside it may have moved it. */
function review(segment, verdict) {
  const unmoved = EDGES.filter((edge) => verdict[edge] === segment[edge]).map((edge) => [edge, null]);
  return saveReview(segment.id, segment.review, { ...verdict, ...Object.fromEntries(unmoved) });
}

/** Run `save(extra)`. Times that swallow other people's turns may be mistyped, and are asked about first. */
async function saveTurn(save) {
  const { start, end, segment } = chosen;
  const isLost = (each) => each !== segment && each.start >= start && each.end <= end && (each.start >= segment.end || each.end <= segment.start);
  const lost = segment ? timeline.segments.filter(isLost) : [];
  const others = lost.filter((each) => each.speaker !== segment.speaker && each.status !== "confirmed");
  if (others.length < 2 && !others.some((each) => each.status === "named")) return saveUnlessConfirmed(save);
  const question = `From ${clock(start)} to ${clock(end)} this takes the time of ${others.length === 1 ? "another speaker's turn" : `${others.length} other turns`}.`;
  askFirst(question, "Take it", () => attempt(panel, () => saveUnlessConfirmed(save)));
}

/** A turn that reaches into somebody else's confirmed turn is asked about first. */
async function saveUnlessConfirmed(save) {
  try {
    await save({});
  } catch (error) {
    if (error.code !== "confirmed_overlap") throw error;
    askFirst(error.message, "Both speak at once", () => attempt(panel, () => save({ overlaps: true })));
  }
}

const edits = {
  clear: () => choose(null),
  replay: () => play(source, chosen.start, chosen.end),
  here: (button) => moveEdge(button.value, video.currentTime),
  mark() {
    choose({ start: video.currentTime, end: Math.min(video.currentTime + NEW_TURN_SECONDS, timeline.duration) });
    field("start").focus();
  },
  confirm() {
    const [span, { segment }] = [times(), chosen];
    return saveTurn(async (extra) => reviewed("Confirmed.", await review(segment, { speaker_id: segment.speaker, ...span, ...extra })));
  },
  async reject() {
    const segment = await review(chosen.segment, { speaker_id: null, ...times() });
    await reviewed(`Rejected from ${clock(segment.start, 2)} to ${clock(segment.end, 2)}.`, segment);
  },
  async assign() {
    const [span, { segment }] = [times(), chosen];
    const choice = await pickSpeaker("Who speaks here?", { orNew: true, except: segment?.speaker ?? "" });
    if (!choice) return;
    const verdict = { speaker_id: await speakerId(choice), ...span, overlaps: !segment && field("overlaps").checked };
    await saveTurn(async (extra) => {
      const body = { ...verdict, ...extra };
      const saved = await (segment ? review(segment, body) : api(`POST ${show}/segments`, body));
      await reviewed(`Assigned to ${choice.name}.`, saved);
      await enrolIfNew(choice, saved);
    });
  },
  async undo() {
    await undoReview(chosen.segment.id, chosen.segment.review);
    await refresh();
  },
  async sample() {
    const { id, name } = chosen.segment;
    followSample(await api(`POST /segments/${id}/sample`), name);
  },
};

/** What is wrong with an edge of the typed times, if anything. */
function mistake(edge, { start, end, [edge]: seconds }) {
  const { segment } = chosen;
  if (!(seconds <= timeline.duration)) return `Give a time such as 1:05.5, up to ${clock(timeline.duration, 2)}.`;
  if (start >= end) return "The end must come after the start.";
  if (segment && (start >= segment.end || end <= segment.start)) return "Keep at least a part of the segment.";
}

/** Move the chosen stretch to the typed times. A mistake stays as it was typed, marked, and is returned. */
function takeTypedTimes() {
  const edited = editedEdges();
  const typed = { ...chosen, ...Object.fromEntries(edited.map((edge) => [edge, parseClock(field(edge).value)])) };
  for (const edge of edited) {
    const problem = mistake(edge, typed);
    if (!problem) continue;
    markField(field(edge), problem);
    return problem;
  }
  choose(typed);
}

/** The times to save. Nothing is saved while one is mistyped. */
function times() {
  const problem = takeTypedTimes();
  if (problem) throw new Error(`Nothing was saved. ${problem}`);
  return { start: chosen.start, end: chosen.end };
}

function moveEdge(edge, seconds) {
  // An edge moved past the other takes it along.
  const { start, end } = { ...chosen, [edge]: seconds };
  const length = chosen.end - chosen.start;
  if (start < end) choose({ ...chosen, start, end });
  else if (edge === "start") choose({ ...chosen, start, end: Math.min(start + length, timeline.duration) });
  else choose({ ...chosen, start: Math.max(end - length, 0), end });
}

onSubmit("#enrol", async (form) => {
  if (await enrol(show, field("name").value, times())) form.reset();
  await refresh();
});

on("click", "[data-edit]", (button) => attempt(button, async () => edits[button.dataset.edit](button)));
on("input", ".edges input", unmarkEdges);
on("change", ".edges input", ({ name, value }) => {
  const startsNewTurn = name === "start" && chosen && !chosen.segment && parseClock(value) < timeline.duration;
  if (startsNewTurn && editedEdges().length === 1) moveEdge(name, parseClock(value));
  else if (chosen) takeTypedTimes();
});
on("click", "[data-step-by]", (button) => step(Number(button.dataset.stepBy)));
on("click", "[data-zoom]", (button) => timeline.zoomBy(Number(button.dataset.zoom)));
on("redrawn", "#lanes", (lanes) => {
  if (lanes.dataset.track !== stage.dataset.track) return location.reload(); // The player needs the new sound.
  timeline.draw();
  if (!chosen?.segment) return;
  const segment = timeline.blocks.get(chosen.segment.id)?.segment;
  if (!segment || segment.review !== chosen.segment.review) return chooseSegment(segment);
  // Times that are marked or typed but not yet saved stay.
  const typed = editedEdges().map((edge) => [field(edge), field(edge).value]);
  const { start, end } = isTrimmed() ? chosen : segment;
  choose({ start, end, segment });
  for (const [input, text] of typed) input.value = text;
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
