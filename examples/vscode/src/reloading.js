"use strict";
const vscode = require("vscode");
const { ownName } = require("./encoding");
const { isSaving, stampOf } = require("./saving");
const { Watching } = require("./watching");

/** How long VS Code gets to reload a clean buffer. After that the change is applied as an edit, which dirties it. */
const RELOAD_PATIENCE_MS = 2500;
/** How long a buffer that has the file's text rests before its mark is cleared. */
const CLEAN_REST_MS = 300;

/** Set while a revert that is not the user's is under way. It gives up nobody's typing, whichever editor it reaches. */
let isCleaning = false;

/**
 * VS Code's own reload is the only way to change a buffer and have it clean. But it throws the cursor to the end of all that
 * changed, where the next key may land. So it depends on whether the user is typing:
 *
 *     not typing    the file changes ──▶ VS Code reloads ──▶ the cursor is put right
 *     typing        the file changes ──▶ the buffer is marked dirty, which stops that ──▶ edits ──▶ the mark is cleared
 */
class Reloading {
  #buffer;
  /** @type {number | undefined} */
  #timer;
  /** @type {number | undefined} */
  #cleaning;
  #isPatient = true;

  /** @param {import("./buffer").Buffer} buffer */
  constructor(buffer) {
    this.#buffer = buffer;
    this.watching = new Watching(buffer.document.uri.fsPath, () => buffer.inTurn(() => this.#forestall()));
  }

  get #isUnwanted() {
    return this.watching.isOn && this.#buffer.isAttached && this.#canClean;
  }

  #forestall() {
    const buffer = this.#buffer;
    const stamp = stampOf(buffer.document);
    const isNews = stamp !== undefined && stamp !== buffer.readStamp && !isSaving(buffer);
    if (isNews && !buffer.document.isDirty && this.#isUnwanted) buffer.markDirty();
  }

  /** Whether the daemon's changes are left to a reload, for now. That gives the file's text, so they must lead there. */
  awaits() {
    const { document, link, front } = this.#buffer;
    if (document.isDirty || !this.#isPatient || !link.queue.at(-1)?.saved || this.#isUnwanted) return false;
    if (front) {
      this.#timer ??= setTimeout(() => {
        this.#isPatient = false;
        this.#buffer.step();
      }, RELOAD_PATIENCE_MS);
    }
    return true;
  }

  /** No change is waiting any longer. */
  rest() {
    clearTimeout(this.#timer);
    clearTimeout(this.#cleaning);
    this.#timer = undefined;
    this.#isPatient = true;
    if (this.#isFalselyDirty) this.#cleaning = setTimeout(() => this.#clean(), CLEAN_REST_MS);
  }

  /**
   * VS Code has read the file again. For a dirty buffer that is Revert File, whose point is to take the typing away.
   * @param {boolean} wasDirty
   */
  follow(wasDirty) {
    const buffer = this.#buffer;
    const { document, form } = buffer;
    if (wasDirty && !isCleaning) buffer.discard();
    buffer.wasRead();
    if (form && !form.fault && form.encoding === "UTF-8" && document.encoding === "windows1252") {
      // VS Code keeps to the encoding that the file had, and has read mojibake.
      buffer.leave("its encoding has changed");
      vscode.workspace
        .openTextDocument(document.uri, { encoding: ownName(form) })
        .then(undefined, (error) => buffer.giveUp(String(error)));
    } else if (buffer.link.connection) buffer.reopen();
    else buffer.host.attach(buffer);
  }

  get #isFalselyDirty() {
    const { document, link, inbox, readEol } = this.#buffer;
    // The daemon's text is the same under either line end, so a change of them is known only here.
    if (document.eol !== readEol) return false;
    return document.isDirty && link.state?.saved === true && link.queue.length === 0 && inbox.isEmpty;
  }

  /** The command that cleans acts on whichever editor is active by then, so every dirty one must be safe in the daemon. */
  get #canClean() {
    const { document, host } = this.#buffer;
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter((tab) => tab.isDirty);
    const isSafe = tabs.every(({ input }) => input instanceof vscode.TabInputText && host.hasAttached(input.uri));
    return isSafe && vscode.window.activeTextEditor?.document === document;
  }

  async #clean() {
    if (!this.#canClean) return;
    // The daemon may still be merging the write that the buffer was marked for.
    await this.#buffer.request("caret/refresh", {});
    if (isCleaning || !this.#isFalselyDirty || !this.#canClean) return;
    isCleaning = true;
    try {
      await vscode.commands.executeCommand("workbench.action.files.revert");
      await this.#buffer.settled();
    } finally {
      isCleaning = false;
    }
  }
}

module.exports = { Reloading };
