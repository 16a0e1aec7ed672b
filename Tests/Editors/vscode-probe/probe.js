"use strict";
// Lets driver_vscode.py set the scene and read the editor's state: a line of JSON each way, on a socket that lies
// beside the window's workspace file.
const { writeFileSync } = require("node:fs");
const { createServer } = require("node:net");
const { createInterface } = require("node:readline");
const vscode = require("vscode");

const { commands, debug, window, workspace } = vscode;
let file;
let earlierWarnings = [];
const cursorLines = [];

const status = (document) => vscode.extensions.getExtension("caretd.caretd")?.exports?.status(document);

const hasTab = (uri) =>
  window.tabGroups.all.some(({ tabs }) => tabs.some(({ input }) => input?.uri?.toString() === uri.toString()));

const calls = {
  version: () => vscode.version,
  start: (name) => void commands.executeCommand(name),
  process: () => process.pid,
  run: (name, ...values) => commands.executeCommand(name, ...values).then(() => null),

  async configure(settings) {
    for (const [name, value] of Object.entries(settings)) {
      await workspace.getConfiguration().update(name, value ?? undefined, vscode.ConfigurationTarget.Global);
    }
  },

  // Listeners take turns in the order that they came, so this write follows the extension's last look at the file.
  writeDuringNextSave(text) {
    const listener = workspace.onWillSaveTextDocument(({ document, waitUntil }) => {
      listener.dispose();
      writeFileSync(document.uri.fsPath, text);
      waitUntil(new Promise((resolve) => setTimeout(resolve, 300)));
    });
  },

  async begin() {
    await vscode.extensions.getExtension("caretd.caretd")?.activate();
    earlierWarnings = status()?.warnings ?? [];
  },

  async open(path, folder) {
    // The first folder stays, since changing it restarts every extension.
    await new Promise((resolve) => {
      const listener = workspace.onDidChangeWorkspaceFolders(() => resolve(listener.dispose()));
      workspace.updateWorkspaceFolders(1, workspace.workspaceFolders.length - 1, { uri: vscode.Uri.file(folder) });
    });
    file = vscode.Uri.file(path);
    await calls.show(path);
  },

  adopt(path) {
    file = vscode.Uri.file(path);
  },

  // Unlike showTextDocument, this lets the document close with its tab.
  show: (path) => calls.run("vscode.open", vscode.Uri.file(path), { preview: false }),

  async close() {
    debug.removeBreakpoints(debug.breakpoints);
    while (window.tabGroups.all.some((group) => group.tabs.length > 0)) {
      await commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
    }
    await commands.executeCommand("notifications.clearAll");
  },

  async state() {
    // Events that the window has already sent arrive before this answer.
    await commands.executeCommand("noop");
    if (!hasTab(file)) file = window.activeTextEditor?.document.uri ?? file;
    const document = workspace.textDocuments.find(({ uri }) => uri.toString() === file.toString());
    const editors = window.visibleTextEditors.filter((editor) => editor.document === document);
    const editor = editors.find((each) => each === window.activeTextEditor) ?? editors[0];
    const point = ({ line, character }) => [line, [...document.lineAt(line).text.slice(0, character)].length];
    const { attached = false, conflicts = 0, hunks = 0, warnings = [] } = status(document) ?? {};
    return {
      text: document.getText().replaceAll("\r\n", "\n"),
      file: document.uri.fsPath,
      cursor: editor ? point(editor.selection.active) : [0, 0],
      top_line: editor?.visibleRanges[0]?.start.line ?? 0,
      modified: document.isDirty,
      attached,
      conflicts,
      hunks,
      warnings: warnings.slice(earlierWarnings.length),
    };
  },

  front: () => ({
    file: window.activeTextEditor.document.uri.fsPath,
    text: window.activeTextEditor.document.getText(),
  }),
  selected: () =>
    window.visibleTextEditors.map(({ document, selections }) => selections.map((s) => document.getText(s))),
  // A document that an extension has opened outlives its tab by minutes.
  files: () =>
    workspace.textDocuments.filter(({ uri }) => uri.scheme === "file" && hasTab(uri)).map(({ uri }) => uri.fsPath),
  // Every line that a cursor has been on since the last call, however briefly.
  takeCursorLines: () => cursorLines.splice(0),
  breakpoints: () => debug.breakpoints.map(({ location }) => location.range.start.line),
};

exports.activate = () => {
  window.onDidChangeTextEditorSelection(({ selections }) => cursorLines.push(selections[0].active.line));
  createServer((socket) => {
    socket.on("error", () => {});
    createInterface({ input: socket }).on("line", async (line) => {
      const [name, ...values] = JSON.parse(line);
      try {
        socket.write(`${JSON.stringify({ result: (await calls[name](...values)) ?? null })}\n`);
      } catch (error) {
        socket.write(`${JSON.stringify({ error: error.stack })}\n`);
      }
    });
  }).listen(`${workspace.workspaceFile.fsPath}.socket`);
};
