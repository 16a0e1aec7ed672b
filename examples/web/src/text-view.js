import { GridLayout } from "./grid-layout.js";
import { Keys } from "./keys.js";
import { Menu } from "./menu.js";
import { OwnLayout } from "./own-layout.js";
import { paint, paintLoupe, paintScrollBar } from "./painting.js";
import { onPaletteChange, paletteOf } from "./palette.js";
import { Touches } from "./touches.js";
import { Viewport } from "./viewport.js";

/**
 * A text view on a canvas. It edits no text and moves no selection: it forwards input, and draws what comes back.
 * All of its points are measured from the canvas's top left corner.
 */
export class TextView {
  /** @type {Caret.Picture | null} */
  picture = null;
  /** @type {Caret.State | null} The text and the selections, as they were last fetched. */
  state = null;
  /** @type {Caret.Range[]} */
  misspellings = [];
  /** @type {Caret.Colors} */
  colors = { caret: "", handles: "", highlight: "" };
  /** @type {{ scale: number, center: Caret.Point, origin: Caret.Point } | null} */
  pinch = null;
  showsLoupe = false;
  /** @type {Promise<void> | null} Set from when a new picture is asked for until it is drawn. */
  drawing = null;
  onDraw = () => {};
  /** @type {(answer: { form?: Caret.Form }) => void} */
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
    this.layout = host.classList.contains("proportional") ? new OwnLayout(this) : new GridLayout(this);
    if (this.layout.isOwn) this.viewport.lineHeight = 30;
    this.menu = new Menu(this);
    this.keys = new Keys(this);
    this.touches = new Touches(this);
    this.canvas.ariaHidden = "true";
    onPaletteChange(() => this.redraw());
    host.append(this.canvas, this.keys.field);
    daemon.listeners.push((_, notice) => this.#hear(notice));
    new ResizeObserver(() => this.#resize()).observe(host);
    this.#resize();
  }

  /**
   * Sends a request about this view.
   * @template {keyof Caret.Results} Method
   * @param {Method} method
   * @param {object} [params]
   */
  ask(method, params) {
    return this.#daemon.request(method, { ...this.name, ...params });
  }

  /**
   * The same, and draws what it led to.
   * @template {keyof Caret.Results} Method
   * @param {Method} method
   * @param {object} [params]
   */
  async send(method, params) {
    const answer = await this.ask(method, params);
    this.redraw();
    return answer;
  }

  /**
   * The same for what the user types, which a form wants to hear of.
   * @param {Caret.Input} method
   * @param {object} [params]
   */
  input(method, params) {
    this.menu.close();
    return this.inTurn(async (focused) => {
      const answer = await focused.send(method, params);
      focused.onInput(answer);
      return answer;
    });
  }

  /**
   * Whether nothing has been sent since `state` was fetched that may have changed it.
   * @param {Caret.State} state
   */
  isCurrent(state) {
    return state.edition === this.#daemon.editions.get(this.name.uri);
  }

  /** Fetches and draws the picture, at most once for each frame of the display. */
  redraw() {
    this.#isStale = true;
    this.drawing ??= this.#drawWhileStale();
    return this.drawing;
  }

  async #drawWhileStale() {
    try {
      while (this.#isStale) {
        await new Promise(requestAnimationFrame);
        const scrollTop = this.viewport.glidingTop;
        this.#isStale = scrollTop !== undefined;
        const state = this.state && this.isCurrent(this.state) ? this.state : await this.#fetchState();
        this.state = state;
        this.picture = await this.layout.picture(scrollTop, state);
        this.#draw(this.picture);
        this.keys.show(state);
        this.onDraw();
      }
    } finally {
      this.drawing = null;
    }
  }

  /** @returns {Promise<Caret.State>} */
  async #fetchState() {
    const edition = this.#daemon.editions.get(this.name.uri);
    const [view, { text, revision }] = await Promise.all([this.ask("caret/view"), this.ask("caret/text")]);
    const lines = revision === this.state?.revision ? this.state.lines : text.split(/\r\n|\r|\n/);
    return { ...view, lines, edition };
  }

  /** @param {Caret.Notice} notice */
  #hear(notice) {
    if (notice.uri !== this.name.uri) return;
    this.misspellings = notice.diagnostics?.map(({ range }) => range) ?? this.misspellings;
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
    const palette = paletteOf(this.host);
    paintScrollBar(pen, picture, palette, width, height);
    if (this.pinch) {
      pen.translate(this.pinch.center.x, this.pinch.center.y);
      pen.scale(this.pinch.scale, this.pinch.scale);
      pen.translate(-this.pinch.origin.x, -this.pinch.origin.y);
    }
    const isActive = this.keys.hasFocus || this.menu.hasFocus || this.touches.isHolding;
    const showsSelection = isActive || this.host.classList.contains("shared");
    paint(pen, picture, palette, { selection: showsSelection, handles: this.touches.showsHandles });
    if (this.showsLoupe && !this.isSingleLine && !this.layout.isOwn) paintLoupe(pen, picture, palette, width);
    this.keys.moveTo(picture.caret);
  }
}
