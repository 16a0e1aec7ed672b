"use strict";
const fs = require("node:fs");

/** VS Code waits 1.5 s for an extension before it saves. If merging takes longer than this, it asks as usual. */
const MERGE_PATIENCE_MS = 1200;
/** A file that no save has written after this long gets its time back. */
const SAVE_PATIENCE_MS = 5000;
const LONG_AGO = new Date(1000);

/** @type {WeakMap<import("./buffer").Buffer, { version: number, text: string }>} What is about to be written. */
const writing = new WeakMap();

/** @param {string} path */
const stamp = (path) => fs.statSync(path, { throwIfNoEntry: false });

/**
 * Merges the file into the buffer, and then lets VS Code write over it.
 *
 * VS Code refuses to save over a file that is newer than the one it read and of another size, and has no call to say
 * that the change is merged. So the file is dated back just before the write. That lifts the check for this one save,
 * while any later write to the file, or a missing daemon, leaves it in force.
 * @param {import("./buffer").Buffer} buffer
 */
async function clearTheWay(buffer) {
  const path = buffer.document.uri.fsPath;
  const deadline = Date.now() + MERGE_PATIENCE_MS;
  const before = stamp(path);
  await buffer.settled();
  if (!before || !(await buffer.refresh())) return;
  await buffer.settled();
  const { isAttached, loadedText } = buffer;
  if (!isAttached || loadedText === undefined || Date.now() > deadline) return;
  if (before.size === new TextEncoder().encode(loadedText).length && buffer.document.encoding === "utf8") return;
  if (stamp(path)?.ctimeMs !== before.ctimeMs) return;
  fs.utimesSync(path, before.atime, LONG_AGO);
  setTimeout(() => {
    if (stamp(path)?.mtimeMs === LONG_AGO.getTime()) fs.utimesSync(path, before.atime, before.mtime);
  }, SAVE_PATIENCE_MS);
}

/** @param {import("./buffer").Buffer} buffer */
async function willSave(buffer) {
  if (buffer.isAttached) {
    // Whatever goes wrong here, such as a file that is someone else's, the save goes on under VS Code's own rules.
    const patience = new Promise((resolve) => setTimeout(() => resolve(undefined), MERGE_PATIENCE_MS));
    await Promise.race([clearTheWay(buffer).catch(() => {}), patience]);
  }
  writing.set(buffer, { version: buffer.document.version, text: buffer.document.getText() });
}

/** @param {import("./buffer").Buffer} buffer */
function didSave(buffer) {
  const { document } = buffer;
  const written = writing.get(buffer);
  writing.delete(buffer);
  // Keys pressed during the write are not in the file. The daemon then tells what was saved from the file itself.
  const isExact = written?.version === document.version;
  const text = written?.text ?? document.getText();
  buffer.inTurn(() => {
    buffer.loadedText = buffer.baseText = text;
    if (!buffer.isInStep) return;
    if (isExact) buffer.notify("textDocument/didSave", { textDocument: { uri: buffer.uri } });
    else buffer.refresh();
  });
}

module.exports = { didSave, willSave };
