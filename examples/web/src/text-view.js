import { Keys } from "./keys.js";
import { paint, paintLoupe, paintScrollBar } from "./painting.js";
import { Touches } from "./touches.js";
import { Viewport } from "./viewport.js";

/**
 * A text view on a canvas. It holds no text and no selection: it forwards input, and draws the picture that comes back.
 * All of its points are measured from the canvas's top left corner.
 */
export class TextView {
  /** @type {Caret.Picture | null} */
  picture = null;
  /** @type {{ scale: number, center: Caret.Point, origin: Caret.Point } | null} */
  pinch = null;
  showsLoupe = false;
  /** Whether a new picture has been asked for. */
  isDrawing = false;
  /** @type {(answer: Caret.View) => void} */
  onInput = () => {};
  /**
   * Runs a task of the user's after all earlier ones, and hands it the view that has the keys by then. A form sets it.
   * @type {<Result>(task: (focused: TextView) => Promise<Result>) => Promise<Result>}
   */
  inTurn = (task) => task(this);
  canvas = document.createElement("canvas");
  viewport = new Viewport(this);
  #isStale = false;
  #daemon;

  /**
   * @param {import("./daemon.js").Daemon} daemon
   * @param {HTMLElement} host the box to fill, whose `id` names the view
   * @param {string} uri an open document
   */
  constructor(daemon, host, uri) {
    this.#daemon = daemon;
    this.host = host;
    this.name = { uri, view: host.id };
    this.isSingleLine = host.classList.contains("single-line");
    this.keys = new Keys(this);
    this.touches = new Touches(this);
    host.append(this.canvas, this.keys.field);
    daemon.listeners.push((_, notice) => this.#hear(notice));
    new ResizeObserver(() => this.#resize()).observe(host);
    this.#resize();
  }

  /**
   * Sends a request about this view, and draws what it led to.
   * @template {keyof Caret.Results} Method
   * @param {Method} method
   * @param {object} [params]
   */
  async send(method, params) {
    const answer = await this.#daemon.request(method, { ...this.name, ...params });
    this.redraw();
    return answer;
  }

  /**
   * The same for what the user types, which a form wants to hear of.
   * @param {"caret/key" | "caret/command" | "caret/performAction" | `caret/${"set" | "commit" | "cancel"}MarkedText`} method
   * @param {object} [params]
   */
  input(method, params) {
    return this.inTurn(async (focused) => focused.onInput(await focused.send(method, params)));
  }

  /** Fetches and draws the picture, at most once for each frame of the display. */
  async redraw() {
    this.#isStale = true;
    if (this.isDrawing) return;
    this.isDrawing = true;
    try {
      while (this.#isStale) {
        await new Promise(requestAnimationFrame);
        const scrollTop = this.viewport.glidingTop;
        this.#isStale = scrollTop !== undefined;
        this.picture = await this.#daemon.request("caret/rows", { ...this.name, scrollTop });
        this.#draw(this.picture);
      }
    } finally {
      this.isDrawing = false;
    }
  }

  /** @param {Caret.Notice} notice */
  #hear(notice) {
    if (notice.uri !== this.name.uri) return;
    if (notice.view === this.name.view) this.viewport.follow(notice);
    this.redraw();
  }

  #resize() {
    const { clientWidth, clientHeight } = this.host;
    if (clientWidth === this.viewport.width && clientHeight === this.viewport.height) return;
    this.viewport.resize(clientWidth, clientHeight);
  }

  /** @param {Caret.Picture} picture */
  #draw(picture) {
    const { width, height } = this.viewport;
    // Setting its size clears a canvas.
    this.canvas.width = Math.round(width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    const pen = this.canvas.getContext("2d");
    if (!pen) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    paintScrollBar(pen, picture, width, height);
    if (this.pinch) {
      pen.translate(this.pinch.center.x, this.pinch.center.y);
      pen.scale(this.pinch.scale, this.pinch.scale);
      pen.translate(-this.pinch.origin.x, -this.pinch.origin.y);
    }
    paint(pen, picture, this.keys.hasFocus || this.touches.isHolding || picture.views.length > 0);
    if (this.showsLoupe && !this.isSingleLine) paintLoupe(pen, picture, width);
    this.keys.moveTo(picture.caret);
  }
}
