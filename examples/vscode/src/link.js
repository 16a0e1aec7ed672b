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
  /** @type {{ baseText: string | undefined, isFirst: boolean } | undefined} An opening that is yet to be sent. */
  opening;

  #applied = 0;
  /** The version of a reopening, while it is unanswered. What comes meanwhile is the rest of a change on disk. */
  #reloadVersion = 0;

  /** @param {string} uri */
  constructor(uri) {
    this.uri = uri;
  }

  /** Whether the daemon knows the text that positions from the window now refer to. */
  get isInStep() {
    return this.connection !== undefined && !this.opening;
  }

  get isReopening() {
    return this.#reloadVersion !== 0;
  }

  /**
   * @param {import("./connection").Connection | undefined} connection
   * @param {string | undefined} baseText
   */
  connect(connection, baseText) {
    this.connection = connection;
    this.queue = [];
    this.opening = connection && { baseText, isFirst: true };
  }

  /**
   * Starts again from a buffer that holds what its file did. Unlike a `didChange`, that can never count twice.
   * @param {string} baseText
   */
  reopen(baseText) {
    if (this.connection) this.opening = { baseText, isFirst: this.opening?.isFirst ?? false };
  }

  /**
   * Sends the opening.
   * @param {object} params
   */
  async open(params) {
    const { baseText, isFirst } = this.opening ?? {};
    this.opening = undefined;
    this.#applied = 0;
    const version = this.#nextVersion();
    this.#reloadVersion = isFirst ? 0 : version;
    const answer = await this.request("caret/open", { ...params, baseText, version });
    if (this.#reloadVersion === version) this.#reloadVersion = 0;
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
   */
  notify(method, params) {
    this.connection?.notify(method, { applied: this.#applied, ...params });
  }

  /** @param {object[]} contentChanges The user's. */
  report(contentChanges) {
    if (!this.isInStep) return;
    const textDocument = { uri: this.uri, version: this.#nextVersion() };
    this.notify("textDocument/didChange", { textDocument, contentChanges });
  }

  /** @param {Caret.Change} change The daemon's. */
  receive(change) {
    if (change.version !== this.version) return;
    this.queue.push(this.version === this.#reloadVersion ? { ...change, source: "disk" } : change);
  }

  /** The first change of the queue is in the buffer now. */
  didApply() {
    this.#applied++;
    this.queue.shift();
  }

  /** The daemon sends again what is dropped here. */
  #nextVersion() {
    this.queue = [];
    this.version = ++lastVersion;
    return this.version;
  }
}

module.exports = { Link };
