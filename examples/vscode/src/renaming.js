"use strict";
const { existsSync } = require("node:fs");
const { setTimeout: sleep } = require("node:timers/promises");
const vscode = require("vscode");
const { applyEdits } = require("./edits");

/** The tabs are swapped only after this long a pause in typing. It is shorter than the usual delay of autosave. */
const PAUSE_MS = 700;

/** @param {vscode.Uri} uri */
const tabsOf = (uri) =>
  vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString());

/**
 * Moves a buffer to its file's new name, with its unsaved typing and its cursor.
 *
 * A document cannot change its name, so the new one is opened and given the text, and the old one is closed. The new
 * one is shown first, so that a key pressed meanwhile lands in one of the two.
 * @param {import("./session").Session} session
 * @param {import("./buffer").Buffer} buffer
 * @param {vscode.Uri} uri
 */
async function followRename(session, buffer, uri) {
  const { window, workspace } = vscode;
  const old = buffer.document;
  const news = `${workspace.asRelativePath(old.uri, false)} was renamed to ${workspace.asRelativePath(uri, false)}`;
  const savedAt = buffer.readStamp;
  while (Date.now() < buffer.typedAt + PAUSE_MS) await sleep(buffer.typedAt + PAUSE_MS - Date.now());
  await buffer.settled();
  if (buffer.readStamp !== savedAt && existsSync(old.uri.fsPath)) {
    return session.warn(`saw that ${news}, but it was saved under its old name since; both exist now`);
  }
  // VS Code moves the buffer by itself when the renaming is its own.
  if (tabsOf(old.uri).length === 0) return;
  const document = await workspace.openTextDocument(uri);
  if (document.isDirty) return session.warn(`saw that ${news}, which has unsaved changes of its own`);
  buffer.leave("its file was renamed");
  const text = old.getText();
  const loadedText = document.getText();
  const whole = new vscode.Range(new vscode.Position(0, 0), document.positionAt(loadedText.length));
  const isCopied = old.isDirty && text !== loadedText;
  if (isCopied && !(await applyEdits(document, undefined, [{ range: whole, newText: text }]))) {
    return session.warn(`saw that ${news}, but could not move the unsaved text there`);
  }

  const inFront = window.activeTextEditor;
  const shown = window.visibleTextEditors.filter((editor) => editor.document === old);
  const column = tabsOf(old.uri).at(0)?.group.viewColumn;
  if (shown.length === 0) await window.showTextDocument(document, { viewColumn: column, preview: false });
  for (const { viewColumn, selections } of shown) {
    const editor = await window.showTextDocument(document, { viewColumn, preview: false, selection: selections[0] });
    editor.selections = selections;
  }
  const moved = session.adopt(document);
  let last = old.getText();
  if (old.isDirty) {
    // A key may still reach it, up to the moment at which it is reverted.
    const listener = workspace.onDidChangeTextDocument((event) => {
      if (event.document === old && old.isDirty) last = old.getText();
    });
    try {
      await window.showTextDocument(old, { viewColumn: column });
      if (window.activeTextEditor?.document !== old) return session.warn(`saw that ${news}; both are open now`);
      await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
    } finally {
      listener.dispose();
    }
  }
  await window.tabGroups.close(tabsOf(old.uri));
  if (inFront && inFront.document !== old)
    await window.showTextDocument(inFront.document, { viewColumn: inFront.viewColumn });
  await moved.settled();
  if (last !== text) moved.request("caret/replace", { text: last, baseText: text, source: "editor" });
  session.tell(`saw that ${news}`);
}

module.exports = { followRename, tabsOf };
