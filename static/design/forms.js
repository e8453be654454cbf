// Sends the ordinary forms of a signed-in page, which no other script has taken. A refusal leaves the page and
// what was typed as they are, and the browser's history never holds a POST that reloading would repeat.

import { attempt, refusalIn, send } from "./api.js";

const main = document.getElementById("content");

/** Never resolves while this page is showing, so that its form stays busy until the next page has come. */
function leaveFor(url) {
  location.assign(url);
  return new Promise((resolve) => addEventListener("pagehide", resolve, { once: true }));
}

/** An answer that is a page holds a secret to be seen once, so it does not come back with Back either. */
function showOnce(html, address) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const content = page.getElementById("content");
  if (address) history.replaceState(null, "", address);
  document.title = page.title;
  main.className = content.className;
  main.replaceChildren(...content.childNodes);
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  addEventListener("pagehide", () => main.replaceChildren());
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

/** <form method="post" data-then="/path"> gives the address at which an answer that is a page belongs. */
async function post(form, url, body) {
  // As for htmx, a redirect comes as a header; followed here, it would spend the next page's message.
  const response = await send(url, { method: "POST", body, headers: { "HX-Request": "true" } });
  if (!response.ok) throw await refusalIn(response);
  const next = response.headers.get("HX-Redirect");
  return next ? leaveFor(next) : showOnce(await response.text(), form.dataset.then);
}

async function filter(form, url, query) {
  url.search = query;
  url.hash = "";
  const response = await send(url);
  if (response.status === 422) throw await refusalIn(response);
  return leaveFor(url);
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const posts = form.getAttribute("method") === "post";
  // A filter that sends itself offers only valid choices.
  if (event.defaultPrevented || !main?.contains(form) || (!posts && "autosubmit" in form.dataset)) return;
  event.preventDefault();
  const url = new URL(form.getAttribute("action") ?? "", location.href);
  const values = new URLSearchParams(new FormData(form, submitter));
  attempt(form, () => (posts ? post : filter)(form, url, values));
});
