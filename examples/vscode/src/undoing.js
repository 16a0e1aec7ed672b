"use strict";
const vscode = require("vscode");
const { applyEdits, landings } = require("./edits");

/**
 * Keeps undo honest. It may take back another program's change far from the cursor, so that is shown. And it may reach the
 * text that VS Code last saved, and call that clean, though the file has moved on.
 *
 * Only an edit makes a buffer dirty, so an empty one is made then. That ends VS Code's own redo, for which this stands in.
 */
class Undoing {
  /** @type {Promise<[string?, string?, Caret.View?]>[]} The texts before and after each undo in a row, and the view before. */
  #undone = [];
  #buffer;
  /** Whether `redo` must stand in for VS Code's. */
  hasOwnRedo = false;

  /** @param {import("./buffer").Buffer} buffer */
  constructor(buffer) {
    this.#buffer = buffer;
  }

  /**
   * Takes one of the user's changes.
   * @param {import("./inbox").TextEvent} event
   * @param {() => void} report Tells the daemon of it.
   */
  note({ changes, reason }, report) {
    const buffer = this.#buffer;
    const isUndo = reason === vscode.TextDocumentChangeReason.Undo;
    const text = () => buffer.request("caret/text", {}).then(({ result }) => result?.text);
    const before = isUndo ? text() : undefined;
    const view = isUndo ? buffer.request("caret/view", { view: buffer.front?.name }) : undefined;
    report();
    if (reason === undefined) this.#undone = [];
    else if (!isUndo) this.#undone.pop();
    else this.#undone.push(Promise.all([before, text(), view?.then(({ result }) => result)]));
    this.#setOwnRedo(this.hasOwnRedo && reason !== undefined);
    if (reason === undefined) return;
    const edits = changes.map(({ range, text }) => ({ range, newText: text }));
    buffer.front?.point(landings(edits.sort((a, b) => a.range.start.compareTo(b.range.start))));
  }

  /** Makes the buffer dirty by putting a character in its own place: the first or the last, away from any cursor. */
  async markDirty() {
    const { document, front } = this.#buffer;
    const text = document.getText();
    const [first, last] = [/^(\r\n|.)?/su.exec(text), /(\r\n|.)?$/su.exec(text.slice(-2))].map(
      (end) => end?.[0].length ?? 0,
    );
    const ends = [
      [0, first],
      [text.length - last, text.length],
    ].map(([start, end]) => new vscode.Range(document.positionAt(start), document.positionAt(end)));
    const selections = front?.editor?.selections ?? [];
    const isClear = (/** @type {vscode.Range} */ { start, end }) =>
      selections.every((each) => each.start.compareTo(end) > 0 || each.end.compareTo(start) < 0);
    const range = ends.find(isClear) ?? ends[0];
    const edits = [{ range, newText: document.getText(range) }];
    const isApplied = await applyEdits(document, front?.editor, edits, { undoStopAfter: false });
    if (isApplied && front?.editor && !isClear(range)) front.editor.selections = selections;
    this.#setOwnRedo(isApplied);
    return isApplied;
  }

  async redo() {
    const buffer = this.#buffer;
    const [text, baseText, state] = (await this.#undone.pop()) ?? [];
    this.#setOwnRedo(true);
    if (text === undefined || baseText === undefined) return;
    await buffer.ask("caret/replace", { text, baseText, source: "redo" });
    // A cursor stays before text that others put at its place, but belongs behind its own.
    await buffer.settled();
    const texts = { oldText: text, newText: buffer.document.getText() };
    const { result } = await buffer.request("caret/rebase", { ...texts, selections: state?.selections ?? [] });
    if (result?.selections.length && texts.newText === buffer.document.getText())
      buffer.front?.choose(result.selections);
  }

  /** @param {boolean} isWanted */
  #setOwnRedo(isWanted) {
    const was = this.hasOwnRedo;
    this.hasOwnRedo = isWanted && this.#undone.length > 0;
    if (was !== this.hasOwnRedo) this.#buffer.host.changed();
  }
}

module.exports = { Undoing };
