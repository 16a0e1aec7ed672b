"use strict";
// Takes an editor along when a turn has put the text around its cursor into another file.
const { basename } = require("node:path");
const vscode = require("vscode");
const { applyEdits, toSelection } = require("./edits");

/** VS Code refuses an edit that crosses a key. It is tried this often. */
const EDIT_TRIES = 20;

/** @typedef {import("./buffer").Buffer} Buffer */
/** @typedef {import("./session").Session} Session */
/** @typedef {import("./view").View} View */

/**
 * Keys cannot be held up, so some may reach the old file after its typing has gone. This moves what they did.
 * @param {Buffer} old Its inbox has stood still since it held `text`, with the caret at `caret`.
 * @param {{ text: string, caret: Caret.Position }} before
 * @param {vscode.TextEditor} editor
 * @param {vscode.Position} landing Where that caret is in `editor`. Later keys come after it.
 */
async function moveLateKeys(old, { text, caret }, editor, landing) {
  const now = old.document.getText();
  const end = text.split("\n", caret.line).reduce((sum, line) => sum + line.length + 1, caret.character);
  if (now === text || !now.endsWith(text.slice(end))) return;
  const newEnd = now.length - (text.length - end);
  let start = 0;
  while (start < Math.min(end, newEnd) && text[start] === now[start]) start++;
  const [erased, typed] = [text.slice(start, end), now.slice(start, newEnd)];
  const { document } = editor;
  const range = new vscode.Range(document.positionAt(document.offsetAt(landing) - erased.length), landing);
  let isMoved = false;
  for (let tries = 0; !isMoved && tries < EDIT_TRIES && document.getText(range) === erased; tries++) {
    isMoved = await editor.edit((builder) => {
      if (erased) builder.replace(range, "");
      builder.insert(landing, typed);
    });
  }
  const stray = new vscode.Range(old.document.positionAt(start), old.document.positionAt(newEnd));
  if (!isMoved || !(await applyEdits(old.document, undefined, [{ range: stray, newText: erased }]))) return;
  // The old text is again the one that the daemon knows, so it need hear of neither step.
  if (old.document.getText() === text) old.inbox.dropChanges();
}

/**
 * @param {Buffer} old
 * @param {View} view
 * @param {Buffer} target
 */
async function carry(old, view, target) {
  const text = old.document.getText();
  const [{ result: was }, { result, error }] = await Promise.all([
    old.request("caret/view", { view: view.name }),
    old.request("caret/followText", { view: view.name }),
  ]);
  if (!was || !result) throw new Error(error?.message ?? "the file is not attached");
  await target.settled();
  const selections = result.selections.map(toSelection);
  const options = { viewColumn: view.column, preview: false, selection: selections[0] };
  const editor = await vscode.window.showTextDocument(target.document, options);
  if (selections.length > 1) editor.selections = selections;
  await moveLateKeys(old, { text, caret: was.selections[was.primary].active }, editor, selections[0].active);
}

/**
 * @param {Session} session
 * @param {Buffer} old
 * @param {View | undefined} view
 */
async function followText(session, old, view) {
  const uri = view?.destination;
  if (!view || !uri) return session.tell("saw no text move from this editor");
  view.destination = undefined;
  try {
    const target = session.adopt(await vscode.workspace.openTextDocument(uri));
    if (!(await target.ask("caret/refresh", {}))) return;
    do await old.settled();
    while (old.inbox.isBusy || !old.inbox.isEmpty);
    const work = carry(old, view, target);
    old.inbox.hold(work.catch(() => {}));
    await work;
    session.tell(`followed your text to ${basename(uri.fsPath)}`);
  } catch (error) {
    session.warn(`could not follow your text: ${error instanceof Error ? error.message : error}`);
  }
}

/**
 * Takes a `caret/didMoveText`.
 * @param {Session} session
 * @param {Buffer} buffer
 * @param {Caret.Move} move
 */
async function textMoved(session, buffer, move) {
  const view = buffer.views.find(({ name }) => name === move.view);
  if (!view?.editor) return;
  view.destination = vscode.Uri.parse(move.newUri);
  const isTyping = move.typing && view.editor === vscode.window.activeTextEditor;
  if (isTyping || (await session.offer(`saw your text move to ${basename(view.destination.fsPath)}`, "Follow"))) {
    await followText(session, buffer, view);
  }
}

module.exports = { followText, textMoved };
