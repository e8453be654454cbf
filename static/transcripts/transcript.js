// A show's transcript: it follows the player, plays a word, and copies, clips or corrects what is chosen.

import { api, attempt, onSubmit } from "../design/api.js";
import { fetchPage, refresh } from "../design/live.js";
import { on, toast } from "../design/page.js";
import { loadSubtitles, play, video } from "../design/player.js";
import { clearProblems } from "../design/problems.js";
import { cite } from "../quotes/citing.js";

const LEAD_SECONDS = 0.1;
const HANDS_OFF_MS = 4000;
const panel = document.querySelector(".transcript");
const scroller = panel.querySelector(".paragraphs");
const form = document.getElementById("correction");
const show = `/shows/${panel.dataset.show}`;
const source = `/media${show}`;

/** Elements in order of time, each with `start` and `end` in seconds. */
let words = [];
/** The sentence that was clicked, and the selected words, which go before it. */
let picked = null;
let selected = [];
let spoken = null;
let editing = null;
let version;
let touchedAt = -Infinity;

function split(sentence) {
  const times = sentence.dataset.times.split(" ");
  const own = sentence.textContent.split(" ").map((textContent, n) => Object.assign(document.createElement("span"), { textContent, start: times[2 * n] / 1000, end: times[2 * n + 1] / 1000 }));
  sentence.replaceChildren(...own.flatMap((word, n) => (n ? [" ", word] : [word])));
  return own;
}

async function load() {
  const wanted = (version = document.getElementById("words-state").dataset.version);
  const { body } = await fetchPage(`${show}/transcript`);
  if (wanted !== version) return;
  const at = picked ? picked.firstChild.start + LEAD_SECONDS : undefined;
  words = [...body.querySelectorAll(".sentence")].flatMap(split);
  scroller.replaceChildren(...body.children);
  pick(wordAt(at)?.parentNode);
  follow();
}

/** The last word that has begun by then. */
function wordAt(seconds) {
  let [low, high] = [0, words.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (words[middle].start <= seconds) low = middle + 1;
    else high = middle;
  }
  return words[low - 1];
}

const chosen = () => (selected.length ? selected : [...((picked ?? spoken?.parentNode)?.children ?? [])]);

function offer() {
  for (const button of panel.querySelectorAll("footer button")) button.disabled = !chosen().length;
  const hint = selected.length ? `${selected.length} selected` : chosen().length ? "This sentence" : "Click a word, or select some.";
  document.getElementById("words-hint").textContent = hint;
}

function pick(sentence) {
  picked?.classList.remove("picked");
  picked = sentence;
  picked?.classList.add("picked");
  offer();
}

function reveal(word) {
  const top = word.offsetTop - scroller.scrollTop;
  if (top < 0 || top > scroller.clientHeight - 48) scroller.scrollTop = word.offsetTop - scroller.clientHeight / 3;
}

function follow() {
  const last = wordAt(video.currentTime + LEAD_SECONDS + 0.01);
  const word = last && video.currentTime < last.end + 1 ? last : null;
  if (word === spoken) return;
  spoken?.classList.remove("spoken");
  spoken = word;
  spoken?.classList.add("spoken");
  offer();
  if (word && !selected.length && performance.now() - touchedAt > HANDS_OFF_MS) reveal(word);
}

function tick() {
  follow();
  if (!video.paused) requestAnimationFrame(tick);
}

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  const range = selection.isCollapsed ? null : selection.getRangeAt(0);
  // A range that only touches a word's edge holds none of its letters.
  const holds = ({ firstChild: text }) => range.intersectsNode(text) && !(range.startContainer === text && range.startOffset === text.length) && !(range.endContainer === text && !range.endOffset);
  selected = range?.intersectsNode(scroller) ? words.filter(holds) : [];
  offer();
});

function edit(start, end, text) {
  editing = { start, end, seen_text: text };
  clearProblems(form);
  form.elements.text.value = text;
  video.pause();
  form.closest("dialog").showModal();
}

const range = (some) => `start=${some[0].start}&end=${some.at(-1).end}`;
const actions = {
  cite: () => cite(`${show}/citation?${range(chosen())}`),
  clip: () => location.assign(`${show}/clip?${range(chosen())}`),
  correct(some = chosen()) {
    // Whole sentences, since saving says that they have been checked.
    const whole = [...new Set(some.map((word) => word.parentNode))].flatMap((sentence) => [...sentence.children]);
    edit(whole[0].start, whole.at(-1).end, whole.map((word) => word.textContent).join(" "));
  },
  listen: () => play(source, Math.max(editing.start - LEAD_SECONDS, 0), editing.end + LEAD_SECONDS),
};

async function undo(id) {
  await api(`DELETE /corrections/${id}`);
  await refresh();
  toast("Undone.");
}

onSubmit("#correction", async () => {
  try {
    const { id } = await api(`POST ${show}/corrections`, { ...editing, text: form.elements.text.value });
    form.closest("dialog").close();
    const button = Object.assign(document.createElement("button"), { className: "button small", textContent: "Undo" });
    button.onclick = () => attempt(button, () => undo(id));
    toast("Saved, and marked as checked.", "info", 12).append(button);
  } catch (error) {
    if (error.code !== "stale_words") throw error;
    await refresh();
    await load();
    const present = words.filter(({ start, end }) => editing.start <= (start + end) / 2 && (start + end) / 2 < editing.end);
    editing.seen_text = present.map((word) => word.textContent).join(" ");
    throw new Error(`${error.message} Save again to replace them with yours.`);
  }
  await refresh();
});

on("mousedown", ".transcript footer button", (button, event) => event.preventDefault()); // It keeps the selection.
on("click", "[data-words]", (button) => attempt(button, async () => actions[button.dataset.words]()));
on("click", ".sentence > span", (word) => {
  if (!getSelection().isCollapsed) return;
  pick(word.parentNode);
  play(source, Math.max(word.start - LEAD_SECONDS, 0));
});
on("click", ".paragraph [data-at]", (button) => {
  pick(null);
  play(source, Math.max(button.dataset.at - LEAD_SECONDS, 0));
});
on("click", "[data-type]", (button) => edit(...button.dataset.type.split(" ").map((ms) => ms / 1000), ""));
on("click", ".turn", () => pick(null));
on("redrawn", "#words-state", (state) => state.dataset.version !== version && load().then(loadSubtitles));
for (const type of ["wheel", "touchmove", "pointerdown", "keydown"]) scroller.addEventListener(type, () => (touchedAt = performance.now()), { passive: true });
video.addEventListener("play", tick);
video.addEventListener("timeupdate", follow);

await load();
const linked = wordAt(Number(new URLSearchParams(location.search).get("t") ?? NaN) + LEAD_SECONDS);
if (linked) {
  pick(linked.parentNode);
  reveal(linked);
}
