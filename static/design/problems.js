// Says why a form was refused: under each field that is at fault, and otherwise in the form's notice.

import { on, toast } from "./page.js";

/** `problem` has the shape of the API's errors: a message, and perhaps one for each of several fields. */
export class Refusal extends Error {
  constructor({ message, code, fields = [] }) {
    super(message);
    Object.assign(this, { code, fields });
  }
}

const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

export function markField(input, message) {
  unmarkField(input);
  input.ariaInvalid = "true";
  const note = Object.assign(document.createElement("small"), { className: "field-problem", role: "alert", textContent: sentence(message) });
  input.after(note);
}

export function unmarkField(input) {
  input.ariaInvalid = null;
  if (input.nextElementSibling?.matches(".field-problem")) input.nextElementSibling.remove();
}

export function clearProblems(form) {
  form.querySelectorAll("[aria-invalid]").forEach(unmarkField);
  for (const notice of form.querySelectorAll("[data-problem]")) notice.hidden = true;
}

/** A name that several inputs share does not tell which of them is meant. */
function inputNamed(form, name) {
  const inputs = form.querySelectorAll(`.field [name="${CSS.escape(name)}"]`);
  return inputs.length === 1 && !inputs[0].closest("[hidden]") ? inputs[0] : null;
}

export function showProblem(form, { message, fields = [] }) {
  const inputs = fields.map(({ field }) => inputNamed(form, field) ?? inputNamed(form, field.replace(/\.\d+$/, "")));
  for (const [n, input] of inputs.entries()) {
    if (!input) continue;
    markField(input, fields[n].message);
    input.closest("details")?.setAttribute("open", "");
  }
  inputs.find(Boolean)?.focus();
  if (inputs.length && inputs.every(Boolean)) return;
  const notice = form.querySelector("[data-problem]");
  if (!notice) return toast(message, "error");
  notice.lastElementChild.textContent = message;
  notice.hidden = false;
}

on("input", "[aria-invalid]", unmarkField);
