// Reviewing one segment from any page, with a way back.

import { api, attempt } from "../design/api.js";
import { refresh } from "../design/live.js";
import { toast } from "../design/page.js";

/** The id of a picked speaker, who is added first when they are new. */
export async function speakerId(choice) {
  return choice.id ?? (await api("POST /speakers", { name: choice.name })).id;
}

/** Show the page as a review left it, and offer to take that review back. */
export async function announce(message, segment) {
  await refresh();
  const undo = Object.assign(document.createElement("button"), { className: "button small", textContent: "Undo" });
  undo.onclick = () =>
    attempt(undo, async () => {
      await api(`DELETE /segments/${segment.id}/review`);
      await refresh();
      toast("Undone.");
    });
  toast(message, "info", 10).append(undo);
}
