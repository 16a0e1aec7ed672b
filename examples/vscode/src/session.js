"use strict";
const { isUtf8 } = require("node:buffer");
const fs = require("node:fs");
const vscode = require("vscode");
const { Buffer } = require("./buffer");
const { Connection } = require("./connection");

/** The wait before reconnecting doubles from the first of these to the second. */
const RETRY_MS = { first: 250, longest: 30_000 };
/** A connection that lasts this long ends an outage, so that losing it is worth a new message. */
const STEADY_MS = 5000;
/** Warnings that the status keeps. */
const WARNING_LIMIT = 100;
const ENCODINGS = ["utf8", "utf8bom", "utf16le", "utf16be", "windows1252"];

/**
 * Why the daemon would read another text from the file than VS Code does, if it would.
 * @param {vscode.TextDocument} document
 */
function misreading(document) {
  if (!ENCODINGS.includes(document.encoding)) return `caretd does not read the encoding ${document.encoding}`;
  if (!document.encoding.startsWith("utf8") || !document.getText().includes("\uFFFD")) return undefined;
  try {
    return isUtf8(fs.readFileSync(document.uri.fsPath)) ? undefined : "it is not UTF-8; use Reopen with Encoding";
  } catch {
    return undefined;
  }
}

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
    // A notification would make a link of [a](b), and a link can run a command.
    vscode.window.showWarningMessage(`caretd ${text}`.replaceAll("](", "] ("));
  }

  /** @param {vscode.TextDocument | undefined} document */
  bufferOf(document) {
    return document && this.buffers.get(document.uri.toString());
  }

  /** Attaches to the files that are shown. One that only another extension has opened is left alone. */
  showEditors() {
    const editors = vscode.window.visibleTextEditors.filter(({ document }) => document.uri.scheme === "file");
    for (const { document } of editors) {
      if (this.bufferOf(document)) continue;
      const buffer = new Buffer(document, this);
      this.buffers.set(buffer.uri, buffer);
      this.attach(buffer);
    }
    for (const buffer of this.buffers.values()) {
      buffer.show(editors.filter(({ document }) => document === buffer.document));
    }
    if (this.buffers.size > 0 && !this.#connection && !this.#timer) this.#connect();
    this.changed();
  }

  /** @param {Buffer} buffer */
  attach(buffer) {
    buffer.encoding = buffer.document.encoding;
    const reason = misreading(buffer.document);
    if (reason) buffer.leave(reason);
    else if (this.#isReady) buffer.connect(this.#connection);
  }

  /** @param {Buffer} buffer */
  close(buffer) {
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
    for (const buffer of this.buffers.values()) buffer.connect(undefined);
  }

  async #connect() {
    const connection = new Connection(
      this.program,
      (message) => "uri" in message.params && this.buffers.get(message.params.uri)?.receive(message),
      (reason) => this.#lose(reason),
    );
    this.#connection = connection;
    const answer = connection.request("initialize", {
      clientInfo: { name: "vscode", version: vscode.version },
      capabilities: { experimental: { caret: {} } },
      initializationOptions: { watchFiles: true },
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
