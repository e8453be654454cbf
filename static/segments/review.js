// Reviewing one segment from any page, with a way back.

import { api, attempt } from "../design/api.js";
import { refresh } from "../design/live.js";
import { toast } from "../design/page.js";

/** The id of a picked speaker, who is added first when they are new. */
export async function speakerId(choice) {
  return choice.id ?? (await api("POST /speakers", { name: choice.name })).id;
}

/** A colleague's review that came first is put on the page, and the refusal that tells of it is thrown. */
async function unlessStale(request) {
  try {
    return await request;
  } catch (error) {
    if (error.code === "stale_review") await refresh();
    throw error;
  }
}

/** `seen` is the id of the segment's review as the page shows it, or 0 for none. */
export const saveReview = (segmentId, seen, verdict) =>
  unlessStale(api(`PUT /segments/${segmentId}/review`, { ...verdict, seen_review_id: seen }));

export const undoReview = (segmentId, seen) => unlessStale(api(`DELETE /segments/${segmentId}/review?seen_review_id=${seen}`));

/** Show the page as a review left it, and offer to take that review back. */
export async function announce(message, segment) {
  await refresh();
  const undo = Object.assign(document.createElement("button"), { className: "button small", textContent: "Undo" });
  undo.onclick = () =>
    attempt(undo, async () => {
      await undoReview(segment.id, segment.review?.id ?? 0);
      await refresh();
      toast("Undone.");
    });
  toast(message, "info", 10).append(undo);
}
