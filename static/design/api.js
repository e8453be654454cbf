// Pages make their changes through the REST API, so that each rule is written once.

import { refresh } from "./live.js";
import { on, toast } from "./page.js";
import { clearProblems, Refusal, showProblem } from "./problems.js";

export function send(url, options) {
  return fetch(url, options).catch(() => {
    throw new Error("The server cannot be reached. Check the connection and try again.");
  });
}

/** What a failed response says, in the server's own words. */
export async function refusalIn(response) {
  if (response.status === 401) return new Refusal({ message: "Your session has ended. Reload the page to sign in again." });
  const answer = await response.json().catch(() => null);
  return new Refusal(answer?.error ?? { message: `The server answered ${response.status}.` });
}

/** Call "METHOD /path" with JSON or FormData. A refusal is thrown. */
export async function api(route, body) {
  const [method, path] = route.split(" ");
  const json = body && !(body instanceof FormData);
  const response = await send(`/api/v1${path}`, {
    method,
    body: json ? JSON.stringify(body) : body,
    headers: json ? { "Content-Type": "application/json" } : {},
  });
  if (!response.ok) throw await refusalIn(response);
  return response.json().catch(() => null);
}

export function fileBody(file) {
  const body = new FormData();
  body.append("file", file);
  return body;
}

/** Go to another page, or load this one again, and say `message` there. */
export function visit(url, message) {
  if (message) sessionStorage.toast = message;
  if (url) location.assign(url);
  else location.reload();
}

/** Run `work` once at a time for a control, and show its failure in the control's form or as a toast. */
export async function attempt(control, work) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  clearProblems(control);
  try {
    await work();
  } catch (error) {
    showProblem(control, error);
  } finally {
    control.ariaBusy = null;
  }
}

export function onSubmit(selector, work) {
  on("submit", selector, (form, event) => {
    event.preventDefault();
    attempt(form, () => work(form, event));
  });
}

/** Named fields as JSON: an empty one is null, and one marked data-number is a number. */
export function fieldValues(parent) {
  const value = (field) => (field.value === "" ? null : "number" in field.dataset ? Number(field.value) : field.value);
  return Object.fromEntries([...parent.querySelectorAll("[name]")].map((field) => [field.name, value(field)]));
}

// <form data-api="METHOD /path" data-done="Message"> sends its fields, then refreshes the live regions or goes
// to data-then, in which {id} stands for the answer's id.
onSubmit("form[data-api]", async (form) => {
  const { api: route, done, then } = form.dataset;
  const data = new FormData(form);
  const answer = route.startsWith("DELETE")
    ? await api(`${route}?${new URLSearchParams(data)}`)
    : await api(route, form.querySelector("[type=file]") ? data : fieldValues(form));
  if (then !== undefined) return visit(then.replace("{id}", answer?.id), done);
  form.closest("dialog")?.close();
  await refresh();
  if (done) toast(done);
});

if (sessionStorage.toast) toast(sessionStorage.toast);
sessionStorage.removeItem("toast");
