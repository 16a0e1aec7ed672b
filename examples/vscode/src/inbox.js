"use strict";
const vscode = require("vscode");

/** Resolves when every event that the window has sent so far has arrived. */
const roundTrip = async () => void (await vscode.commands.executeCommand("noop"));

/**
 * @typedef {object} TextEvent
 * @property {readonly vscode.TextDocumentContentChangeEvent[]} changes Empty if only the dirty state changed.
 * @property {boolean} isDirty
 * @property {number} version VS Code's own.
 * @property {number | undefined} reason Set for an undo or a redo.
 * @property {Caret.Check} check Of the text afterwards.
 * @property {string} [text] That text; kept only where it may be needed.
 * @property {"unknown" | "unchecked" | "user" | "marker" | { change: Caret.Change, expected: string }} author
 */

/**
 * The window's events for one document, and the actions that wait their turn among them.
 *
 * Extensions run apart from the window, so every edit is a race with the user's typing. The inbox therefore stands still
 * while something is under way whose outcome says what its events mean.
 */
class Inbox {
  isBusy = false;

  /** @type {(TextEvent | (() => void))[]} */
  #items = [];
  #owner;

  /** @param {{ step(): void, giveUp(reason: string): void }} owner It is told when work that held the inbox is over. */
  constructor(owner) {
    this.#owner = owner;
  }

  get isEmpty() {
    return this.#items.length === 0;
  }

  /** @param {(event: TextEvent) => boolean} isWanted */
  nextEvent(isWanted = () => true) {
    for (const item of this.#items) if (typeof item !== "function" && isWanted(item)) return item;
    return undefined;
  }

  /** Forgets the changes that have yet to be handed on. Together they must have left the text as it was. */
  dropChanges() {
    this.#items = this.#items.filter((item) => typeof item === "function");
  }

  /** @param {() => void} action */
  addAction(action) {
    this.#items.push(action);
  }

  /** @param {vscode.TextDocumentChangeEvent} event */
  addChange({ document, contentChanges: changes, reason }) {
    const { isDirty } = document;
    // The first key in a clean buffer looks like a reload, until the event that follows says that it is dirty.
    const mayBeReload = changes.length > 0 && !isDirty && reason === undefined;
    const text = this.isBusy ? document.getText() : undefined;
    const end = document.lineAt(document.lineCount - 1).range.end;
    const check = { lines: document.lineCount, length: document.offsetAt(end) };
    this.#items.push({
      changes,
      isDirty,
      reason,
      check,
      text,
      version: document.version,
      author: mayBeReload ? "unchecked" : "user",
    });
  }

  /**
   * Runs the actions and hands on the events, in order, until something holds the inbox.
   * @param {(event: TextEvent) => void} read
   */
  drain(read) {
    while (!this.isBusy && !this.isEmpty) {
      const item = this.#items[0];
      if (typeof item !== "function" && item.author === "unchecked") {
        item.author = "unknown";
        this.awaitWindow();
      } else {
        this.#items.shift();
        if (typeof item === "function") item();
        else read(item);
      }
    }
  }

  /** Stands still until the events that are on their way have come. */
  awaitWindow() {
    if (!this.isBusy) this.hold(roundTrip());
  }

  /** @param {Promise<void>} work */
  hold(work) {
    this.isBusy = true;
    work
      .catch((error) => this.#owner.giveUp(String(error)))
      .finally(() => {
        this.isBusy = false;
        this.#owner.step();
      });
  }
}

module.exports = { Inbox };
