// Who spoke when: a lane for each speaker, zoomable from the whole show down to a few seconds.

import { clock } from "../design/format.js";

const MAX_PIXELS_PER_SECOND = 80;
const TICK_SECONDS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 14400, 43200];
const TICK_PIXELS = 70;
const DRAG_PIXELS = 4;

/** Tells what the user does through `seek(seconds)`, `choose(segment)` and `mark(start, end, isNew)`. */
export class Timeline {
  zoom = 1;
  blocks = new Map();

  constructor(root, listener) {
    Object.assign(this, { root, listener });
    for (const name of ["scroller", "sheet", "ruler", "overlay", "playhead", "selection", "handles", "everyone"]) {
      this[name] = root.querySelector(`.timeline-${name}`);
    }
    this.scroller.addEventListener("scroll", () => this.drawRuler());
    this.scroller.addEventListener("wheel", (event) => this.pinch(event), { passive: false });
    this.sheet.addEventListener("pointerdown", (event) => this.press(event));
    this.sheet.addEventListener("click", (event) => this.click(event));
    this.draw();
    new ResizeObserver(() => this.drawRuler()).observe(this.scroller);
  }

  /** Fill the lanes from their data-turns, and list all their segments by start in `segments`. */
  draw() {
    this.duration = Number(this.root.querySelector("[data-duration]").dataset.duration) || 1;
    this.blocks.clear();
    this.everyone?.replaceChildren();
    for (const track of this.root.querySelectorAll("[data-turns]")) this.drawLane(track);
    this.segments = [...this.blocks.values()].map((block) => block.segment).sort((a, b) => a.start - b.start);
  }

  /** Turns come sorted by start; those that overlap get rows of their own. */
  drawLane(track) {
    const ends = [];
    const hue = track.parentElement.classList[1] ?? "";
    for (const [id, startMs, endMs, status, voice, review] of JSON.parse(track.dataset.turns)) {
      const name = track.dataset.name ?? (voice === null ? "Unnamed voice" : `Voice ${voice + 1}`);
      const segment = { id, review: review ?? 0, start: startMs / 1000, end: endMs / 1000, status, name, speaker: Number(track.dataset.speaker) || null };
      let row = ends.findIndex((end) => end <= segment.start);
      if (row < 0) row = ends.length;
      ends[row] = segment.end;
      const block = Object.assign(document.createElement("button"), {
        className: `turn ${segment.status}`,
        title: `${segment.name}, ${clock(segment.start)} to ${clock(segment.end)}, ${segment.status}`,
        tabIndex: -1,
        segment,
      });
      Object.assign(block.dataset, { start: segment.start, end: segment.end });
      this.place(block, segment.start, segment.end);
      this.everyone?.append(Object.assign(block.cloneNode(), { className: `${block.className} ${hue}`, segment }));
      if (row) block.style.setProperty("--row", row);
      track.append(block);
      this.blocks.set(segment.id, block);
    }
    track.style.setProperty("--rows", ends.length || 1);
  }

  place(element, start, end) {
    element.style.left = `${(100 * start) / this.duration}%`;
    if (end !== undefined) element.style.width = `${(100 * (end - start)) / this.duration}%`;
  }

  /** Outline a stretch, and the segment that it belongs to, if any. */
  select(start, end, segment) {
    this.deselect();
    this.range = { start, end };
    for (const outline of [this.selection, this.handles]) {
      outline.hidden = false;
      this.place(outline, start, end);
    }
    this.blocks.get(segment?.id)?.setAttribute("aria-current", "true");
  }

  deselect() {
    this.selection.hidden = this.handles.hidden = true;
    this.sheet.querySelector("[aria-current]")?.removeAttribute("aria-current");
  }

  /** Scroll to a segment, zooming in when it would be too thin to see. */
  reveal({ id, start, end }) {
    const pixels = ((end - start) / this.duration) * this.overlay.clientWidth;
    if (pixels < 6) this.zoomBy(24 / pixels);
    this.centre((start + end) / 2);
    const lane = this.blocks.get(id)?.closest(".lane");
    if (lane) this.scroller.scrollTop = lane.offsetTop - this.scroller.clientHeight / 2;
  }

  movePlayhead(seconds) {
    const wasInView = this.inView(this.position ?? 0);
    this.position = seconds;
    this.place(this.playhead, Math.min(seconds, this.duration));
    if (wasInView && !this.inView(seconds)) this.centre(seconds);
  }

  get view() {
    const perPixel = this.duration / this.overlay.clientWidth;
    const start = this.scroller.scrollLeft * perPixel;
    return { start, end: start + (this.scroller.clientWidth - this.overlay.offsetLeft) * perPixel, perPixel };
  }

  inView(seconds) {
    return this.view.start <= seconds && seconds <= this.view.end;
  }

  centre(seconds) {
    const { start, end, perPixel } = this.view;
    this.scroller.scrollLeft = (seconds - (end - start) / 2) / perPixel;
  }

  /** Zoom about `anchor` (seconds), which stays where it is on the screen. */
  zoomBy(factor, anchor) {
    const before = this.view;
    anchor ??= this.inView(this.position) ? this.position : (before.start + before.end) / 2;
    this.zoom = Math.max(1, this.zoom * Math.min(factor, MAX_PIXELS_PER_SECOND * before.perPixel));
    this.sheet.style.width = `calc(var(--label) + (100% - var(--label)) * ${this.zoom})`;
    this.scroller.scrollLeft = anchor / this.view.perPixel - (anchor - before.start) / before.perPixel;
    this.drawRuler();
  }

  pinch(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoomBy(Math.exp(-event.deltaY / 200), this.timeAt(event));
  }

  drawRuler() {
    const { start, end, perPixel } = this.view;
    const every = TICK_SECONDS.find((seconds) => seconds / perPixel >= TICK_PIXELS) ?? this.duration;
    const ticks = [];
    for (let at = Math.floor(start / every) * every; at < Math.min(end, this.duration); at += every) {
      const tick = Object.assign(document.createElement("span"), { textContent: clock(at) });
      this.place(tick, at);
      ticks.push(tick);
    }
    this.ruler.replaceChildren(...ticks);
  }

  timeAt({ clientX }) {
    const { left, width } = this.overlay.getBoundingClientRect();
    return Math.min(1, Math.max(0, (clientX - left) / width)) * this.duration;
  }

  /** Dragging a handle moves that edge of the selection; dragging along a lane with a mouse marks a new one. */
  press(down) {
    this.dragged = false;
    const { edge } = down.target.dataset;
    const marking = down.pointerType === "mouse" && down.target.closest(".track");
    if (!this.listener.mark || down.button || !(edge || marking)) return;
    const fixed = edge ? this.range[edge === "start" ? "end" : "start"] : this.timeAt(down);
    const drag = new AbortController();
    const move = (event) => {
      this.dragged ||= Math.abs(event.clientX - down.clientX) > DRAG_PIXELS;
      const moving = this.timeAt(event);
      if (this.dragged) this.listener.mark(Math.min(fixed, moving), Math.max(fixed, moving), !edge);
    };
    addEventListener("pointermove", move, { signal: drag.signal });
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => drag.abort(), { signal: drag.signal });
  }

  click(event) {
    if (this.dragged && event.detail) return;
    if (event.target.segment) this.listener.choose(event.target.segment);
    else if (event.target.closest(".track")) this.listener.seek(this.timeAt(event));
  }
}
