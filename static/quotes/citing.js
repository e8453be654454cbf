// Copies words with their speaker, channel, time and link.

import { api, attempt } from "../design/api.js";
import { copy, on } from "../design/page.js";

export const cite = async (path) => copy((await api(`GET ${path}`)).text);

on("click", "[data-cite]", (button) => attempt(button, () => cite(button.dataset.cite)));
