import { Refusal } from "./daemon.js";

/** What Windows and Linux do otherwise than the `cocoa` profile. Null leaves a key to the browser. */
const PC_BINDINGS = {
  "ctrl+a": "selectAll",
  "ctrl+z": "undo",
  "shift+ctrl+z": "redo",
  "ctrl+y": "redo",
  "ctrl+v": null,
  "ctrl+l": null,
  "ctrl+backspace": "deleteWordBackward",
  "ctrl+delete": "deleteWordForward",
  ...Object.fromEntries(
    [
      ["ctrl+left", "moveWordLeft"],
      ["ctrl+right", "moveWordRight"],
      ["home", "moveToBeginningOfLine"],
      ["end", "moveToEndOfLine"],
      ["ctrl+home", "moveToBeginningOfDocument"],
      ["ctrl+end", "moveToEndOfDocument"],
    ].flatMap(([key, command]) => [
      [key, command],
      [`shift+${key}`, `${command}AndModifySelection`],
    ]),
  ),
};

/** Forwards keys, composition and the clipboard. Browsers give those only to a text field, so it has an unseen one. */
export class Keys {
  field = document.createElement("textarea");
  /** @type {Set<string>} */
  #bound = new Set();
  #isComposing = false;
  #view;

  /** @param {import("./text-view.js").TextView} view */
  constructor(view) {
    this.#view = view;
    const field = this.field;
    field.spellcheck = false;
    field.autocapitalize = "off";
    field.ariaLabel = view.host.dataset.label ?? null;
    field.addEventListener("keydown", (event) => this.#press(event));
    field.addEventListener("input", () => this.#forwardText());
    field.addEventListener("compositionstart", () => {
      this.#isComposing = true;
    });
    field.addEventListener("compositionend", (event) => this.#endComposition(event.data));
    field.addEventListener("copy", (event) => this.#copy(event));
    field.addEventListener("cut", (event) => this.#copy(event));
    field.addEventListener("focus", () => view.redraw());
    field.addEventListener("blur", () => view.redraw());
    field.addEventListener("paste", (event) => {
      event.preventDefault();
      const text = event.clipboardData?.getData("text/plain");
      if (text) view.input("caret/performAction", { action: "paste", text });
    });
  }

  get hasFocus() {
    return document.activeElement === this.field;
  }

  focus() {
    this.field.focus({ preventScroll: true });
  }

  /** Sets the view's keys, and learns which of them the browser must leave alone. */
  async bind() {
    const bindings = navigator.userAgent.includes("Mac") ? {} : PC_BINDINGS;
    const leaving = this.#view.isSingleLine ? {} : { tab: null, "shift+tab": null };
    const keymap = await this.#view.send("caret/setKeymap", { bindings: { ...bindings, ...leaving } });
    this.#bound = new Set(Object.keys(keymap.bindings));
  }

  /** Has the input method commit what it composes. Call it before any other input, which ends a composition. */
  interrupt() {
    if (!this.#isComposing) return;
    this.field.blur();
    this.focus();
  }

  /**
   * An input method opens its list of candidates at the field.
   * @param {Caret.Rect} caret
   */
  moveTo({ x, y, height }) {
    Object.assign(this.field.style, { left: `${x}px`, top: `${y}px`, height: `${height}px` });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.isComposing) return;
    const held = { shift: event.shiftKey, alt: event.altKey, ctrl: event.ctrlKey, cmd: event.metaKey };
    const modifiers = Object.entries(held).flatMap(([name, isDown]) => (isDown ? [name] : []));
    const key = [...modifiers, event.key.toLowerCase().replace(/^arrow/, "")].join("+");
    if (!this.#bound.has(key)) return;
    event.preventDefault();
    this.#view.input("caret/key", { key });
  }

  /** The field holds only what was just typed, or what is being composed. */
  #forwardText() {
    const text = this.field.value;
    if (this.#isComposing) {
      const selection = { anchor: this.field.selectionStart, active: this.field.selectionEnd };
      this.#view.input("caret/setMarkedText", { text, selection });
    } else if (text) {
      this.field.value = "";
      this.#view.input("caret/command", { command: "insertText", text });
    }
  }

  /** @param {string} text */
  #endComposition(text) {
    this.#isComposing = false;
    this.field.value = "";
    if (text) this.#view.input("caret/commitMarkedText", { text });
    else this.#view.input("caret/cancelMarkedText");
  }

  /** @param {ClipboardEvent} event */
  async #copy(event) {
    event.preventDefault();
    try {
      const { text } = await this.#view.inTurn((view) => view.send("caret/performAction", { action: event.type }));
      await navigator.clipboard.writeText(text ?? "");
    } catch (error) {
      // Nothing is selected.
      if (!(error instanceof Refusal && error.reason === "unavailableAction")) throw error;
    }
  }
}
