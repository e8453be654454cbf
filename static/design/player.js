// The page's one player. Any element with data-play="MEDIA URL" plays in it: from data-start to data-end
// (seconds; both optional), captioned with data-title and data-note, and linked to data-show.

import { on, onKeys } from "./page.js";

const panel = document.querySelector(".player");
const screen = panel.querySelector(".screen");
const note = screen.querySelector(".screen-note");
const part = (name) => panel.querySelector(`[data-player="${name}"]`);
export const video = panel.querySelector("video");

const RETRY_MS = 4000;
let stretch = null; // What is being played, until it ends or the user seeks out of it.
let current = null;
let timer;

/** Play `source` from `start` and pause at `end`. With `paused`, only go there. */
export async function play(source, start = 0, end = Infinity, paused = false) {
  clearTimeout(timer);
  stretch = { source, start, end, paused };
  panel.classList.remove("idle");
  note.hidden = true;
  if (video.getAttribute("src") !== source || video.error) {
    video.src = source;
    video.querySelector("track")?.remove();
  }
  video.currentTime = start;
  if (paused) return;
  // Rejected when autoplay is not allowed or another stretch follows at once; the controls still work.
  await video.play().catch(() => {});
}

/** A show's words, as subtitles. The player's own menu switches them, and the choice is remembered. */
export function loadSubtitles() {
  video.querySelector("track")?.remove();
  const source = video.getAttribute("src");
  if (!("subtitles" in video.dataset) || !video.videoWidth || !source.startsWith("/media/shows/")) return;
  const element = Object.assign(document.createElement("track"), { kind: "subtitles", label: "Automatic transcript", src: `${source}/subtitles` });
  video.append(element);
  element.track.mode = localStorage.subtitles ?? "showing";
}

export function playElement(element) {
  const { play: source, start, end, title, note: caption, show } = element.dataset;
  document.querySelector("[data-play][aria-current]")?.removeAttribute("aria-current");
  current = element;
  element.setAttribute("aria-current", "true");
  if (part("title")) {
    part("title").textContent = title;
    part("note").textContent = caption ?? "";
    part("show").hidden = !show;
    if (show) part("show").href = show;
  }
  return play(source, Number(start ?? 0), Number(end ?? Infinity));
}

export function toggle() {
  if (video.paused) video.play();
  else video.pause();
}

function step(by) {
  const steps = [...document.querySelectorAll("[data-play][data-step]")];
  // A live list may have been drawn again since, so look for the same stretch and not the same element.
  const index = steps.findIndex(({ dataset }) => dataset.step === current?.dataset.step);
  const next = steps[index + by];
  if (!next) return;
  next.closest("li").scrollIntoView({ block: "nearest" });
  playElement(next);
}

// `timeupdate` comes only four times a second, so the last moments are timed.
function stopAtEnd() {
  if (video.paused || !stretch || video.seeking) return;
  clearTimeout(timer);
  const left = stretch.end - video.currentTime;
  if (left > 0.01) {
    if (left < 1) timer = setTimeout(stopAtEnd, (left * 1000) / video.playbackRate);
    return;
  }
  video.pause();
  finish();
}

function finish() {
  stretch = null;
  if (part("continue")?.checked) step(1);
}

async function explainFailure() {
  const source = video.getAttribute("src");
  const answer = await fetch(source, { headers: { Range: "bytes=0-0", Accept: "application/json" } }).catch(() => null);
  const problem = answer && !answer.ok ? await answer.json().catch(() => null) : null;
  if (source !== video.getAttribute("src")) return;
  note.querySelector("p").textContent = problem?.error?.message ?? "This recording could not be played.";
  note.hidden = false;
  if (!answer || answer.headers.has("Retry-After")) {
    const { start = 0, end = Infinity, paused = true } = stretch ?? {};
    timer = setTimeout(() => play(source, start, end, paused), RETRY_MS);
  }
}

video.addEventListener("timeupdate", stopAtEnd);
video.addEventListener("ended", () => stretch && finish());
video.addEventListener("error", explainFailure);
video.addEventListener("loadedmetadata", () => screen.classList.toggle("audio", !video.videoWidth));
video.addEventListener("loadedmetadata", loadSubtitles);
video.textTracks.addEventListener("change", () => video.textTracks[0] && (localStorage.subtitles = video.textTracks[0].mode));
video.addEventListener("seeking", () => {
  if (stretch && (video.currentTime < stretch.start - 0.1 || video.currentTime > stretch.end)) stretch = null;
});

on("click", "[data-play]", (element, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  playElement(element);
});
on("redrawn", "[data-live]", (region) => {
  const same = [...region.querySelectorAll("[data-step]")].find(({ dataset }) => dataset.step === current?.dataset.step);
  same?.setAttribute("aria-current", "true");
});
on("click", "[data-player=previous]", () => step(-1));
on("click", "[data-player=next]", () => step(1));
on("click", "[data-player=close]", () => {
  video.pause();
  panel.classList.add("idle");
});
if (part("next")) {
  onKeys({ j: () => step(1), k: () => step(-1) });
  // Until something has played, the space bar scrolls the page as usual.
  video.addEventListener("play", () => onKeys({ " ": toggle }), { once: true });
}
