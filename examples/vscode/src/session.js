"use strict";
const vscode = require("vscode");
const { Buffer } = require("./buffer");
const { Connection } = require("./connection");
const { encodingName, isMisread, matchesFile } = require("./encoding");
const { outlived } = require("./history");
const { followRename } = require("./renaming");

/** The wait before reconnecting doubles from the first of these to the second. */
const RETRY_MS = { first: 250, longest: 30_000 };
/** A connection that lasts this long ends an outage, so that losing it is worth a new message. */
const STEADY_MS = 5000;
/** Warnings that the status keeps. */
const WARNING_LIMIT = 100;
/** Makes this window one author, through reconnecting and through a restart of the daemon. */
const SESSION = `vscode-${process.pid}-${Date.now()}`;

/**
 * A notification would make a link of [a](b), and a link can run a command.
 * @param {string} text
 */
const notice = (text) => `caretd ${text}`.replaceAll("](", "] (");

/** The window's connection to the daemon, and the buffers on it. It connects when the first file is shown. */
class Session {
  /** @type {Map<string, Buffer>} By URI. */
  buffers = new Map();
  /** @type {string | undefined} Why there is no connection. */
  fault;
  /** @type {string[]} */
  warnings = [];

  /** @type {Connection | undefined} */
  #connection;
  /** @type {number | undefined} The next retry, or else the moment at which the connection counts as steady. */
  #timer;
  #failures = 0;
  #isReady = false;
  #renaming = Promise.resolve();

  /** @param {() => void} changed Called when the status may have changed. */
  constructor(changed) {
    this.changed = changed;
  }

  /** @returns {Caret.Program} */
  get program() {
    const settings = vscode.workspace.getConfiguration("caretd");
    const socket = settings.get("socket", "");
    return { path: settings.get("path", "") || "caretd", options: socket ? ["--socket", socket] : [] };
  }

  /** @param {string} text */
  warn(text) {
    this.warnings = [...this.warnings, `caretd ${text}`].slice(-WARNING_LIMIT);
    vscode.window.showWarningMessage(notice(text));
  }

  /** @param {string} text */
  tell(text) {
    vscode.window.showInformationMessage(notice(text));
  }

  /**
   * Gives the choice that the user makes, if any.
   * @param {string} text
   * @param {string[]} choices
   */
  async offer(text, ...choices) {
    return vscode.window.showWarningMessage(notice(text), ...choices);
  }

  async allHunks() {
    const answer = this.#isReady ? await this.#connection?.request("caret/allHunks", {}) : undefined;
    return answer?.result?.documents ?? [];
  }

  /** @param {vscode.TextDocument | undefined} document */
  bufferOf(document) {
    return document && this.buffers.get(document.uri.toString());
  }

  /** Attaches to the files that are shown. One that only another extension has opened is left alone. */
  showEditors() {
    const editors = vscode.window.visibleTextEditors.filter(({ document }) => document.uri.scheme === "file");
    for (const { document } of editors) this.adopt(document);
    for (const buffer of this.buffers.values()) {
      buffer.show(editors.filter(({ document }) => document === buffer.document));
    }
    if (this.buffers.size > 0 && !this.#connection && !this.#timer) this.#connect();
    this.changed();
  }

  /**
   * @param {vscode.TextDocument} document
   * @param {string} [baseText] What its unsaved text was typed on, if that is known.
   */
  adopt(document, baseText) {
    const known = this.bufferOf(document);
    if (known) return known;
    const buffer = new Buffer(document, this);
    buffer.baseText ??= baseText;
    this.buffers.set(buffer.uri, buffer);
    this.attach(buffer);
    return buffer;
  }

  /** @param {Buffer} buffer */
  attach(buffer) {
    const { document } = buffer;
    buffer.encoding = document.encoding;
    buffer.namedEncoding = encodingName(document);
    if (isMisread(document)) buffer.leave("it is not UTF-8; use Reopen with Encoding");
    else if (this.#isReady) buffer.connect(this.#connection);
  }

  /**
   * VS Code names the new encoding before it reads or writes the file in it. Either of those attaches the buffer again.
   * @param {Buffer} buffer
   */
  async changeEncoding(buffer) {
    const { document } = buffer;
    buffer.encoding = document.encoding;
    buffer.leave("its encoding is changing");
    const isSettled = await matchesFile(document).then(Boolean, () => false);
    if (isSettled && buffer.leftBecause && !document.isClosed) this.attach(buffer);
  }

  /** @param {Buffer} buffer */
  close(buffer) {
    if (buffer.document.getText() === buffer.baseText) buffer.hunks.warnOfConflicts();
    buffer.discard();
    buffer.leave("it is closed");
    this.buffers.delete(buffer.uri);
  }

  /** @param {boolean} isNewAttempt Whether a failure is news, even during an outage. */
  reconnect(isNewAttempt) {
    this.disconnect();
    if (isNewAttempt) this.#failures = 0;
    if (this.buffers.size > 0) this.#connect();
  }

  disconnect() {
    clearTimeout(this.#timer);
    this.#connection?.close();
    this.#connection = this.#timer = undefined;
    this.#isReady = false;
    for (const buffer of this.buffers.values()) {
      if (buffer.isAttached) outlived.set(buffer.uri, { from: buffer.connectedAt, to: Date.now() });
      buffer.connect(undefined);
    }
  }

  async #connect() {
    const connection = new Connection(
      this.program,
      (message) => this.#hear(message),
      (reason) => this.#lose(reason),
    );
    this.#connection = connection;
    const answer = connection.request("initialize", {
      clientInfo: { name: "vscode", version: vscode.version },
      capabilities: { experimental: { caret: {} } },
      initializationOptions: { watchFiles: true, hunks: true, session: SESSION },
    });
    connection.notify("initialized", {});
    const { result, error } = await answer;
    if (error) this.#lose(error.message);
    if (!result || connection !== this.#connection) return;
    this.fault = undefined;
    this.#isReady = true;
    this.#timer = setTimeout(() => {
      this.#failures = 0;
    }, STEADY_MS);
    for (const buffer of this.buffers.values()) this.attach(buffer);
    this.changed();
  }

  /** @param {Caret.Notification} message */
  #hear(message) {
    if (message.method === "window/showMessage") return this.warn(`says: ${message.params.message}`);
    if (message.method === "window/logMessage" || message.method === "caret/didChangeFile") return;
    const buffer = this.buffers.get(message.params.uri);
    if (message.method !== "caret/didRenameFile") return buffer?.receive(message);
    if (!buffer) return;
    // One at a time, since each moves the focus, and a folder's files come together.
    this.#renaming = this.#renaming
      .then(() => followRename(this, buffer, vscode.Uri.parse(message.params.newUri)))
      .catch((error) => this.warn(`could not follow the renaming of ${buffer.document.uri.fsPath}: ${error}`));
  }

  /** @param {string} reason */
  #lose(reason) {
    this.disconnect();
    this.fault = reason;
    if (this.buffers.size === 0) return;
    if (this.#failures === 0) this.warn(`is not connected: ${reason}. Editing and saving go on without it.`);
    const wait = Math.min(RETRY_MS.first * 2 ** this.#failures++, RETRY_MS.longest);
    this.#timer = setTimeout(() => this.reconnect(false), wait);
    this.changed();
  }
}

module.exports = { Session };
