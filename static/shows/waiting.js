// A show without results has no player yet, so its page is loaded afresh when they come.

import { on } from "../design/page.js";

on("redrawn", "[data-analysed]", () => location.reload());
