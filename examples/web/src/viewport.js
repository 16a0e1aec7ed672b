import { COLUMN_WIDTH } from "./painting.js";

/** The room between a canvas's edges and its text. */
const MARGIN = { side: 14, end: 9 };

/** The window onto a view's text: its size, scale and offset, kept in step with the daemon's. */
export class Viewport {
  width = 0;
  height = 0;
  lineHeight = 22;
  scrollTop = -MARGIN.end;
  scrollLeft = 0;
  /** @type {{ from: number, start: number, duration: number } | null} */
  #glide = null;
  #view;

  /** @param {import("./text-view.js").TextView} view */
  constructor(view) {
    this.#view = view;
  }

  /** @returns {Caret.Rect} */
  get frame() {
    return { x: MARGIN.side, y: 0, width: Math.max(0, this.width - 2 * MARGIN.side), height: this.height };
  }

  /** The offset to draw now, while a reveal is on its way; otherwise undefined. */
  get glidingTop() {
    if (!this.#glide) return undefined;
    const { from, start, duration } = this.#glide;
    const progress = (performance.now() - start) / duration;
    return progress < 1 ? from + (this.scrollTop - from) * progress : undefined;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    this.width = width;
    this.height = height;
    this.#report();
    this.#wrap(this.lineHeight);
  }

  /**
   * Whether a point is on the scroll bar.
   * @param {Caret.Point} point
   */
  isOnBar({ x }) {
    return x >= this.width - MARGIN.side && (this.#view.picture?.contentHeight ?? 0) > this.height;
  }

  /**
   * Scrolls as the bar's thumb goes to `y`, and returns how far below the thumb's top that is.
   * @param {number} y
   * @param {number} [grip] what an earlier call returned. Without it, a thumb that is elsewhere comes to `y`.
   */
  dragThumb(y, grip) {
    const scale = this.height / (this.#view.picture?.contentHeight ?? this.height);
    const [below, length] = [y - this.scrollTop * scale, this.height * scale];
    const held = grip ?? (below >= 0 && below <= length ? below : length / 2);
    this.scrollBy(0, (below - held) / scale);
    return held;
  }

  /**
   * A scroll by the user.
   * @param {number} right
   * @param {number} down
   */
  scrollBy(right, down) {
    const end = (this.#view.picture?.contentHeight ?? 0) + MARGIN.end - this.height;
    this.scrollTop = Math.max(-MARGIN.end, Math.min(this.scrollTop + down, end));
    const last = this.#view.picture?.rows[0]?.runs.at(-1);
    const goesOn = last !== undefined && last.x + last.width >= this.width - MARGIN.side;
    if (right < 0 || goesOn) this.scrollLeft = Math.max(0, this.scrollLeft + right);
    this.#glide = null;
    this.#view.menu.close();
    this.#report();
  }

  /**
   * A scroll by the daemon, which is not reported back.
   * @param {Caret.Notice} notice
   */
  follow({ scrollTop, scrollLeft, animation }) {
    this.scrollLeft = scrollLeft ?? this.scrollLeft;
    if (scrollTop === undefined) return;
    const from = this.glidingTop ?? this.scrollTop;
    this.#glide = animation ? { from, start: performance.now(), duration: animation.durationMs } : null;
    this.scrollTop = scrollTop;
  }

  /**
   * Ends a pinch, and wraps anew at its scale.
   * @param {{ scale: number, center: Caret.Point }} pinch
   */
  async endZoom(pinch) {
    this.#wrap(this.lineHeight * pinch.scale);
    this.lineHeight = (await this.#view.send("caret/zoom", { phase: "end", ...pinch })).lineHeight;
  }

  #report() {
    this.#view.send("caret/setViewport", {
      frame: this.frame,
      lineHeight: this.#view.layout.isOwn ? null : this.lineHeight,
      columnWidth: this.lineHeight * COLUMN_WIDTH,
      contentInset: { top: MARGIN.end, bottom: MARGIN.end },
      scrollTop: this.scrollTop,
      scrollLeft: this.#view.isSingleLine ? this.scrollLeft : undefined,
    });
  }

  /** @param {number} lineHeight */
  #wrap(lineHeight) {
    if (this.#view.isSingleLine || this.#view.layout.isOwn) return;
    const columns = Math.floor(this.frame.width / (lineHeight * COLUMN_WIDTH));
    this.#view.send("caret/configure", { wrapColumn: Math.max(1, columns) });
  }
}
