"use strict";
const fs = require("node:fs");
const { basename, dirname } = require("node:path");

/**
 * For this long after a key or a save, another key may come at any instant. It is short, since autosave may write a buffer
 * that is marked dirty, as it would for one more key.
 */
const TYPING_MS = 5000;

/** Watches a file while its user is typing in it. It hears of a write at once; VS Code takes a tenth of a second. */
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

  /** The user has typed or saved. */
  renew() {
    if (!this.isOn) this.#start();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.stop(), TYPING_MS);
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
