"use strict";
const fs = require("node:fs");
const { basename, dirname } = require("node:path");

/** For this long after a key or a click, another may come at any instant. */
const PRESENCE_MS = 30_000;

/** Watches a file while its user is at work in it. It hears of a write at once; VS Code takes a tenth of a second. */
class Watching {
  /** @type {fs.FSWatcher | undefined} */
  #watcher;
  /** @type {number | undefined} */
  #timer;
  #path;
  #onWrite;

  /**
   * @param {string} path
   * @param {() => void} onWrite
   */
  constructor(path, onWrite) {
    this.#path = path;
    this.#onWrite = onWrite;
  }

  get isOn() {
    return this.#timer !== undefined;
  }

  /** The user has pressed a key, or clicked. */
  renew() {
    if (!this.isOn) this.#start();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.stop(), PRESENCE_MS);
  }

  stop() {
    clearTimeout(this.#timer);
    this.#watcher?.close();
    this.#timer = this.#watcher = undefined;
  }

  #start() {
    try {
      // Tools rename a new file over the old one, which only its folder sees.
      const path = fs.realpathSync(this.#path);
      this.#watcher = fs.watch(dirname(path), (_, name) => name === basename(path) && this.#onWrite());
      this.#watcher.on("error", () => this.stop());
    } catch {
      // The file is gone, or no watch is left. The daemon's change is then the first word of a write.
    }
  }
}

module.exports = { Watching };
