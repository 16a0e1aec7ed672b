"use strict";
const vscode = require("vscode");
const { hasCRLF, isMisread, unnamedEncoding } = require("./encoding");

/** How long VS Code gets to reload a clean buffer. After that the change is applied as an edit, which dirties it. */
const RELOAD_PATIENCE_MS = 2500;

/** Waits for VS Code's own reload, which is the only way to change a buffer and have it stay clean, and follows it. */
class Reloading {
  #buffer;
  /** @type {number | undefined} */
  #timer;
  #isPatient = true;

  /** @param {import("./buffer").Buffer} buffer */
  constructor(buffer) {
    this.#buffer = buffer;
  }

  /** Whether the daemon's changes are left to a reload, for now. */
  awaits() {
    const { document, link, front } = this.#buffer;
    if (document.isDirty || !this.#isPatient || link.queue.some((change) => change.source !== "disk")) return false;
    if (front && !this.#timer) {
      const { version } = link;
      this.#timer = setTimeout(() => {
        this.#timer = undefined;
        this.#buffer.inTurn(() => this.#losePatience(version));
      }, RELOAD_PATIENCE_MS);
    }
    return true;
  }

  /** No change is waiting any longer. */
  reset() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#buffer.link.isReopening) this.#isPatient = true;
  }

  /**
   * VS Code has read the file again. For a dirty buffer that is Revert File, whose point is to take the typing away.
   * @param {string} text
   * @param {boolean} wasDirty
   */
  follow(text, wasDirty) {
    const buffer = this.#buffer;
    const { document, host, link } = buffer;
    const encoding = unnamedEncoding(document);
    const isConverted = !buffer.namedEncoding && document.encoding === "windows1252" && encoding === "utf8";
    buffer.loadedText = text;
    buffer.baseText = text;
    buffer.form = { encoding, hasCRLF: hasCRLF(document) };
    if (wasDirty) buffer.discard();
    if (isMisread(document)) {
      buffer.giveUp("it is no longer UTF-8, and saving it would replace the bytes that are not");
    } else if (isConverted) {
      // VS Code keeps to the encoding that the file had, and has read mojibake.
      buffer.leave("its encoding has changed");
      vscode.workspace
        .openTextDocument(document.uri, { encoding })
        .then(undefined, (error) => buffer.giveUp(String(error)));
    } else if (buffer.leftBecause) host.attach(buffer);
    else link.reopen(text);
  }

  /** @param {number} version The link's, when the wait began. */
  #losePatience(version) {
    const { document, inbox, link } = this.#buffer;
    if (version !== link.version || link.queue.length === 0) return;
    this.#isPatient = false;
    // Changes that cancel out, for which no reload comes, then amount to nothing.
    if (inbox.isEmpty) link.reopen(document.getText());
  }
}

module.exports = { Reloading };
