"use strict";
const vscode = require("vscode");
const { registerCommands } = require("./commands");
const { registerTexts } = require("./comparing");
const { didSave, willSave } = require("./saving");
const { Session } = require("./session");
const { HunkTree } = require("./tree");
const { registerTurns } = require("./turns");

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const { debug, window, workspace } = vscode;
  const item = window.createStatusBarItem();
  const session = new Session(() => {
    const buffer = session.bufferOf(window.activeTextEditor?.document);
    const conflicts = buffer?.hunks.conflicts ?? 0;
    const hunks = buffer?.hunks.list.length ?? 0;
    vscode.commands.executeCommand("setContext", "caretd.attached", buffer?.isAttached ?? false);
    vscode.commands.executeCommand("setContext", "caretd.hasConflicts", conflicts > 0);
    vscode.commands.executeCommand("setContext", "caretd.hasHunks", hunks > 0);
    vscode.commands.executeCommand("setContext", "caretd.hasOwnRedo", buffer?.undoing.hasOwnRedo ?? false);
    tree.refresh();
    item.text = hunks > 0 ? `$(diff) caretd: ${hunks} to review` : "$(debug-disconnect) caretd";
    if (conflicts > 0) item.text = `$(warning) caretd: ${conflicts} in conflict`;
    item.command = conflicts > 0 ? "caretd.showConflict" : hunks > 0 ? "caretd.nextHunk" : "caretd.status";
    if (hunks > 0 || (buffer && (session.fault || buffer.leftBecause))) item.show();
    else item.hide();
  });
  const tree = new HunkTree(session);

  /**
   * @param {vscode.TextEditor} editor
   * @param {(view: import("./view").View) => void} action
   */
  function inView(editor, action) {
    const buffer = session.bufferOf(editor.document);
    const view = buffer?.views.find((each) => each.editor === editor);
    if (view) buffer?.inTurn(() => action(view));
  }

  context.subscriptions.push(
    item,
    { dispose: () => session.disconnect() },
    ...registerCommands(session),
    ...registerTexts(),
    ...registerTurns(),
    window.registerTreeDataProvider("caretd.hunks", tree),
    vscode.commands.registerCommand("caretd.listHunks", () => {
      tree.refresh();
      return vscode.commands.executeCommand("caretd.hunks.focus");
    }),
    window.onDidChangeVisibleTextEditors(() => session.showEditors()),
    window.onDidChangeActiveTextEditor((editor) => {
      session.bufferOf(editor?.document)?.step();
      session.changed();
    }),
    window.onDidChangeTextEditorSelection((event) => inView(event.textEditor, (view) => view.selected(event))),
    window.onDidChangeTextEditorVisibleRanges((event) =>
      inView(event.textEditor, (view) => view.scrolled(event.visibleRanges)),
    ),
    workspace.onDidChangeTextDocument((event) => {
      const buffer = session.bufferOf(event.document);
      buffer?.textChanged(event);
      if (buffer && buffer.encoding !== event.document.encoding) session.changeEncoding(buffer);
    }),
    workspace.onWillSaveTextDocument((event) => {
      const buffer = session.bufferOf(event.document);
      if (buffer) event.waitUntil(willSave(buffer, event.reason !== vscode.TextDocumentSaveReason.Manual));
    }),
    workspace.onDidSaveTextDocument((document) => {
      const buffer = session.bufferOf(document);
      if (buffer) didSave(buffer);
    }),
    workspace.onDidCloseTextDocument((document) => {
      const buffer = session.bufferOf(document);
      // A change of language is announced as a closing too.
      if (buffer && document.isClosed) session.close(buffer);
    }),
    window.tabGroups.onDidChangeTabs(({ closed }) => {
      for (const buffer of closed.length > 0 ? session.buffers.values() : []) {
        buffer.hasLostTab = true;
        buffer.step();
      }
    }),
    debug.onDidChangeBreakpoints(({ added, removed }) => {
      if (added.length + removed.length === 0) return;
      for (const buffer of session.buffers.values()) buffer.inTurn(() => buffer.marks.reportBreakpoints());
    }),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("caretd.path") || event.affectsConfiguration("caretd.socket")) {
        session.reconnect(true);
      } else if (event.affectsConfiguration("caretd.signs")) {
        for (const buffer of session.buffers.values()) {
          buffer.hunks.isStale = true;
          buffer.step();
        }
      } else if (event.affectsConfiguration("caretd.keymap")) {
        for (const editor of window.visibleTextEditors) inView(editor, (view) => view.configure());
      }
    }),
  );
  session.showEditors();

  return {
    /**
     * The facts behind the status command, for other extensions.
     * @param {vscode.TextDocument} document
     */
    status(document) {
      const buffer = session.bufferOf(document);
      const attached = buffer?.isAttached ?? false;
      return {
        attached,
        hunks: buffer?.hunks.list.length ?? 0,
        conflicts: buffer?.hunks.conflicts ?? 0,
        warnings: session.warnings,
      };
    },
  };
}

module.exports = { activate };
