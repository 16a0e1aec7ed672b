"use strict";
const vscode = require("vscode");
const { Buffer } = require("./buffer");
const { Connection } = require("./connection");
const { matchesFile } = require("./encoding");
const { textMoved } = require("./following");
const { followRename, tabsOf } = require("./renaming");

/** Warnings that the status keeps. */
const WARNING_LIMIT = 100;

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
  connection;

  /** @type {(() => void) | undefined} Takes away the notice that there is no connection. */
  #endNotice;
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

  /**
   * A request that the user has made, and that needs no open file. Any failure is told.
   * @template {keyof Caret.Results} Method
   * @param {Method} method
   * @param {object} params
   */
  async ask(method, params) {
    const { result, error } = await (this.connection ?? this.#connect()).request(method, params);
    if (result === undefined) this.warn(`could not do that: ${error?.message ?? "there is no daemon"}`);
    return result;
  }

  async allHunks() {
    return (await this.connection?.request("caret/allHunks", {}))?.result?.documents ?? [];
  }

  /** @param {vscode.Uri} uri */
  hasAttached(uri) {
    return this.buffers.get(uri.toString())?.isAttached ?? false;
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
    this.changed();
  }

  /** @param {vscode.TextDocument} document */
  adopt(document) {
    const known = this.bufferOf(document);
    if (known) return known;
    const buffer = new Buffer(document, this);
    this.buffers.set(buffer.uri, buffer);
    this.attach(buffer);
    return buffer;
  }

  /** @param {Buffer} buffer */
  attach(buffer) {
    // The revert of Don't Save may be read after the buffer has closed.
    if (this.buffers.get(buffer.uri) !== buffer) return;
    buffer.encoding = buffer.document.encoding;
    buffer.connect(this.connection ?? this.#connect());
  }

  /**
   * VS Code names the new encoding before it reads or writes the file in it. Either of those attaches the buffer again.
   * @param {Buffer} buffer
   */
  async changeEncoding(buffer) {
    const { document } = buffer;
    buffer.encoding = document.encoding;
    buffer.leave("its encoding is changing");
    if (!(await matchesFile(document)) || !buffer.leftBecause || document.isClosed) return;
    buffer.wasRead();
    this.attach(buffer);
  }

  /**
   * A document that an extension has opened outlives its last tab by minutes.
   * @param {Buffer} buffer
   */
  closeIfUnused(buffer) {
    const { document, front } = buffer;
    if (buffer.hasLostTab && !document.isDirty && !front && tabsOf(document.uri).length === 0) this.close(buffer);
  }

  /** @param {Buffer} buffer */
  close(buffer) {
    if (this.buffers.get(buffer.uri) !== buffer) return;
    this.buffers.delete(buffer.uri);
    if (buffer.link.state?.saved) buffer.hunks.warnOfConflicts();
    buffer.discard();
    buffer.leave("it is closed");
  }

  /** @param {boolean} isAnotherProgram Whether the settings have changed. */
  reconnect(isAnotherProgram) {
    if (isAnotherProgram) this.disconnect();
    if (!this.connection) this.#setFault(undefined);
    this.connection?.notify("caret/reconnect", {});
    for (const buffer of this.buffers.values()) if (!buffer.link.connection) this.attach(buffer);
  }

  disconnect() {
    this.connection?.close();
    this.connection = undefined;
    for (const buffer of this.buffers.values()) buffer.connect(undefined);
  }

  #connect() {
    const connection = new Connection(
      this.program,
      (message) => this.#hear(message),
      (reason) => {
        this.disconnect();
        this.#setFault(`not merging changes: ${reason}`);
      },
    );
    this.connection = connection;
    const params = {
      clientInfo: { name: "vscode", version: vscode.version },
      capabilities: { experimental: { caret: {} } },
      initializationOptions: { hunks: true },
    };
    connection.request("initialize", params).then(({ result }) => result && this.#setFault(undefined));
    return connection;
  }

  /** @param {Caret.Notification} message */
  #hear(message) {
    if (message.method === "window/showMessage") {
      const { reason, message: text } = message.params;
      return reason ? this.#setFault(reason === "disconnected" ? text : undefined) : this.warn(`says: ${text}`);
    }
    if (message.method === "window/logMessage" || message.method === "caret/didChangeFile") return;
    const buffer = this.buffers.get(message.params.uri);
    if (message.method === "caret/didMoveText") return buffer && textMoved(this, buffer, message.params);
    if (message.method !== "caret/didRenameFile") return buffer?.receive(message);
    if (!buffer) return;
    // One at a time, since each moves the focus, and a folder's files come together.
    this.#renaming = this.#renaming
      .then(() => followRename(this, buffer, vscode.Uri.parse(message.params.newUri)))
      .catch((error) => this.warn(`could not follow the renaming of ${buffer.document.uri.fsPath}: ${error}`));
  }

  /**
   * A notice of progress is the one kind that an extension can take away again.
   * @param {string | undefined} fault
   */
  #setFault(fault) {
    if (fault && !this.fault) {
      const text = `is ${fault}. Editing and saving go on.`;
      this.warnings = [...this.warnings, `caretd ${text}`].slice(-WARNING_LIMIT);
      const options = { location: vscode.ProgressLocation.Notification, title: notice(text), cancellable: true };
      const ended = new Promise((resolve) => {
        this.#endNotice = () => resolve(undefined);
      });
      vscode.window.withProgress(options, () => ended);
    }
    if (!fault) this.#endNotice?.();
    this.fault = fault;
    this.changed();
  }
}

module.exports = { Session };
