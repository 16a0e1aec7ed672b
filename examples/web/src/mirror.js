/**
 * Keeps a copy of a view's text and primary selection in its unseen field, where screen readers and input methods look
 * for them. Nothing is edited there: the next state overwrites whatever the browser did.
 */
export class Mirror {
  /** @type {Caret.State | null} */
  #state = null;
  #start = 0;
  #end = 0;
  #field;

  /** @param {HTMLTextAreaElement} field */
  constructor(field) {
    this.#field = field;
  }

  /** @param {Caret.State} state */
  show(state) {
    this.#state = state;
    const text = state.lines.join("\n");
    if (this.#field.value !== text) this.#field.value = text;
    const { anchor, active } = state.selections[state.primary];
    const [from, to] = [anchor, active].map(({ line, character }) =>
      state.lines.slice(0, line).reduce((sum, { length }) => sum + length + 1, character),
    );
    [this.#start, this.#end] = [Math.min(from, to), Math.max(from, to)];
    if (this.#hasMoved) this.#field.setSelectionRange(this.#start, this.#end, to < from ? "backward" : "forward");
  }

  /** The field no longer shows a state, since an input method writes in it. */
  forget() {
    this.#state = null;
  }

  /** The selection that a screen reader or an input method has made in the field, if any, and the state it is about. */
  get moved() {
    if (!this.#state || !this.#hasMoved) return null;
    const { value, selectionStart, selectionEnd, selectionDirection } = this.#field;
    const [start, end] = [selectionStart, selectionEnd].map((offset) => {
      const above = value.slice(0, offset).split("\n");
      return { line: above.length - 1, character: above[above.length - 1].length };
    });
    const [anchor, active] = selectionDirection === "backward" ? [end, start] : [start, end];
    return { state: this.#state, selection: { anchor, active } };
  }

  get #hasMoved() {
    return this.#field.selectionStart !== this.#start || this.#field.selectionEnd !== this.#end;
  }
}
