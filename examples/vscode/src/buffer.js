"use strict";
const vscode = require("vscode");
const { applyEdits, edited, fromRange, landings, pinned } = require("./edits");
const { hasCRLF, unnamedEncoding } = require("./encoding");
const { isJournaled, offerRecovery, outlived } = require("./history");
const { Hunks } = require("./hunks");
const { Inbox } = require("./inbox");
const { Link } = require("./link");
const { Marks } = require("./marks");
const { Reloading } = require("./reloading");
const { View } = require("./view");

/** After this many refusals in a row that no typing explains, the buffer is left to VS Code. */
const REFUSAL_LIMIT = 3;

/** Keeps one document in step with the daemon: it reports what comes from its inbox, and applies what comes by its link. */
class Buffer {
  /** The daemon has answered the opening. */
  isAttached = false;
  /** @type {string | undefined} Why this file is left to VS Code, if it is. */
  leftBecause;
  /** @type {View[]} */
  views = [];
  /** @type {string | undefined} The encoding that is named to the daemon, if any. */
  namedEncoding;

  #refusals = 0;
  /** A buffer that has outlived its daemon is newer than what that left in the journal. */
  #wasShared = false;
  /** When it got its connection, in milliseconds since 1970. */
  connectedAt = 0;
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
    this.inbox = new Inbox(this);
    this.link = new Link(this.uri);
    this.reloading = new Reloading(this);
    this.marks = new Marks(this);
    this.hunks = new Hunks(this);
  }

  /** @param {import("./connection").Connection | undefined} connection */
  connect(connection) {
    this.link.connect(connection, this.baseText);
    this.connectedAt = Date.now();
    this.isAttached = false;
    this.leftBecause = undefined;
    this.hunks.told([]);
    this.step();
  }

  /** @param {string} reason */
  leave(reason) {
    if (!this.link.opening) this.link.notify("textDocument/didClose", { textDocument: { uri: this.uri } });
    this.connect(undefined);
    this.leftBecause = reason;
    this.host.changed();
  }

  /**
   * @template {keyof Caret.Results} Method
   * @param {Method} method
   * @param {object} params
   */
  request(method, params) {
    return this.link.request(method, params);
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
    if (!this.isInStep) return;
    // The daemon may not have seen the last save yet.
    this.request("caret/refresh", {});
    const { error } = await this.request("caret/discard", {});
    if (error) this.host.warn(`leaves your typing in other editors: ${error.message}`);
  }

  get isInStep() {
    return this.link.isInStep;
  }

  /** @param {Caret.Change} change */
  isNext(change) {
    return this.link.queue[0] === change;
  }

  /**
   * Runs `action` after all earlier events from the window have been reported.
   * @param {() => void} action
   */
  inTurn(action) {
    this.inbox.addAction(action);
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
    const { version } = this.link;
    const { result } = await this.request("caret/refresh", options);
    // It becomes the base only if the buffer has all of it: no change is waiting, and typing has dropped none.
    if (this.link.queue.length === 0 && version === this.link.version)
      this.baseText = result?.baseText ?? this.baseText;
    return result !== undefined;
  }

  /** @param {vscode.TextDocumentChangeEvent} event */
  textChanged(event) {
    this.inbox.addChange(event);
    this.step();
  }

  /** @param {Caret.BufferNotification} message */
  receive(message) {
    if (!this.isInStep) return;
    if (message.method === "caret/outOfSync") {
      this.host.warn(`lost step with ${this.document.uri.fsPath}, and is merging it in again`);
      this.connect(this.link.connection);
    } else if (message.method === "caret/didChange") {
      this.link.receive(message.params);
    } else if (message.method === "caret/didChangeHunks") {
      this.hunks.told(message.params.hunks);
    } else if (message.method !== "caret/didConflict" && message.params.version === this.link.version) {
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
    this.inbox.awaitWindow();
  }

  /** The view with the keyboard, or else any that is shown. */
  get front() {
    const shown = this.views.filter((view) => view.editor);
    return shown.find((view) => view.editor === vscode.window.activeTextEditor) ?? shown.at(0);
  }

  /** Does all that can be done without waiting. */
  step() {
    this.inbox.drain((event) => this.#read(event));
    if (this.inbox.isBusy) return;
    if (this.link.opening) this.#open(this.link.opening.isFirst);
    const stale = [...this.views.filter((view) => view.editor), this.marks].filter((part) => part.isStale);
    if (this.link.queue.length > 0) {
      if (this.#onSettled.length > 0 || !this.reloading.awaits()) this.inbox.hold(this.#apply(this.link.queue[0]));
    } else if (this.isAttached && stale.length > 0) {
      this.inbox.hold(this.#place(stale));
    } else if (this.isAttached && this.hunks.isStale && this.front) {
      this.inbox.hold(this.#drawHunks());
    } else {
      this.reloading.reset();
      for (const resolve of this.#onSettled.splice(0)) resolve();
    }
  }

  /** @param {string} reason */
  giveUp(reason) {
    this.host.warn(`leaves ${this.document.uri.fsPath} to VS Code: ${reason}`);
    this.leave(reason);
  }

  /** @param {boolean} isFirst */
  async #open(isFirst) {
    const { connection } = this.link;
    this.eol = this.document.eol;
    const answer = this.link.open({
      text: this.document.getText(),
      eol: this.eol === vscode.EndOfLine.CRLF ? "crlf" : "lf",
      encoding: this.namedEncoding,
      journal: isJournaled(this.document),
      resumes: outlived.get(this.uri),
    });
    for (const view of this.views) view.introduce(isFirst);
    if (isFirst) this.marks.reportBreakpoints();
    const { result, error } = await answer;
    if (connection !== this.link.connection) return;
    if (error) return this.leave(error.message);
    this.isAttached = result !== undefined;
    this.hunks.isStale = this.hunks.list.length > 0;
    if (this.isAttached) outlived.delete(this.uri);
    if (!this.#wasShared) offerRecovery(this);
    this.#wasShared ||= this.isAttached;
    this.host.changed();
    this.step();
  }

  /** @param {import("./inbox").TextEvent} event */
  #read({ changes, isDirty, text, author }) {
    const { wasDirty } = this;
    this.wasDirty = isDirty;
    if (changes.length === 0) return;
    if (typeof author === "object") {
      this.link.didApply();
      this.#displace(author.change.source, landings(author.change.edits));
      // VS Code may trim automatic indentation in the same step.
      if (text !== author.expected) this.link.report([{ text }]);
      if (author.change.source === "disk" && this.link.queue.length === 0) this.refresh();
      return;
    }
    const next = this.inbox.nextEvent();
    if (author === "unknown" && text !== undefined && !(next?.isDirty && next.changes.length === 0)) {
      const [{ range, text: newText }] = changes;
      this.#displace("disk", landings(this.link.queue.length === 1 ? this.link.queue[0].edits : [{ range, newText }]));
      this.reloading.follow(text, wasDirty);
    } else if (this.document.eol !== this.eol && this.isInStep) {
      this.connect(this.link.connection);
    } else {
      this.link.report(changes.map((change) => ({ range: fromRange(change.range), text: change.text })));
    }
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

  /** @param {Caret.Change} change */
  async #apply(change) {
    const { document, front } = this;
    const { version } = document;
    const edits = (front && (await pinned(this, front, change))) ?? change.edits;
    if (document.version !== version || !this.isNext(change)) return;
    const expected = edited(document, edits);
    const isApplied = await applyEdits(document, this.front?.editor, edits);
    // VS Code checked the version, so no other change can have come before this one.
    const first = this.inbox.nextEvent((event) => event.changes.length > 0);
    if (first) this.#refusals = 0;
    if (first && isApplied) first.author = this.isNext(change) ? { change, expected } : "user";
    else if (!first && ++this.#refusals >= REFUSAL_LIMIT) this.giveUp("its editor takes no edits");
  }

  async #drawHunks() {
    this.hunks.isStale = false;
    const { result } = await this.request("caret/hunks", {});
    if (!this.inbox.isEmpty || this.link.queue.length > 0) this.hunks.isStale = true;
    else if (result) this.hunks.draw(result.hunks);
  }

  /**
   * Asks where selections and marks are now, and puts them there unless either side has moved on meanwhile.
   * @param {(View | Marks)[]} parts
   */
  async #place(parts) {
    const answers = await Promise.all(parts.map((part) => this.request("caret/view", { view: part.name })));
    if (!this.inbox.isEmpty || this.link.queue.length > 0 || !this.isInStep) return;
    parts.forEach((part, index) => {
      const { result } = answers[index];
      part.isStale = false;
      if (result) part.place(result);
    });
  }
}

module.exports = { Buffer };
