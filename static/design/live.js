// Keeps a page current without disturbing its player. Regions marked data-live (with an id) are drawn again
// when the server's version changes: after an edit, and every few seconds while something has data-busy.

const POLL_MS = 2000;
const regions = (root) => [...root.querySelectorAll("[data-live]")];
const drawn = new Map(regions(document).map((region) => [region.id, region.outerHTML]));
let latestRequest = 0;

export async function fetchPage(url) {
  const response = await fetch(url, { headers: { Accept: "text/html" } });
  // The session has ended or the subject is gone, and the whole page says so best.
  if (response.redirected || response.status === 404) location.reload();
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

export async function refresh() {
  const request = ++latestRequest;
  const page = await fetchPage(location.href);
  if (request !== latestRequest) return;
  const focused = document.activeElement.id;
  for (const region of regions(page)) {
    if (drawn.get(region.id) === region.outerHTML) continue;
    drawn.set(region.id, region.outerHTML);
    document.getElementById(region.id)?.replaceWith(region);
    region.dispatchEvent(new Event("redrawn", { bubbles: true }));
  }
  document.getElementById(focused)?.focus({ preventScroll: true });
}

async function poll() {
  const inUse = document.querySelector("dialog[open], .menu:popover-open");
  // A server that is restarting is simply asked again.
  if (document.querySelector("[data-busy]") && !document.hidden && !inUse) await refresh().catch(() => {});
  setTimeout(poll, POLL_MS);
}
setTimeout(poll, POLL_MS);
