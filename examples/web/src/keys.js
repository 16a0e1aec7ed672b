import { Refusal } from "./daemon.js";
import { Mirror } from "./mirror.js";

/** What Windows and Linux do otherwise than the `cocoa` profile. Null leaves a key to the browser. */
const PC_BINDINGS = {
  "ctrl+a": "selectAll",
  "ctrl+z": "undo",
  "shift+ctrl+z": "redo",
  "ctrl+y": "redo",
  "ctrl+v": null,
  "ctrl+l": null,
  "ctrl+f": null,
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

/**
 * What an input method or a screen reader may ask of a field without a key, as the key or the command that it means.
 * @type {Record<string, { key: string } | { command: string } | undefined>}
 */
const INTENTS = {
  deleteContentBackward: { key: "backspace" },
  deleteContentForward: { key: "delete" },
  insertLineBreak: { key: "enter" },
  deleteWordBackward: { command: "deleteWordBackward" },
  deleteWordForward: { command: "deleteWordForward" },
  historyUndo: { command: "undo" },
  historyRedo: { command: "redo" },
};

/** Forwards keys, composition and the clipboard. Browsers give those only to a text field, so it has an unseen one. */
export class Keys {
  field = document.createElement("textarea");
  /** @type {Set<string>} */
  #bound = new Set();
  #mirror = new Mirror(this.field);
  #isComposing = false;
  /** Where in the field the composition starts, once it has a text. */
  #compositionStart = -1;
  #view;

  /** @param {import("./text-view.js").TextView} view */
  constructor(view) {
    this.#view = view;
    const field = this.field;
    field.spellcheck = false;
    field.autocapitalize = "off";
    field.ariaLabel = view.host.dataset.label ?? null;
    field.addEventListener("keydown", (event) => this.#press(event));
    field.addEventListener("beforeinput", (event) => this.#intend(/** @type {InputEvent} */ (event)));
    field.addEventListener("input", (event) => this.#compose(/** @type {InputEvent} */ (event).data ?? ""));
    field.addEventListener("selectionchange", () => this.#isComposing || this.#followField());
    field.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      view.menu.open("keys");
    });
    field.addEventListener("compositionstart", () => {
      this.#isComposing = true;
      this.#compositionStart = -1;
    });
    field.addEventListener("compositionend", (event) => this.#endComposition(event.data));
    for (const action of ["copy", "cut"]) {
      field.addEventListener(action, (event) => {
        event.preventDefault();
        this.copy(action);
      });
    }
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

  /**
   * Sets the view's keys, and learns which of them the browser must leave alone.
   * @param {string} profile
   */
  async bind(profile) {
    const own = navigator.userAgent.includes("Mac") || profile === "emacs" ? {} : PC_BINDINGS;
    const leaving = this.#view.isSingleLine ? {} : { tab: null, "shift+tab": null };
    this.#view.send("caret/configure", { profile });
    const keymap = await this.#view.send("caret/setKeymap", { reset: true, bindings: { ...own, ...leaving } });
    // A letter that ends a sequence, as in `ctrl+x h`, reaches the daemon as text.
    const keys = Object.keys(keymap.bindings).flatMap((sequence) => sequence.split(" "));
    this.#bound = new Set(keys.filter((key) => key.length > 1));
  }

  /** Has the input method commit what it composes. Call it before any other input, which ends a composition. */
  interrupt() {
    if (!this.#isComposing) return;
    this.field.blur();
    this.focus();
  }

  /**
   * An input method owns the field while it composes.
   * @param {Caret.State} state
   */
  show(state) {
    if (!this.#isComposing) this.#mirror.show(state);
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
    const key = [
      ...modifiers,
      event.key
        .toLowerCase()
        .replace(/^arrow/, "")
        .replace(" ", "space"),
    ].join("+");
    const endsSequence = this.#view.state?.pending?.keys && event.ctrlKey && event.key.length === 1;
    if (!this.#bound.has(key) && !endsSequence) return;
    event.preventDefault();
    this.#view.input("caret/key", { key });
  }

  /** Tells the daemon of a selection that was made in the field, if the text there is still the daemon's. */
  #followField() {
    const moved = this.#mirror.moved;
    if (moved && this.#view.isCurrent(moved.state)) {
      this.#view.input("caret/setSelections", { selections: [moved.selection] });
    }
  }

  /** @param {InputEvent} event */
  #intend(event) {
    if (this.#isComposing) {
      if (this.#compositionStart >= 0) return;
      // An input method that takes up a word again has selected that.
      this.#followField();
      this.#mirror.forget();
      this.#compositionStart = this.field.selectionStart;
      return;
    }
    event.preventDefault();
    const [intent, text] = [INTENTS[event.inputType], event.data];
    if (intent || text) this.#followField();
    if (intent) this.#view.input("key" in intent ? "caret/key" : "caret/command", intent);
    else if (text) this.#view.input("caret/command", { command: "insertText", text });
  }

  /** @param {string} text */
  #compose(text) {
    // Some changes cannot be prevented. They were forwarded, and the next state overwrites them.
    if (!this.#isComposing) return this.#mirror.forget();
    const [anchor, active] = [this.field.selectionStart, this.field.selectionEnd].map((offset) =>
      Math.max(0, offset - this.#compositionStart),
    );
    this.#view.input("caret/setMarkedText", { text, selection: { anchor, active } });
  }

  /** @param {string} text */
  #endComposition(text) {
    this.#isComposing = false;
    if (text) this.#view.input("caret/commitMarkedText", { text });
    else this.#view.input("caret/cancelMarkedText");
  }

  /** @param {string} action `copy` or `cut` */
  async copy(action) {
    try {
      const { text } = await this.#view.inTurn((view) => view.send("caret/performAction", { action }));
      await navigator.clipboard.writeText(text ?? "");
    } catch (error) {
      // Nothing is selected.
      if (!(error instanceof Refusal && error.reason === "unavailableAction")) throw error;
    }
  }
}
