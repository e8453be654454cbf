// The review queue: each answer is saved, and the next segment plays at once.

import { api } from "../design/api.js";
import { fetchPage } from "../design/live.js";
import { on, onKeys, toast } from "../design/page.js";
import { play, playElement, toggle, video } from "../design/player.js";
import { saveReview, speakerId, undoReview } from "../segments/review.js";
import { enrolIfNew } from "../speakers/enrolling.js";
import { pickSpeaker } from "../speakers/picker.js";

const DOUBLE_CLICK_MS = 500;
const queue = document.getElementById("queue");
const decided = []; // Each {row, review}. Rows are hidden, not removed, so that undo can bring them back.
const waiting = () => [...queue.children].filter((row) => !row.hidden);
const link = (row) => row.querySelector("[data-play]");
const say = (id, text) => (document.getElementById(id).textContent = text);
let current;

function ask(row) {
  current = row;
  say("tally", decided.length ? `${decided.length} reviewed` : "");
  say("question", row ? `Is this ${link(row).dataset.title}?` : "All done");
  say("whereabouts", row ? `${link(row).dataset.note} · ${row.querySelector(".verdict").textContent.trim()}` : "Nothing is left in this queue.");
  document.getElementById("said").replaceChildren(row?.querySelector(".said")?.cloneNode(true) ?? "");
  for (const button of document.querySelectorAll("[data-decide]")) {
    button.disabled = button.dataset.decide === "undo" ? !decided.length : !row;
  }
  if (row) queue.scrollTop = row.offsetTop - row.offsetHeight;
}

function present(row) {
  ask(row);
  if (row) playElement(link(row));
  else video.pause();
}

async function following(row) {
  if (row === waiting().at(-1) && queue.dataset.next) {
    const more = (await fetchPage(queue.dataset.next)).getElementById("queue");
    queue.append(...(more?.children ?? []));
    queue.dataset.next = more?.dataset.next ?? "";
  }
  const rows = waiting();
  return rows[rows.indexOf(row) + 1] ?? rows.find((other) => other !== row);
}

async function moveOn(row) {
  const next = await following(row);
  row.hidden = true;
  count(-1);
  present(next);
}

async function decide(speaker, message) {
  const row = current;
  try {
    const { review } = await saveReview(row.dataset.segment, Number(row.dataset.review), { speaker_id: speaker });
    decided.push({ row, review: review?.id ?? 0 });
  } catch (error) {
    if (error.code === "stale_review") await moveOn(row);
    throw error;
  }
  await moveOn(row);
  toast(message, "info", 3);
}

function count(change) {
  const badge = document.querySelector(".tabs [aria-current] .badge");
  if (badge) badge.textContent = Number(badge.textContent) + change;
}

const actions = {
  confirm: () => decide(Number(current.dataset.speaker), `Confirmed: ${link(current).dataset.title}.`),
  reject: () => decide(null, `Rejected: not ${link(current).dataset.title}.`),
  async reassign() {
    const choice = await pickSpeaker("Who speaks here?", { orNew: true, except: current.dataset.speaker });
    if (!choice) return;
    const id = current.dataset.segment;
    await decide(await speakerId(choice), `Assigned to ${choice.name}.`);
    await enrolIfNew(choice, { id });
  },
  async undo() {
    if (!decided.length) return;
    const { row, review } = decided.at(-1);
    try {
      await undoReview(row.dataset.segment, review);
    } catch (error) {
      // The segment is now the colleague's, and must not block undoing those before it.
      if (error.code === "stale_review") decided.pop();
      ask(current);
      throw error;
    }
    decided.pop();
    row.hidden = false;
    count(1);
    toast("Undone.", "info", 3);
    present(row);
  },
  next: async () => present((await following(current)) ?? current),
  previous: () => present(waiting()[waiting().indexOf(current) - 1] ?? current),
  replay: () => present(current),
  trim: () => location.assign(link(current).href),
  async sample() {
    const { items } = await api(`GET /speakers/${current.dataset.speaker}/samples`);
    const sample = items.find(({ status }) => status === "ready");
    toast(sample ? `Playing the sample ${sample.filename}.` : "This speaker has no sample.");
    if (sample) play(sample.media_url);
  },
};

// An answer given while the last is being saved would be about a segment that nobody has heard, so it is
// dropped. Undo and moving about wait their turn.
let pending = 0;
let turn = Promise.resolve();
function run(name, event) {
  const isAnswer = ["confirm", "reject", "reassign"].includes(name);
  if (event.repeat || (isAnswer && (pending || !document.querySelector(".answers")))) return;
  pending += 1;
  turn = turn
    .then(() => (current || name === "undo") && actions[name]())
    .catch((error) => toast(error.message, "error"))
    .finally(() => (pending -= 1));
}

const KEYS = { y: "confirm", n: "reject", a: "reassign", u: "undo", j: "next", k: "previous", r: "replay", s: "sample", t: "trim" };
onKeys({ " ": toggle, ...Object.fromEntries(Object.entries(KEYS).map(([key, name]) => [key, (event) => run(name, event)])) });
let clickedAt = -Infinity;
on("click", "[data-decide]", (button, event) => {
  if (event.detail) button.blur(); // After a mouse click the space bar pauses, and does not answer again.
  if (event.detail && ["confirm", "reject"].includes(button.dataset.decide)) {
    // The second half of a double click would answer for the next segment.
    if (event.timeStamp - clickedAt < DOUBLE_CLICK_MS) return;
    clickedAt = event.timeStamp;
  }
  run(button.dataset.decide, event);
});
on("click", "#queue [data-play]", (clicked) => ask(clicked.closest("li")));
present(queue.firstElementChild);
