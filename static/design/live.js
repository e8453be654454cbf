// Keeps a page current without disturbing its player. Regions marked data-live (with an id) are drawn again
// when the server's version changes: after an edit, and every few seconds while something has data-busy.

const POLL_MS = 2000;
const PATIENCE_MS = 30_000;
const regions = (root) => [...root.querySelectorAll("[data-live]")];
const drawn = new Map(regions(document).map((region) => [region.id, region.outerHTML]));
let latestRequest = 0;

/** While the service is silent, or a proxy answers in its place, the page's banner says so. */
export async function fetchPage(url) {
  const options = { headers: { Accept: "text/html" }, signal: AbortSignal.timeout(PATIENCE_MS) };
  const response = await fetch(url, options).catch(() => null);
  const answers = response !== null && response.status < 500;
  document.getElementById("unreachable")?.toggleAttribute("hidden", answers);
  if (!answers) throw new Error("The service does not answer, so this page is out of date.");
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
    window.htmx?.process(region);
    region.dispatchEvent(new Event("redrawn", { bubbles: true }));
  }
  document.getElementById(focused)?.focus({ preventScroll: true });
}

async function poll() {
  const inUse = document.querySelector("dialog[open], .menu:popover-open");
  const awaitsNews = document.querySelector("[data-busy], #unreachable:not([hidden])");
  if (awaitsNews && !document.hidden && !inUse) await refresh().catch(() => {});
  setTimeout(poll, POLL_MS);
}
setTimeout(poll, POLL_MS);
