import { buildKeyboard } from "./keyboard.js";

/** Fields in a scroll container, under an on-screen keyboard. The daemon moves the focus and works out the scrolling. */
export class Form {
  /** @type {import("./text-view.js").TextView | null} */
  #focused = null;
  /** The container's offset as the daemon knows it. */
  #scrollTop = 0;
  #daemon;
  #fields;
  #parts;

  /**
   * @param {import("./daemon.js").Daemon} daemon
   * @param {import("./text-view.js").TextView[]} fields
   * @param {{ scroller: HTMLElement, content: HTMLElement, keyboard: HTMLElement }} parts
   */
  constructor(daemon, fields, parts) {
    this.#daemon = daemon;
    this.#fields = fields;
    this.#parts = parts;
    for (const [index, field] of fields.entries()) {
      // The page's own keyboard stands in for the device's.
      field.keys.field.inputMode = "none";
      field.keys.field.addEventListener("focus", () => field === this.#focused || this.#focus(index));
      field.onInput = (answer) => (answer.form ? this.#apply(answer.form) : this.#focus("current"));
    }
    document.addEventListener("focusin", () => {
      if (this.#focused && !fields.some((field) => field.keys.hasFocus)) this.#focus(null);
    });
    buildKeyboard(parts.keyboard, {
      type: (text) => this.#input("caret/command", { command: "insertText", text }),
      press: (key) => this.#input("caret/key", { key }),
      done: () => this.#focus(null),
    });
    parts.scroller.addEventListener("scroll", () => {
      if (Math.abs(parts.scroller.scrollTop - this.#scrollTop) >= 1) this.#describe();
    });
    new ResizeObserver(() => this.#resize()).observe(parts.scroller, { box: "border-box" });
    this.#describe();
  }

  /**
   * @param {"caret/command" | "caret/key"} method
   * @param {object} params
   */
  #input(method, params) {
    this.#focused?.keys.interrupt();
    this.#focused?.input(method, params);
  }

  /** @param {number | "current" | null} field */
  async #focus(field) {
    this.#apply(await this.#daemon.request("caret/focusField", { field }));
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
    if (this.#focused === earlier) return;
    if (this.#focused) this.#focused.keys.focus();
    else earlier?.keys.field.blur();
    keyboard.hidden = !this.#focused;
    this.#placeKeyboard();
  }
}

/**
 * An element's place in the nearest positioned box: the phone's screen, or for a field the form's content.
 * @param {HTMLElement} element
 */
function frameOf(element) {
  return { x: element.offsetLeft, y: element.offsetTop, width: element.offsetWidth, height: element.offsetHeight };
}
