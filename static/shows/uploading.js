// The upload page: sends the chosen files one after another, each with a row that shows its progress.

import { fieldValues, onSubmit, visit } from "../design/api.js";
import { upload } from "../upload.js";

const list = document.getElementById("uploads");
const warnOnLeaving = (event) => event.preventDefault();

/** Add a row for the file. Gives the function that sends it, which resolves to the id of a new show or to null. */
function enqueue(file, details) {
  const row = document.getElementById("upload-row").content.firstElementChild.cloneNode(true);
  const [name, bar, state, cancel, open] = row.querySelectorAll("strong, progress, small, button, a");
  const cancelled = new Promise((_, reject) => (cancel.onclick = () => reject(new Error("Cancelled."))));
  let transfer;
  cancelled.catch(() => {
    transfer?.abort();
    row.remove();
  });
  name.textContent = file.name;
  list.append(row);

  const onProgress = (fraction) => {
    bar.value = fraction;
    state.textContent = `${Math.floor(fraction * 100)}% sent`;
  };
  const onRetry = () => (state.textContent = "The connection broke. Trying again…");
  return async () => {
    if (!row.isConnected) return null;
    try {
      transfer = upload(file, details, { onProgress, onRetry });
      const { showId, isDuplicate } = await Promise.race([transfer.done, cancelled]);
      state.textContent = isDuplicate ? "A duplicate: this recording is a show already, and counts once." : "Uploaded";
      Object.assign(open, { href: `/shows/${showId}`, hidden: false });
      return isDuplicate ? null : showId;
    } catch (error) {
      Object.assign(state, { textContent: error.message, className: "bad" });
      return null;
    } finally {
      bar.hidden = cancel.hidden = true;
    }
  };
}

onSubmit("#upload", async (form) => {
  const files = [...form.elements.file.files];
  const given = ([name, value]) => value && name !== "file";
  const details = Object.fromEntries(Object.entries(fieldValues(form)).filter(given));
  list.replaceChildren();
  list.hidden = false;
  const showIds = [];
  addEventListener("beforeunload", warnOnLeaving);
  for (const send of files.map((file) => enqueue(file, details))) showIds.push(await send());
  removeEventListener("beforeunload", warnOnLeaving);
  list.hidden = !list.children.length;
  if (showIds.every(Boolean)) visit(files.length > 1 ? "/shows" : `/shows/${showIds[0]}`);
});
