// Runs first in every page under test, so that a test is neither too quick nor too slow for it.

// Nothing can be clicked until the page's scripts have run.
const curtain = new CSSStyleSheet();
curtain.replaceSync("body { visibility: hidden }");
document.adoptedStyleSheets = [curtain];
addEventListener("DOMContentLoaded", () => (document.adoptedStyleSheets = []));

// Where the player has been is noted, so that a short stretch cannot be missed.
window.heard = [];
addEventListener("timeupdate", ({ target }) => target.paused || heard.push(target.currentTime), true);
