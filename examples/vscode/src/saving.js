"use strict";
const { createHash } = require("node:crypto");
const fs = require("node:fs");
const { setTimeout: sleep } = require("node:timers/promises");
const vscode = require("vscode");
const { matchesFile, ownName } = require("./encoding");

/** VS Code waits 1.5 s for an extension before it saves. If merging takes longer than this, it asks as usual. */
const MERGE_PATIENCE_MS = 1200;
/** A file that no save has written after this long gets its time back. */
const SAVE_PATIENCE_MS = 5000;
/** An automatic save that has not ended after this long has been refused. */
const RETRY_MS = 1500;
const LONG_AGO = new Date(1000);

/** @type {WeakMap<import("./buffer").Buffer, { version?: number, since: number }>} The saves that are under way. */
const writing = new WeakMap();
/** @type {WeakSet<import("./buffer").Buffer>} Those whose next save repeats an automatic one. */
const retrying = new WeakSet();

/** @param {string} path */
const stat = (path) => fs.statSync(path, { throwIfNoEntry: false });
/** @param {vscode.TextDocument} document */
const stampOf = (document) => stat(document.uri.fsPath)?.ctimeMs;
/** @param {import("./buffer").Buffer} buffer */
const isSaving = (buffer) => Date.now() < (writing.get(buffer)?.since ?? 0) + SAVE_PATIENCE_MS;

/**
 * Merges the file into the buffer, and has the daemon guard it. A check that fails has the buffer opened again.
 * @param {import("./buffer").Buffer} buffer
 */
async function merge(buffer) {
  await buffer.settled();
  const sha256 = createHash("sha256").update(buffer.document.getText()).digest("hex");
  const { error } = await buffer.request("caret/refresh", { saving: true, guard: true, check: { sha256 } });
  await buffer.settled();
  return error;
}

/**
 * Lets VS Code write over a file that is merged.
 *
 * VS Code refuses to save over a file that is newer than the one it read and of another size, and has no call to say
 * that the change is merged. So the file is dated back just before the write. That lifts the check for this one save,
 * while any later write to the file, or a missing daemon, leaves it in force. What gets past that check, the daemon
 * keeps: it guards the file until `didSave`, and then puts back what VS Code wrote over.
 * @param {import("./buffer").Buffer} buffer
 * @param {() => boolean} isLate Whether the save has gone on without this.
 */
async function clearTheWay(buffer, isLate) {
  const path = buffer.document.uri.fsPath;
  const before = stat(path);
  if (!before) return;
  let error = await merge(buffer);
  if (error?.data?.reason === "outOfSync") error = await merge(buffer);
  if (error || !buffer.isAttached || isLate()) return;
  if (before.ctimeMs === buffer.readStamp || stat(path)?.ctimeMs !== before.ctimeMs) return;
  fs.utimesSync(path, before.atime, LONG_AGO);
  setTimeout(() => {
    if (stat(path)?.mtimeMs === LONG_AGO.getTime()) fs.utimesSync(path, before.atime, before.mtime);
  }, SAVE_PATIENCE_MS);
}

/**
 * VS Code refuses a save whose way is not clear, and then stops saving by itself. This saves again, if that may now go
 * otherwise: the merge was late, or another program's write has overtaken it.
 * @param {import("./buffer").Buffer} buffer
 * @param {number | undefined} writtenAt The file's time when the save began.
 * @param {boolean} wasLate
 */
function retryIfRefused(buffer, writtenAt, wasLate) {
  const attempt = writing.get(buffer);
  setTimeout(() => {
    const time = stat(buffer.document.uri.fsPath)?.mtimeMs;
    const isBlocked = time !== undefined && time !== LONG_AGO.getTime();
    const mayPass = isBlocked && (wasLate || time !== writtenAt || buffer.readStamp !== undefined);
    if (writing.get(buffer) !== attempt || !mayPass || !buffer.isAttached || !buffer.document.isDirty) return;
    buffer.readStamp = undefined;
    retrying.add(buffer);
    buffer.document.save();
  }, RETRY_MS);
}

/**
 * Gives the edits that VS Code is to make before it writes: a change of line ends, if a tool has converted the file's.
 * @param {import("./buffer").Buffer} buffer
 * @param {boolean} isAutomatic
 */
async function willSave(buffer, isAutomatic) {
  const writtenAt = stat(buffer.document.uri.fsPath)?.mtimeMs;
  writing.set(buffer, { since: Date.now() });
  if (!isAutomatic) buffer.reloading.watching.renew();
  let isLate = !buffer.isAttached;
  if (buffer.isAttached) {
    // Whatever goes wrong here, such as a file that is someone else's, the save goes on under VS Code's own rules.
    const cleared = clearTheWay(buffer, () => isLate).catch(() => {});
    isLate = await Promise.race([cleared.then(() => false), sleep(MERGE_PATIENCE_MS).then(() => true)]);
  }
  writing.set(buffer, { version: buffer.document.version, since: Date.now() });
  if (retrying.delete(buffer) || isAutomatic) retryIfRefused(buffer, writtenAt, isLate);
  const { form, readForm } = buffer;
  if (!buffer.isAttached || !form?.eol || form.eol === readForm?.eol) return [];
  return [vscode.TextEdit.setEndOfLine(form.eol === "\r\n" ? vscode.EndOfLine.CRLF : vscode.EndOfLine.LF)];
}

/**
 * Converts the file that VS Code has just written, and has it read again. An extension cannot change the encoding of a
 * buffer with unsaved changes.
 * @param {vscode.TextDocument} document
 * @param {string} encoding
 */
async function convert(document, encoding) {
  const before = stampOf(document);
  const text = document.getText();
  const bytes = await vscode.workspace.encode(text, { encoding });
  if ((await vscode.workspace.decode(bytes, { encoding })) !== text) throw new Error("it lacks some of the characters");
  const isAsSaved = (await matchesFile(document)) && text === document.getText();
  if (!isAsSaved || stampOf(document) !== before) throw new Error("it has changed again");
  fs.writeFileSync(document.uri.fsPath, bytes);
  await vscode.workspace.openTextDocument(document.uri, { encoding });
}

/** @param {import("./buffer").Buffer} buffer */
function didSave(buffer) {
  const { document, form, readForm } = buffer;
  // Keys pressed during the write are not in the file. The daemon then tells what was saved from the file itself.
  const isExact = writing.get(buffer)?.version === document.version;
  const isRecoded = buffer.isAttached && form && readForm && ownName(form) !== ownName(readForm);
  const encoding = isRecoded && ownName(form) !== document.encoding ? ownName(form) : undefined;
  buffer.inTurn(() => {
    writing.delete(buffer);
    buffer.link.state = undefined;
    buffer.wasRead(!document.isDirty);
    buffer.readForm = buffer.form;
    buffer.hunks.warnOfConflicts();
    if (encoding) {
      buffer.leave("its encoding is changing");
      convert(document, encoding)
        .catch((error) => buffer.host.warn(`could not keep ${document.uri.fsPath} in ${encoding}: ${error.message}`))
        .then(() => buffer.host.attach(buffer));
    } else if (!buffer.link.connection) buffer.host.attach(buffer);
    else if (!buffer.isInStep) return;
    else if (isExact) buffer.link.notify("textDocument/didSave", {});
    else buffer.request("caret/refresh", { guard: false });
  });
}

module.exports = { didSave, isSaving, stampOf, willSave };
