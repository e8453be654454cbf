// Behaviour that any page gets from attributes alone, and the few functions that page scripts share.

/** Handle an event on present and future elements that match `selector`. */
export function on(type, selector, handle) {
  const listener = (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  };
  document.addEventListener(type, listener, true);
}

/** Run `actions[key]` on a key press, unless the user is typing or a dialog is open. */
export function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const typing = event.target.matches("input:not([type=checkbox]), select, textarea");
    const activating = event.key === " " && event.target.matches("button:not(.turn), input, summary, video");
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (!action || typing || activating || modified || document.querySelector("dialog[open], :popover-open")) return;
    event.preventDefault();
    action(event);
  });
}

export function toast(text, kind = "info", seconds = kind === "error" ? 12 : 6) {
  const element = Object.assign(document.createElement("div"), { className: `toast ${kind}`, textContent: text });
  document.querySelector(".toasts").replaceChildren(element);
  if (seconds < Infinity) setTimeout(() => element.remove(), seconds * 1000);
  return element;
}

on("click", "[data-open]", (button) => document.getElementById(button.dataset.open).showModal());
on("click", "[data-close]", (button) => button.closest("dialog").close());
on("click", "[data-print]", () => print());
on("click", "[data-back]", () => history.back());
on("click", ".menu :is(a, button)", (item) => item.closest(".menu").hidePopover());
on("change", "form[data-autosubmit]", (form) => form.requestSubmit());

export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied.");
  } catch {
    prompt("Copy this:", text); // There is no clipboard on plain HTTP.
  }
}

on("click", "[data-copy]", ({ dataset }) => copy(dataset.copy.startsWith("/") ? location.origin + dataset.copy : dataset.copy));

on("click", "[data-theme-switch]", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
});

/** Ask before going on. `accept` runs, while the dialog is still open, only if the button `label` is pressed. */
export function askFirst(question, label, accept) {
  const dialog = document.getElementById("confirm");
  dialog.querySelector("p").textContent = question;
  const button = dialog.querySelector("[data-accept]");
  button.textContent = label;
  button.onclick = () => {
    accept();
    dialog.close();
  };
  dialog.showModal();
}

on("submit", "form[data-confirm]", (form, event) => {
  if (document.getElementById("confirm").open) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  askFirst(form.dataset.confirm, event.submitter?.textContent.trim() || "Continue", () => form.requestSubmit(event.submitter));
});

// A menu opens under its button, or above it near the bottom of the window.
on("click", "[popovertarget]:not([popovertarget=sidebar])", (opener) => {
  const menu = opener.popoverTargetElement;
  const button = opener.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const below = button.bottom < clientHeight * 0.6;
  menu.style.right = `${Math.min(clientWidth - button.right, clientWidth - 260)}px`;
  menu.style.top = below ? `${button.bottom + 4}px` : "auto";
  menu.style.bottom = below ? "auto" : `${clientHeight - button.top + 4}px`;
});

// A live page that has stopped updating must not look merely quiet.
document.addEventListener("htmx:responseError", async ({ detail }) => {
  const answer = await new Response(detail.xhr.response).json().catch(() => null);
  toast(answer?.error?.message ?? "The page could not be updated. Reload it to see why.", "error");
});
document.addEventListener("htmx:sendError", () => toast("The service does not answer, so this page is out of date.", "error"));

onKeys({ "/": () => document.querySelector("input[type=search]")?.focus() });

on("change", ".dropzone", (zone) => {
  const names = [...zone.querySelector("input").files].map((file) => Object.assign(document.createElement("span"), { textContent: file.name }));
  zone.querySelector(".chosen").replaceChildren(...names);
});

on("focusin", "[list=zones]", ({ list }) => {
  if (!list.options.length) list.append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
});
