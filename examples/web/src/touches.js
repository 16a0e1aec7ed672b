import { Hold } from "./hold.js";

/** In milliseconds. */
const LONG_PRESS = 450;
const DOUBLE_TAP = 350;
/** In points: how far a finger may stray and still rest, and how far beside a handle it still takes that. */
const SLOP = 10;
const LINE_HEIGHTS = { least: 14, most: 56 };

/**
 * @typedef {{ kind: "idle" } | { kind: "scrolling" } | { kind: "resting", point: Caret.Point, timer: number }
 *   | { kind: "holding", hold: Hold, offersMenu: boolean } | { kind: "pinching", span: number }
 *   | { kind: "thumb", grip: number }} State
 */

/**
 * @param {Caret.Point} a
 * @param {Caret.Point} b
 */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * @param {Caret.Rect[] | undefined} rects
 * @param {Caret.Point} point
 */
const covers = (rects, { x, y }) =>
  rects?.some((rect) => x >= rect.x && x <= rect.x + rect.width && y >= rect.y && y < rect.y + rect.height) ?? false;

/**
 * Tells one gesture from another, and forwards it. What a gesture selects is the daemon's business.
 *
 *     a finger lands ─┬─ it is a mouse, on the scroll bar ─▶ thumb
 *                     ├─ on a handle, or it is a mouse ─▶ holding
 *                     └─▶ resting ─┬─ it lifts ─▶ a tap
 *                                  ├─ it stays ─▶ holding
 *                                  └─ it moves ─▶ scrolling         a second finger, at any time ─▶ pinching
 */
export class Touches {
  /** Whether a finger, not a mouse, pressed last. */
  showsHandles = false;
  /** @type {Map<number, Caret.Point>} */
  #fingers = new Map();
  /** @type {State} */
  #state = { kind: "idle" };
  #lastTap = { point: { x: 0, y: 0 }, time: -Infinity, clicks: 0 };
  #view;

  /** @param {import("./text-view.js").TextView} view */
  constructor(view) {
    this.#view = view;
    const canvas = view.canvas;
    canvas.addEventListener("pointerdown", (event) => this.#land(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#lift(event));
    canvas.addEventListener("pointercancel", (event) => this.#lift(event));
    // These would take the focus from the view's field.
    canvas.addEventListener("mousedown", (event) => event.preventDefault());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.#turn(event), { passive: false });
  }

  get isHolding() {
    return this.#state.kind === "holding";
  }

  /** @param {PointerEvent} event */
  #land(event) {
    const point = this.#place(event);
    const isMouse = event.pointerType === "mouse";
    if (isMouse && event.button === 2) this.#offerMenu(point);
    if (event.button !== 0 || this.#fingers.size === 2) return;
    this.#view.canvas.setPointerCapture(event.pointerId);
    this.#fingers.set(event.pointerId, point);
    const handle = this.showsHandles && !isMouse ? this.#handleAt(point) : undefined;
    this.showsHandles = !isMouse;
    if (this.#fingers.size === 2) {
      this.#beginPinch();
    } else if (handle) {
      this.#hold(point, { gesture: handle }, true);
    } else if (isMouse && this.#view.viewport.isOnBar(point)) {
      this.#become({ kind: "thumb", grip: this.#view.viewport.dragThumb(point.y) });
    } else if (isMouse) {
      const gesture = event.shiftKey ? "extend" : event.metaKey || event.ctrlKey ? "add" : "select";
      this.#hold(point, { gesture, clicks: this.#countTap(point, event.timeStamp) });
    } else {
      const timer = setTimeout(() => this.#hold(point, { gesture: "longPress" }, true), LONG_PRESS);
      this.#state = { kind: "resting", point, timer };
    }
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const last = this.#fingers.get(event.pointerId);
    if (!last) return;
    const point = this.#place(event);
    this.#fingers.set(event.pointerId, point);
    if (this.#state.kind === "resting" && distance(point, this.#state.point) > SLOP)
      this.#become({ kind: "scrolling" });
    if (this.#state.kind === "scrolling") this.#view.viewport.scrollBy(last.x - point.x, last.y - point.y);
    if (this.#state.kind === "thumb") this.#view.viewport.dragThumb(point.y, this.#state.grip);
    if (this.#state.kind === "holding") this.#state.hold.moveTo(point);
    if (this.#state.kind === "pinching") this.#changePinch(this.#state.span);
  }

  /** @param {PointerEvent} event */
  #lift(event) {
    if (!this.#fingers.delete(event.pointerId)) return;
    const isCancelled = event.type === "pointercancel";
    if (this.#state.kind === "resting" && !isCancelled) this.#tap(this.#state.point, event.timeStamp);
    if (this.#state.kind === "holding") {
      this.#state.hold.end(isCancelled ? "cancel" : "up");
      // Not sooner, since a form scrolls to the field that takes the focus.
      this.#view.keys.focus();
      if (this.#state.offersMenu && !isCancelled) this.#view.menu.open("touch");
    }
    if (this.#view.pinch) {
      const { scale, center } = this.#view.pinch;
      this.#view.pinch = null;
      if (isCancelled) this.#view.send("caret/zoom", { phase: "cancel" });
      else this.#view.viewport.endZoom({ scale, center });
    }
    this.#become({ kind: "idle" });
  }

  /**
   * A tap on a misspelling offers its corrections, as does one that selects.
   * @param {Caret.Point} point
   * @param {number} time
   */
  #tap(point, time) {
    if (this.#view.viewport.isOnBar(point)) return void this.#view.viewport.dragThumb(point.y);
    const clicks = this.#countTap(point, time);
    this.#hold(point, { clicks }, clicks > 1 || covers(this.#view.picture?.misspellings, point));
  }

  /**
   * A right click is about the selection if it is on that, and otherwise places the caret first.
   * @param {Caret.Point} point
   */
  #offerMenu(point) {
    this.showsHandles = false;
    this.#view.keys.interrupt();
    if (!covers(this.#view.picture?.highlights, point)) new Hold(this.#view, point, {}).end("up");
    this.#view.keys.focus();
    this.#view.menu.open("mouse", point);
  }

  /** @param {WheelEvent} event */
  #turn(event) {
    if (this.#view.isSingleLine || event.ctrlKey) return;
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : this.#view.viewport.lineHeight;
    this.#view.viewport.scrollBy(0, event.deltaY * unit);
  }

  /** @param {State} state */
  #become(state) {
    if (this.#state.kind === "resting") clearTimeout(this.#state.timer);
    this.#state = state;
  }

  /**
   * @param {Caret.Point} point
   * @param {Caret.Press} press
   */
  #hold(point, press, offersMenu = false) {
    this.#view.keys.interrupt();
    this.#become({ kind: "holding", hold: new Hold(this.#view, point, press), offersMenu });
  }

  #beginPinch() {
    if (this.#state.kind === "holding") this.#state.hold.end("cancel");
    this.#become({ kind: "idle" });
    if (this.#view.isSingleLine || this.#view.layout.isOwn) return;
    const { span, center } = this.#spread();
    this.#become({ kind: "pinching", span });
    this.#view.pinch = { scale: 1, center, origin: center };
    this.#view.send("caret/zoom", { phase: "begin", center });
  }

  /** @param {number} firstSpan */
  #changePinch(firstSpan) {
    if (!this.#view.pinch) return;
    const { span, center } = this.#spread();
    const before = this.#view.viewport.lineHeight;
    const after = Math.max(LINE_HEIGHTS.least, Math.min((before * span) / firstSpan, LINE_HEIGHTS.most));
    this.#view.pinch = { ...this.#view.pinch, scale: after / before, center };
    this.#view.redraw();
  }

  #spread() {
    const [a, b] = this.#fingers.values();
    return { span: Math.max(1, distance(a, b)), center: { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 } };
  }

  /**
   * @param {Caret.Point} point
   * @param {number} time
   */
  #countTap(point, time) {
    const last = this.#lastTap;
    const repeats = time - last.time < DOUBLE_TAP && distance(point, last.point) < SLOP;
    this.#lastTap = { point, time, clicks: repeats ? last.clicks + 1 : 1 };
    return this.#lastTap.clicks;
  }

  /** @param {Caret.Point} point */
  #handleAt(point) {
    const handles = this.#view.picture?.handles;
    if (!handles) return undefined;
    const { start, end } = handles;
    const knobs = [
      { gesture: "endHandle", x: end.x + end.width / 2, y: end.y + end.height - end.width / 2 },
      { gesture: "startHandle", x: start.x + start.width / 2, y: start.y + start.width / 2 },
    ];
    return knobs.find((knob) => distance(knob, point) <= start.width / 2 + SLOP)?.gesture;
  }

  /** @param {PointerEvent} event */
  #place(event) {
    const box = this.#view.canvas.getBoundingClientRect();
    return { x: event.clientX - box.x, y: event.clientY - box.y };
  }
}
