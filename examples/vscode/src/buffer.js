"use strict";
const vscode = require("vscode");
const { applyEdits, edited, fromRange, landings, pinned } = require("./edits");
const { encodingName, matchesFile } = require("./encoding");
const { isJournaled, offerRecovery } = require("./history");
const { Hunks } = require("./hunks");
const { Inbox } = require("./inbox");
const { Link } = require("./link");
const { Marks } = require("./marks");
const { Reloading } = require("./reloading");
const { isSaving, stampOf } = require("./saving");
const { Undoing } = require("./undoing");
const { View } = require("./view");

/** After this many refusals in a row that no typing explains, the buffer is left to VS Code. */
const REFUSAL_LIMIT = 3;

/** Keeps one document in step with the daemon: it reports what comes from its inbox, and applies what comes by its link. */
class Buffer {
  /** The daemon has answered the opening. */
  isAttached = false;
  /** @type {string | undefined} Why this file is left to VS Code, if it is. */
  leftBecause;
  hasLostTab = false;
  /** @type {View[]} */
  views = [];
  /** @type {Caret.FileForm | undefined} How the file is written, as last told. */
  form;
  /** @type {Caret.FileForm | undefined} The same, as of when VS Code last read or wrote it. */
  readForm;
  /** @type {number | undefined} The file's time of change then, if that is known. */
  readStamp;
  /** When the user last changed it. */
  typedAt = 0;

  #refusals = 0;
  #wasShared = false;
  /** The daemon knows nothing of its views. */
  #isNew = true;
  /** The text is the file's, as VS Code has read it. */
  #isAsRead;
  /** VS Code's document version after an edit that only marked it as dirty. */
  #markedAt = 0;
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
    /** Its line end when VS Code last read or wrote the file. */
    this.readEol = document.eol;
    this.encoding = document.encoding;
    this.wasDirty = document.isDirty;
    this.#isAsRead = !document.isDirty;
    this.inbox = new Inbox(this);
    this.link = new Link(this.uri);
    this.reloading = new Reloading(this);
    this.marks = new Marks(this);
    this.hunks = new Hunks(this);
    this.undoing = new Undoing(this);
  }

  /** @param {import("./connection").Connection | undefined} connection */
  connect(connection) {
    this.link.connect(connection);
    this.isAttached = false;
    this.#isNew = true;
    this.leftBecause = undefined;
    this.hunks.told({ hunks: [] });
    this.step();
  }

  /** Starts again from the present text. Unlike a `didChange`, that can never count twice. */
  reopen() {
    this.link.connect(this.link.connection);
    this.step();
  }

  /** VS Code has just read or written the file. */
  wasRead(hasItsText = true) {
    this.#isAsRead = hasItsText;
    this.readForm = undefined;
    this.readEol = this.document.eol;
    this.readStamp = stampOf(this.document);
  }

  /** @param {string} reason */
  leave(reason) {
    if (this.link.opening) this.link.notify("textDocument/didClose", {}, this.host.connection);
    this.link.opening = 0;
    this.reloading.watching.stop();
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
    if (error?.data?.reason === "unknownHunk") vscode.window.setStatusBarMessage(`caretd: ${error.message}`, 3000);
    else if (result === undefined) this.host.warn(`could not do that: ${error?.message ?? "the file is not attached"}`);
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

  /** @param {vscode.TextDocumentChangeEvent} event */
  textChanged(event) {
    this.inbox.addChange(event);
    this.step();
  }

  /** @param {Caret.BufferNotification} message */
  receive(message) {
    if (message.method === "caret/outOfSync") return this.link.opening ? this.host.attach(this) : undefined;
    if (!this.isInStep) return;
    const isCurrent = message.params.version === this.link.version;
    if (message.method === "caret/didChangeHunks") {
      this.hunks.told(message.params);
    } else if (message.method === "caret/didChangeState") {
      this.form = message.params.file;
      this.readForm ??= this.form;
      if (isCurrent) this.link.state = message.params;
    } else if (message.method === "caret/didChange") {
      if (isCurrent) this.link.queue.push(message.params);
    } else if (isCurrent && "view" in message.params) {
      const { view } = message.params;
      this.views.find(({ name }) => name === view)?.receive(/** @type {Caret.ViewNotification} */ (message));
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
    if (this.link.isOpeningDue) return this.inbox.hold(this.#open());
    const stale = [...this.views.filter((view) => view.editor), this.marks].filter((part) => part.isStale);
    if (this.link.queue.length > 0) {
      if (this.#onSettled.length > 0 || !this.reloading.awaits()) this.inbox.hold(this.#apply(this.link.queue[0]));
    } else if (this.link.awaitsPiece && this.isInStep && this.#onSettled.length === 0) {
      // A request would have the daemon send the rest at once.
    } else if (this.isAttached && stale.length > 0) {
      this.inbox.hold(this.#place(stale));
    } else if (this.isAttached && this.hunks.isStale && this.front) {
      this.inbox.hold(this.#drawHunks());
    } else if (this.link.state?.saved === false && !this.document.isDirty && !isSaving(this)) {
      this.markDirty();
    } else {
      // Whatever it was made from, a text that is saved stands on the file alone.
      if (this.link.state) this.#isAsRead = this.link.state.saved;
      this.host.closeIfUnused(this);
      this.reloading.rest();
      for (const resolve of this.#onSettled.splice(0)) resolve();
    }
  }

  /** @param {string} reason */
  giveUp(reason) {
    this.host.warn(`leaves ${this.document.uri.fsPath} to VS Code: ${reason}`);
    this.leave(reason);
  }

  async #open() {
    const { document, link } = this;
    const now = Date.now();
    const readAt = this.#isAsRead && (await matchesFile(document)) ? now : undefined;
    // Events that came meanwhile go first.
    if (!link.isOpeningDue || !this.inbox.isEmpty) return;
    this.eol = document.eol;
    if (readAt) this.readStamp = stampOf(document);
    const answer = link.open({
      text: document.getText(),
      modified: !this.#isAsRead,
      readAt,
      eol: this.eol === vscode.EndOfLine.CRLF ? "crlf" : "lf",
      encoding: encodingName(document),
      journal: isJournaled(document),
    });
    for (const view of this.views) view.introduce(this.#isNew);
    if (this.#isNew) this.marks.reportBreakpoints();
    this.#isNew = false;
    const { opening } = link;
    answer.then(({ result, error }) => opening === link.opening && (result || error) && this.#opened(error));
  }

  /** @param {Caret.Failure | undefined} error */
  #opened(error) {
    if (error?.data?.reason === "disconnected") this.connect(undefined);
    else if (error) this.leave(error.message);
    this.isAttached = !error;
    this.hunks.isStale = this.hunks.list.length > 0;
    if (this.isAttached && !this.#wasShared) offerRecovery(this);
    this.#wasShared ||= this.isAttached;
    this.host.changed();
    this.step();
  }

  /** @param {import("./inbox").TextEvent} event */
  #read(event) {
    const { changes, isDirty, text, author, check } = event;
    const { wasDirty, link } = this;
    this.wasDirty = isDirty;
    if (changes.length === 0 || author === "marker") return;
    this.#isAsRead = false;
    if (typeof author === "object") {
      link.didApply();
      // The change may be a write that came between VS Code's save and its stamp.
      this.readStamp = undefined;
      this.#displace(author.change.source, landings(author.change.edits));
      // VS Code may trim automatic indentation in the same step.
      if (text !== author.expected) link.report([{ text }], check);
      return;
    }
    const next = this.inbox.nextEvent();
    if (author === "unknown" && !(next?.isDirty && next.changes.length === 0)) {
      const [{ range, text: newText }] = changes;
      this.#displace("disk", landings(link.queue.length === 1 ? link.queue[0].edits : [{ range, newText }]));
      if (this.isAttached) for (const view of this.views) view.drift(range);
      this.reloading.follow(wasDirty);
    } else if (this.document.eol !== this.eol && this.isInStep) {
      this.reopen();
    } else if (event.reason === vscode.TextDocumentChangeReason.Undo && this.#markedAt === event.version - 1) {
      // That took back only the edit that marked it.
      this.inbox.hold(Promise.resolve(vscode.commands.executeCommand("undo")).then(() => {}));
    } else {
      const edits = changes.map((change) => ({ range: fromRange(change.range), text: change.text }));
      this.typedAt = Date.now();
      this.reloading.watching.renew();
      if (event.reason === undefined) this.front?.typed(changes[0].range);
      this.undoing.note(event, () => link.report(edits, check));
    }
  }

  /** Call it in turn. */
  markDirty() {
    const marking = this.undoing.markDirty().then((isApplied) => {
      const first = isApplied && this.inbox.nextEvent((event) => event.changes.length > 0);
      if (first) [first.author, this.#markedAt] = ["marker", first.version];
      else if (this.inbox.isEmpty && this.link.state?.saved === false) this.link.state = undefined;
    });
    this.inbox.hold(marking);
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
    const isApplied = await applyEdits(document, this.front?.editor, edits, {
      undoStopBefore: version !== this.#markedAt,
    });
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
