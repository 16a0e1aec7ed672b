"use strict";
const fs = require("node:fs");
const vscode = require("vscode");
const { hasCRLF, matchesFile, unnamedEncoding } = require("./encoding");

/** VS Code waits 1.5 s for an extension before it saves. If merging takes longer than this, it asks as usual. */
const MERGE_PATIENCE_MS = 1200;
/** A file that no save has written after this long gets its time back. */
const SAVE_PATIENCE_MS = 5000;
const LONG_AGO = new Date(1000);

/** @typedef {{ version: number, text: string, encoding?: string }} Writing `encoding` is set if a tool has changed it. */
/** @type {WeakMap<import("./buffer").Buffer, Writing>} What is about to be written. */
const writing = new WeakMap();

/** @param {string} path */
const stamp = (path) => fs.statSync(path, { throwIfNoEntry: false });

/**
 * Merges the file into the buffer, and then lets VS Code write over it.
 *
 * VS Code refuses to save over a file that is newer than the one it read and of another size, and has no call to say
 * that the change is merged. So the file is dated back just before the write. That lifts the check for this one save,
 * while any later write to the file, or a missing daemon, leaves it in force. What gets past that check, the daemon
 * keeps: it guards the file until `didSave`, and then puts back what VS Code wrote over.
 * @param {import("./buffer").Buffer} buffer
 */
async function clearTheWay(buffer) {
  const path = buffer.document.uri.fsPath;
  const deadline = Date.now() + MERGE_PATIENCE_MS;
  const before = stamp(path);
  await buffer.settled();
  if (!before || !(await buffer.refresh({ saving: true, guard: true }))) return;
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

/**
 * Gives the edits that VS Code is to make before it writes: a change of line ends, if a tool has converted the file's.
 * @param {import("./buffer").Buffer} buffer
 */
async function willSave(buffer) {
  const { document, form } = buffer;
  if (buffer.isAttached) {
    // Whatever goes wrong here, such as a file that is someone else's, the save goes on under VS Code's own rules.
    const patience = new Promise((resolve) => setTimeout(() => resolve(undefined), MERGE_PATIENCE_MS));
    await Promise.race([clearTheWay(buffer).catch(() => {}), patience]);
  }
  const found = buffer.isAttached && !buffer.namedEncoding ? unnamedEncoding(document) : undefined;
  const encoding = form.encoding && found !== form.encoding ? found : undefined;
  const isCRLF = buffer.isAttached ? hasCRLF(document) : undefined;
  const text = document.getText();
  if (isCRLF === undefined || form.hasCRLF === undefined || isCRLF === form.hasCRLF) {
    writing.set(buffer, { version: document.version, text, encoding });
    return [];
  }
  writing.set(buffer, { version: document.version, text: text.replace(/\r?\n/g, isCRLF ? "\r\n" : "\n"), encoding });
  return [vscode.TextEdit.setEndOfLine(isCRLF ? vscode.EndOfLine.CRLF : vscode.EndOfLine.LF)];
}

/**
 * Converts the file that VS Code has just written, and has it read again. An extension cannot change the encoding of a
 * buffer with unsaved changes.
 * @param {vscode.TextDocument} document
 * @param {string} encoding
 */
async function convert(document, encoding) {
  const { uri } = document;
  const before = stamp(uri.fsPath);
  const text = document.getText();
  const bytes = await vscode.workspace.encode(text, { encoding });
  if ((await vscode.workspace.decode(bytes, { encoding })) !== text) throw new Error("it lacks some of the characters");
  const isAsSaved = (await matchesFile(document)) && text === document.getText();
  if (!isAsSaved || stamp(uri.fsPath)?.ctimeMs !== before?.ctimeMs) throw new Error("it has changed again");
  fs.writeFileSync(uri.fsPath, bytes);
  await vscode.workspace.openTextDocument(uri, { encoding });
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
    buffer.form = { encoding: unnamedEncoding(document), hasCRLF: hasCRLF(document) };
    buffer.hunks.warnOfConflicts();
    const encoding = written?.encoding;
    if (encoding && encoding !== document.encoding) {
      buffer.leave("its encoding is changing");
      convert(document, encoding)
        .catch((error) => buffer.host.warn(`could not keep ${document.uri.fsPath} in ${encoding}: ${error.message}`))
        .then(() => buffer.host.attach(buffer));
    } else if (buffer.leftBecause) buffer.host.attach(buffer);
    else if (!buffer.isInStep) return;
    else if (isExact) buffer.link.notify("textDocument/didSave", { textDocument: { uri: buffer.uri } });
    else buffer.refresh({ guard: false });
  });
}

module.exports = { didSave, willSave };
