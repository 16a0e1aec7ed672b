import { buildKeyboard } from "./keyboard.js";

/** @typedef {import("./text-view.js").TextView} TextView */

/**
 * Fields in a scroll container, under an on-screen keyboard. The daemon moves the focus and works out the scrolling.
 * Any key may move the focus, so each key and touch waits for the answer to the one before.
 */
export class Form {
  /** @type {TextView | null} The field that has the daemon's focus. */
  #focused = null;
  /** @type {TextView | null} The field that has the browser's. */
  #active = null;
  /** How many of the user's own moves of the focus the daemon has yet to answer. */
  #unanswered = 0;
  /** @type {Promise<unknown>} */
  #lastTurn = Promise.resolve();
  /** The container's offset as the daemon knows it. */
  #scrollTop = 0;
  #daemon;
  #fields;
  #parts;

  /**
   * @param {import("./daemon.js").Daemon} daemon
   * @param {TextView[]} fields
   * @param {{ scroller: HTMLElement, content: HTMLElement, keyboard: HTMLElement }} parts
   */
  constructor(daemon, fields, parts) {
    this.#daemon = daemon;
    this.#fields = fields;
    this.#parts = parts;
    for (const field of fields) {
      // The page's own keyboard stands in for the device's.
      field.keys.field.inputMode = "none";
      field.inTurn = (task) => this.#inTurn(() => task(this.#focused ?? field));
      field.onInput = (answer) => (answer.form ? this.#apply(answer.form) : this.#followCaret());
    }
    document.addEventListener("focusin", () => {
      const field = fields.find(({ keys, menu }) => keys.hasFocus || menu.hasFocus) ?? null;
      if (field === this.#active) return;
      this.#active = field;
      this.#focus(field && fields.indexOf(field));
    });
    buildKeyboard(parts.keyboard, {
      type: (text) => this.#input("caret/command", { command: "insertText", text }),
      press: (key) => this.#input("caret/key", { key }),
      float: (phase, point) => this.#input("caret/floatingCursor", { phase, point }),
      done: () => this.#focus(null),
    });
    parts.scroller.addEventListener("scroll", () => {
      if (Math.abs(parts.scroller.scrollTop - this.#scrollTop) >= 1) this.#describe();
    });
    new ResizeObserver(() => this.#resize()).observe(parts.scroller, { box: "border-box" });
    this.#describe();
  }

  /**
   * @param {Caret.Input} method
   * @param {object} params
   */
  #input(method, params) {
    this.#active?.keys.interrupt();
    this.#active?.input(method, params);
  }

  /**
   * @template Result
   * @param {() => Promise<Result>} task
   */
  #inTurn(task) {
    const result = this.#lastTurn.then(task);
    this.#lastTurn = Promise.allSettled([result]);
    // A new promise, so that a failure which no caller handles still reaches the page.
    return result.then();
  }

  /** @param {number | null} field */
  #focus(field) {
    this.#unanswered += 1;
    this.#inTurn(async () => {
      const form = await this.#daemon.request("caret/focusField", { field });
      this.#unanswered -= 1;
      this.#apply(form);
    });
  }

  async #followCaret() {
    this.#apply(await this.#daemon.request("caret/focusField", { field: "current" }));
  }

  #resize() {
    this.#describe();
    this.#placeKeyboard();
  }

  #describe() {
    const { scroller, content } = this.#parts;
    this.#scrollTop = scroller.scrollTop;
    return this.#daemon.request("caret/setForm", {
      frame: frameOf(scroller),
      scrollTop: this.#scrollTop,
      contentHeight: content.offsetHeight,
      fields: this.#fields.map(({ name, host, isSingleLine }) => ({
        ...name,
        frame: frameOf(host),
        singleLine: isSingleLine,
      })),
    });
  }

  async #placeKeyboard() {
    const { keyboard } = this.#parts;
    const frame = keyboard.hidden ? null : frameOf(keyboard);
    this.#apply(await this.#daemon.request("caret/setFormObstruction", { frame }));
  }

  /** @param {Caret.Form} form */
  #apply({ focus, scrollTop, contentInset }) {
    const { scroller, content, keyboard } = this.#parts;
    content.style.marginBottom = `${contentInset.bottom}px`;
    scroller.scrollTop = scrollTop;
    this.#scrollTop = scroller.scrollTop;
    const earlier = this.#focused;
    this.#focused = focus && this.#fields[focus.index];
    if (this.#unanswered === 0) this.#activate(this.#focused);
    if (this.#focused === earlier) return;
    keyboard.hidden = !this.#focused;
    this.#placeKeyboard();
  }

  /** @param {TextView | null} field */
  #activate(field) {
    const earlier = this.#active;
    if (field === earlier) return;
    this.#active = field;
    if (field) field.keys.focus();
    else earlier?.keys.field.blur();
  }
}

/**
 * An element's place in the nearest positioned box: the phone's screen, or for a field the form's content.
 * @param {HTMLElement} element
 */
function frameOf(element) {
  return { x: element.offsetLeft, y: element.offsetTop, width: element.offsetWidth, height: element.offsetHeight };
}
