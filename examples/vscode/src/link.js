"use strict";

/** Shared by all links, so that a file that is closed and opened again never repeats a version. */
let lastVersion = 0;

/** One document's side of the protocol: its versions, the changes that it has applied, and those that it has yet to. */
class Link {
  version = 0;
  /** @type {import("./connection").Connection | undefined} */
  connection;
  /** @type {Caret.Change[]} The daemon's changes that are not yet applied. */
  queue = [];
  /** @type {Caret.State | undefined} What holds once they are. */
  state;
  /** An opening is yet to be sent. */
  isOpeningDue = false;
  /** The version of the last opening. */
  opening = 0;

  /** The last change that was applied is a piece of a long one, and more will follow. */
  awaitsPiece = false;

  #applied = 0;

  /** @param {string} uri */
  constructor(uri) {
    this.uri = uri;
  }

  /** Whether the daemon knows the text that positions from the window now refer to. */
  get isInStep() {
    return this.connection !== undefined && !this.isOpeningDue;
  }

  /** @param {import("./connection").Connection | undefined} connection */
  connect(connection) {
    this.connection = connection;
    this.isOpeningDue = connection !== undefined;
    this.#nextVersion();
  }

  /** @param {object} params */
  open(params) {
    this.isOpeningDue = false;
    this.opening = this.#nextVersion();
    const answer = this.request("caret/open", { ...params, version: this.opening });
    this.#applied = 0;
    this.awaitsPiece = false;
    return answer;
  }

  /**
   * @template {keyof Caret.Results} Method
   * @param {Method} method
   * @param {object} params
   * @returns {Promise<Caret.Answer<Caret.Results[Method]>>}
   */
  async request(method, params) {
    return this.connection?.request(method, { uri: this.uri, applied: this.#applied, ...params }) ?? {};
  }

  /**
   * @param {string} method
   * @param {object} params
   * @param {import("./connection").Connection | undefined} connection
   */
  notify(method, params, connection = this.connection) {
    connection?.notify(method, {
      textDocument: { uri: this.uri, version: this.version },
      applied: this.#applied,
      ...params,
    });
  }

  /**
   * @param {object[]} contentChanges The user's.
   * @param {Caret.Check} check
   */
  report(contentChanges, check) {
    if (!this.isInStep) return;
    this.#nextVersion();
    this.notify("textDocument/didChange", { contentChanges, check });
  }

  /** The first change of the queue is in the buffer now. */
  didApply() {
    this.#applied++;
    this.awaitsPiece = this.queue.shift()?.revision === null;
  }

  /** The daemon sends again what is dropped here. */
  #nextVersion() {
    this.queue = [];
    this.state = undefined;
    this.version = ++lastVersion;
    return this.version;
  }
}

module.exports = { Link };
