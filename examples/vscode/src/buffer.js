"use strict";
const vscode = require("vscode");
const { applyEdits, edited, fromRange, landings, pinned } = require("./edits");
const { hasCRLF, isMisread, unnamedEncoding } = require("./encoding");
const { isJournaled, offerRecovery } = require("./history");
const { Hunks } = require("./hunks");
const { Marks } = require("./marks");
const { View } = require("./view");

/** How long VS Code gets to reload a clean buffer. After that the change is applied as an edit, which dirties it. */
const RELOAD_PATIENCE_MS = 2500;
/** After this many refusals in a row that no typing explains, the buffer is left to VS Code. */
const REFUSAL_LIMIT = 3;

/** Shared by all buffers, so that a file that is closed and opened again never repeats a version. */
let lastVersion = 0;

/** Resolves when every event that the window has sent so far has arrived. */
const roundTrip = async () => void (await vscode.commands.executeCommand("noop"));

/**
 * @typedef {object} TextEvent
 * @property {readonly vscode.TextDocumentContentChangeEvent[]} changes Empty if only the dirty state changed.
 * @property {boolean} isDirty
 * @property {string} [text] The text afterwards; kept only where it may be needed.
 * @property {"unknown" | "unchecked" | "user" | { change: Caret.Change, expected: string }} author
 */

/**
 * Keeps one document in step with the daemon.
 *
 * Extensions run apart from the window, so every edit is a race with the user's typing. The window's events therefore
 * pass through an inbox, which stands still while something is under way whose outcome says what they mean.
 */
class Buffer {
  version = 0;
  /** The daemon has answered the opening. */
  isAttached = false;
  /** @type {string | undefined} Why this file is left to VS Code, if it is. */
  leftBecause;
  /** @type {View[]} */
  views = [];
  /** @type {string | undefined} The encoding that is named to the daemon, if any. */
  namedEncoding;

  /** @type {import("./connection").Connection | undefined} */
  #connection;
  #applied = 0;
  #refusals = 0;
  #isBusy = false;
  /** A buffer that has outlived its daemon is newer than what that left in the journal. */
  #wasShared = false;
  /** @type {(TextEvent | (() => void))[]} */
  #inbox = [];
  /** @type {Caret.Change[]} The daemon's changes that are not yet applied. */
  #queue = [];
  /** @type {{ baseText: string | undefined, isFirst: boolean } | undefined} An opening that is yet to be sent. */
  #opening;
  /** The version of a reopening, while it is unanswered. What comes meanwhile is the rest of a change on disk. */
  #reloadVersion = 0;
  /** @type {number | undefined} */
  #reloadTimer;
  #awaitsReload = true;
  /** @type {(() => void)[]} */
  #onSettled = [];

  /**
   * @param {vscode.TextDocument} document
   * @param {Caret.Host} host
   */
  constructor(document, host) {
    this.document = document;
    this.host = host;
    this.uri = document.uri.toString();
    this.eol = document.eol;
    this.encoding = document.encoding;
    /** How the file was written when VS Code last read or wrote it. */
    this.form = { encoding: unnamedEncoding(document), hasCRLF: hasCRLF(document) };
    this.wasDirty = document.isDirty;
    /** The file's text as VS Code last read or wrote it; unknown for unsaved text that was restored. */
    this.loadedText = document.isDirty ? undefined : document.getText();
    /** The file's text as last merged into the buffer. */
    this.baseText = this.loadedText;
    this.marks = new Marks(this);
    this.hunks = new Hunks(this);
  }

  /** @param {import("./connection").Connection | undefined} connection */
  connect(connection) {
    this.#connection = connection;
    this.isAttached = false;
    this.leftBecause = undefined;
    this.#queue = [];
    this.#opening = connection && { baseText: this.baseText, isFirst: true };
    this.hunks.told([]);
    this.step();
  }

  /** @param {string} reason */
  leave(reason) {
    if (!this.#opening) this.notify("textDocument/didClose", { textDocument: { uri: this.uri } });
    this.connect(undefined);
    this.leftBecause = reason;
    this.host.changed();
  }

  /**
   * @template {keyof Caret.Results} Method
   * @param {Method} method
   * @param {object} params
   * @returns {Promise<Caret.Answer<Caret.Results[Method]>>}
   */
  async request(method, params) {
    return this.#connection?.request(method, { uri: this.uri, applied: this.#applied, ...params }) ?? {};
  }

  /**
   * @param {string} method
   * @param {object} params
   */
  notify(method, params) {
    this.#connection?.notify(method, { applied: this.#applied, ...params });
  }

  /**
   * A request that the user has made. It is sent once the daemon has all typing, and any failure is told.
   * @template {keyof Caret.Results} Method
   * @param {Method} method
   * @param {object} params
   */
  async ask(method, params) {
    await this.settled();
    const { result, error } = await this.request(method, params);
    if (result === undefined) this.host.warn(`could not do that: ${error?.message ?? "the file is not attached"}`);
    return result;
  }

  /** Takes back what was typed here and not saved, in every editor that shares it. */
  async discard() {
    if (!this.isInStep || this.host.isDaemonOld) return;
    // The daemon may not have seen the last save yet.
    this.request("caret/refresh", {});
    const { error } = await this.request("caret/discard", {});
    if (error) this.host.warn(`leaves your typing in other editors: ${error.message}`);
  }

  /** Whether the daemon knows the text that positions from the window now refer to. */
  get isInStep() {
    return this.#connection !== undefined && !this.#opening;
  }

  /** @param {Caret.Change} change */
  isNext(change) {
    return this.#queue[0] === change;
  }

  /**
   * Runs `action` after all earlier events from the window have been reported.
   * @param {() => void} action
   */
  inTurn(action) {
    this.#inbox.push(action);
    this.step();
  }

  /**
   * Resolves when nothing is left to report or to apply. It does not wait for VS Code to reload.
   * @returns {Promise<void>}
   */
  settled() {
    return new Promise((resolve) => {
      this.#onSettled.push(resolve);
      this.step();
    });
  }

  /**
   * Has the daemon merge the file now, and notes its text for the next connection. False if that failed.
   * @param {{ saving?: boolean, guard?: boolean }} options As for `caret/refresh`.
   */
  async refresh(options = {}) {
    const { version } = this;
    const { result } = await this.request("caret/refresh", options);
    // It becomes the base only if the buffer has all of it: no change is waiting, and typing has dropped none.
    if (this.#queue.length === 0 && version === this.version) this.baseText = result?.baseText ?? this.baseText;
    return result !== undefined;
  }

  /** @param {vscode.TextDocumentChangeEvent} event */
  textChanged({ contentChanges: changes, reason }) {
    const { isDirty } = this.document;
    // The first key in a clean buffer looks like a reload, until the event that follows says that it is dirty.
    const mayBeReload = changes.length > 0 && !isDirty && reason === undefined;
    const text = mayBeReload || this.#isBusy ? this.document.getText() : undefined;
    this.#inbox.push({ changes, isDirty, text, author: mayBeReload ? "unchecked" : "user" });
    this.step();
  }

  /** @param {Caret.BufferNotification} message */
  receive(message) {
    if (!this.isInStep) return;
    if (message.method === "caret/outOfSync") {
      this.host.warn(`lost step with ${this.document.uri.fsPath}, and is merging it in again`);
      this.connect(this.#connection);
    } else if (message.method === "caret/didChange") {
      const change = message.params;
      if (change.version === this.version)
        this.#queue.push(this.version === this.#reloadVersion ? { ...change, source: "disk" } : change);
    } else if (message.method === "caret/didChangeHunks") {
      this.hunks.told(message.params.hunks);
    } else if (message.method === "caret/didConflict") {
      if (this.host.isDaemonOld) this.host.warn(`kept your text in a conflict in ${this.document.uri.fsPath}`);
    } else if (message.params.version === this.version) {
      this.views.find((view) => view.name === message.params.view)?.receive(message);
    }
    this.step();
  }

  /** @param {vscode.TextEditor[]} editors All that now show this document. */
  show(editors) {
    for (const view of this.views) if (view.editor && !editors.includes(view.editor)) view.hide();
    for (const editor of editors) {
      if (this.views.some((view) => view.editor === editor)) continue;
      let view = this.views.find((hidden) => !hidden.editor && hidden.column === editor.viewColumn);
      if (!view) {
        view = new View(this, String(this.views.length));
        this.views.push(view);
      }
      view.show(editor);
      this.hunks.isStale = this.hunks.list.length > 0;
    }
    // A tab's old cursor is restored just after it appears.
    if (!this.#isBusy) this.#hold(roundTrip());
  }

  /** The view with the keyboard, or else any that is shown. */
  get front() {
    const shown = this.views.filter((view) => view.editor);
    return shown.find((view) => view.editor === vscode.window.activeTextEditor) ?? shown.at(0);
  }

  /** Does all that can be done without waiting. */
  step() {
    while (!this.#isBusy && this.#inbox.length > 0) {
      const event = this.#inbox[0];
      if (typeof event !== "function" && event.author === "unchecked") {
        event.author = "unknown";
        this.#hold(roundTrip());
      } else {
        this.#inbox.shift();
        if (typeof event === "function") event();
        else this.#read(event);
      }
    }
    if (this.#isBusy) return;
    if (this.#opening) this.#open(this.#opening);
    const stale = [...this.views.filter((view) => view.editor), this.marks].filter((part) => part.isStale);
    if (this.#queue.length > 0) {
      if (!this.#leavesToReload()) this.#hold(this.#apply(this.#queue[0]));
    } else if (this.isAttached && stale.length > 0) {
      this.#hold(this.#place(stale));
    } else if (this.isAttached && this.hunks.isStale && this.front) {
      this.#hold(this.#drawHunks());
    } else {
      clearTimeout(this.#reloadTimer);
      this.#reloadTimer = undefined;
      if (!this.#reloadVersion) this.#awaitsReload = true;
      for (const resolve of this.#onSettled.splice(0)) resolve();
    }
  }

  /** @param {Promise<void>} work */
  #hold(work) {
    this.#isBusy = true;
    work
      .catch((error) => this.#giveUp(String(error)))
      .finally(() => {
        this.#isBusy = false;
        this.step();
      });
  }

  /** @param {string} reason */
  #giveUp(reason) {
    this.host.warn(`leaves ${this.document.uri.fsPath} to VS Code: ${reason}`);
    this.leave(reason);
  }

  /** @param {{ baseText: string | undefined, isFirst: boolean }} opening */
  async #open({ baseText, isFirst }) {
    const connection = this.#connection;
    this.#opening = undefined;
    this.#queue = [];
    this.#applied = 0;
    this.eol = this.document.eol;
    const version = this.#nextVersion();
    this.#reloadVersion = isFirst ? 0 : version;
    const eol = this.eol === vscode.EndOfLine.CRLF ? "crlf" : "lf";
    const text = this.document.getText();
    const answer = this.request("caret/open", {
      text,
      baseText,
      version,
      eol,
      encoding: this.namedEncoding,
      journal: isJournaled(this.document),
    });
    for (const view of this.views) view.introduce(isFirst);
    if (isFirst) this.marks.reportBreakpoints();
    const { result, error } = await answer;
    if (this.#reloadVersion === version) this.#reloadVersion = 0;
    if (connection !== this.#connection) return;
    if (error) return this.leave(error.message);
    this.isAttached = result !== undefined;
    this.hunks.isStale = this.hunks.list.length > 0;
    if (!this.#wasShared) offerRecovery(this);
    this.#wasShared ||= this.isAttached;
    this.host.changed();
    this.step();
  }

  /**
   * Starts again from a buffer that holds what its file did. Unlike a `didChange`, that can never count twice.
   * @param {string} baseText
   */
  #reopen(baseText) {
    if (this.#connection) this.#opening = { baseText, isFirst: this.#opening?.isFirst ?? false };
  }

  #nextVersion() {
    this.version = ++lastVersion;
    return this.version;
  }

  /** @param {object[]} contentChanges */
  #report(contentChanges) {
    if (!this.isInStep) return;
    this.#queue = [];
    this.notify("textDocument/didChange", {
      textDocument: { uri: this.uri, version: this.#nextVersion() },
      contentChanges,
    });
  }

  /** @param {TextEvent} event */
  #read({ changes, isDirty, text, author }) {
    const { wasDirty } = this;
    this.wasDirty = isDirty;
    if (changes.length === 0) return;
    if (typeof author === "object") {
      this.#applied++;
      this.#queue.shift();
      this.#displace(author.change.source, landings(author.change.edits));
      // VS Code may trim automatic indentation in the same step.
      if (text !== author.expected) this.#report([{ text }]);
      if (author.change.source === "disk" && this.#queue.length === 0) this.refresh();
      return;
    }
    const next = this.#inbox.find((event) => typeof event !== "function");
    if (author === "unknown" && text !== undefined && !(next?.isDirty && next.changes.length === 0)) {
      const [{ range, text: newText }] = changes;
      this.#displace("disk", landings(this.#queue.length === 1 ? this.#queue[0].edits : [{ range, newText }]));
      this.loadedText = this.baseText = text;
      this.#reloaded(text, wasDirty);
    } else if (this.document.eol !== this.eol && this.isInStep) {
      this.connect(this.#connection);
    } else {
      this.#report(changes.map((change) => ({ range: fromRange(change.range), text: change.text })));
    }
  }

  /**
   * VS Code has read the file again. For a dirty buffer that is Revert File, whose point is to take the typing away.
   * @param {string} text
   * @param {boolean} wasDirty
   */
  #reloaded(text, wasDirty) {
    const { document } = this;
    const encoding = unnamedEncoding(document);
    const isConverted = !this.namedEncoding && document.encoding === "windows1252" && encoding === "utf8";
    this.form = { encoding, hasCRLF: hasCRLF(document) };
    if (wasDirty) this.discard();
    if (isMisread(document)) {
      this.#giveUp("it is no longer UTF-8, and saving it would replace the bytes that are not");
    } else if (isConverted) {
      // VS Code keeps to the encoding that the file had, and has read mojibake.
      this.leave("its encoding has changed");
      vscode.workspace
        .openTextDocument(document.uri, { encoding })
        .then(undefined, (error) => this.#giveUp(String(error)));
    } else if (this.leftBecause) this.host.attach(this);
    else if (wasDirty && this.host.isDaemonOld) this.#report([{ text }]);
    else this.#reopen(text);
  }

  /**
   * @param {string} source
   * @param {vscode.Range[]} ranges
   */
  #displace(source, ranges) {
    if (!this.isInStep) return;
    for (const view of this.views) view.displace(source === "command" ? undefined : ranges);
    this.marks.displace();
  }

  /** VS Code's own reload is the only way to change a buffer and have it stay clean. */
  #leavesToReload() {
    const isReload = !this.document.isDirty && this.#queue.every((change) => change.source === "disk");
    if (!isReload || !this.#awaitsReload || this.#onSettled.length > 0) return false;
    if (this.front && !this.#reloadTimer) {
      const { version } = this;
      this.#reloadTimer = setTimeout(() => {
        this.#reloadTimer = undefined;
        this.inTurn(() => {
          if (version !== this.version || this.#queue.length === 0) return;
          this.#awaitsReload = false;
          // Changes that cancel out, for which no reload comes, then amount to nothing.
          if (this.#inbox.length === 0) this.#reopen(this.document.getText());
        });
      }, RELOAD_PATIENCE_MS);
    }
    return true;
  }

  /** @param {Caret.Change} change */
  async #apply(change) {
    const { document, front } = this;
    const { version } = document;
    const edits = (front && (await pinned(this, front, change))) ?? change.edits;
    if (document.version !== version || !this.isNext(change)) return;
    const expected = edited(document, edits);
    const isApplied = await applyEdits(document, this.front?.editor, edits);
    // VS Code checked the version, so no other change can have come before this one.
    const first = this.#inbox.filter((event) => typeof event !== "function").find((event) => event.changes.length > 0);
    if (first) this.#refusals = 0;
    if (first && isApplied) first.author = this.isNext(change) ? { change, expected } : "user";
    else if (!first && ++this.#refusals >= REFUSAL_LIMIT) this.#giveUp("its editor takes no edits");
  }

  async #drawHunks() {
    this.hunks.isStale = false;
    const { result } = await this.request("caret/hunks", {});
    if (this.#inbox.length > 0 || this.#queue.length > 0) this.hunks.isStale = true;
    else if (result) this.hunks.draw(result.hunks);
  }

  /**
   * Asks where selections and marks are now, and puts them there unless either side has moved on meanwhile.
   * @param {(View | Marks)[]} parts
   */
  async #place(parts) {
    const answers = await Promise.all(parts.map((part) => this.request("caret/view", { view: part.name })));
    if (this.#inbox.length > 0 || this.#queue.length > 0 || !this.isInStep) return;
    parts.forEach((part, index) => {
      const { result } = answers[index];
      part.isStale = false;
      if (result) part.place(result);
    });
  }
}

module.exports = { Buffer };
