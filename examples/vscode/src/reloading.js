"use strict";
const vscode = require("vscode");
const { ownName } = require("./encoding");
const { bringHome } = require("./straying");

/** How long VS Code gets to reload a clean buffer. After that the change is applied as an edit, which dirties it. */
const RELOAD_PATIENCE_MS = 2500;
/** How long a buffer that has the file's text rests before its mark is cleared. */
const CLEAN_REST_MS = 300;

/** Set while a revert that is not the user's is under way. It gives up nobody's typing, whichever editor it reaches. */
let isCleaning = false;

/** VS Code's own reload is the only way to change a buffer and have it clean. This waits for one, or brings one about. */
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
  }

  /** Whether the daemon's changes are left to a reload, for now. That gives the file's text, so they must lead there. */
  awaits() {
    const { document, link, front } = this.#buffer;
    if (document.isDirty || !this.#isPatient || !link.queue.at(-1)?.saved) return false;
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
   * @param {string | undefined} text What it has read.
   */
  follow(wasDirty, text) {
    const buffer = this.#buffer;
    const { document, form, front } = buffer;
    const hasKeyboard = front?.editor === vscode.window.activeTextEditor;
    if (front && hasKeyboard && buffer.isAttached && text) buffer.inbox.hold(bringHome(buffer, front, text));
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

  /** The command acts on whichever editor is active by then, so every dirty one must be safe in the daemon. */
  async #clean() {
    const { document, host } = this.#buffer;
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter((tab) => tab.isDirty);
    const isSafe = tabs.every(({ input }) => input instanceof vscode.TabInputText && host.hasAttached(input.uri));
    if (isCleaning || !isSafe || !this.#isFalselyDirty || vscode.window.activeTextEditor?.document !== document) return;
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
