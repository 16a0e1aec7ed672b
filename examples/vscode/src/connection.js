"use strict";
const { spawn } = require("node:child_process");

/** The end of the bridge's stderr that is kept, in characters, to say why it stopped. */
const COMPLAINT_LENGTH = 500;

/**
 * Node's own reader also ends a line at U+2028 and U+2029, which JSON leaves bare in strings.
 * @param {import("node:child_process").Child["stdout"]} stream
 * @param {(line: string) => void} onLine
 */
function readLines(stream, onLine) {
  let unfinished = "";
  stream.setEncoding("utf8");
  stream.on("data", (chunk) => {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) onLine(line);
  });
}

/** One run of `caretd connect`, spoken to in JSON-RPC, a message a line. */
class Connection {
  /** @type {Map<number, (answer: Caret.Answer<any>) => void>} */
  #waiting = new Map();
  #lastId = 0;
  #isOpen = true;
  #child;

  /**
   * @param {Caret.Program} program
   * @param {(message: Caret.Notification) => void} onNotification
   * @param {(reason: string) => void} onLoss Called at most once, and never after `close`.
   */
  constructor(program, onNotification, onLoss) {
    /** @param {string} reason */
    const lose = (reason) => {
      if (!this.#isOpen) return;
      onLoss(reason);
      this.close();
    };
    let complaint = "";
    this.#child = spawn(program.path, ["connect", "--reconnect", ...program.options]);
    this.#child.on("error", (error) =>
      lose(`cannot run "${program.path}" (${error.code}); see the setting caretd.path`),
    );
    this.#child.on("close", () => lose(complaint.trim().replace(/^caretd: /, "") || "the program has ended"));
    // A broken pipe is followed by "close", which knows the reason.
    this.#child.stdin.on("error", () => {});
    this.#child.stderr.on("data", (chunk) => {
      complaint = (complaint + chunk).slice(-COMPLAINT_LENGTH);
    });
    readLines(this.#child.stdout, (line) => {
      let message;
      try {
        message = JSON.parse(line);
      } catch {
        return lose(`"${program.path}" does not speak caretd's protocol`);
      }
      if (!this.#isOpen) return;
      if (message.method) return onNotification(message);
      this.#waiting.get(message.id)?.(message);
      this.#waiting.delete(message.id);
    });
  }

  /**
   * Never rejects. If the connection ends first, the answer has neither a result nor an error.
   * @template {keyof Caret.Results} Method
   * @param {Method} method
   * @param {object} params
   * @returns {Promise<Caret.Answer<Caret.Results[Method]>>}
   */
  request(method, params) {
    if (!this.#isOpen) return Promise.resolve({});
    const id = ++this.#lastId;
    this.#write({ id, method, params });
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  /**
   * @param {string} method
   * @param {object} params
   */
  notify(method, params) {
    if (this.#isOpen) this.#write({ method, params });
  }

  close() {
    this.#isOpen = false;
    this.#child.stdin.end();
    for (const resolve of this.#waiting.values()) resolve({});
    this.#waiting.clear();
  }

  /** @param {object} message */
  #write(message) {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
}

module.exports = { Connection };
